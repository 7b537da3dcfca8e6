import type { Node } from "./syntax";

/** An argument as the program would get it, as far as that can be known beforehand. */
export interface ShellWord {
  /** Without quotes. What cannot be known stands as `unknown`. */
  text: string;
  /** Some of it is known only when the command runs, so `text` is a guess. */
  dynamic?: boolean;
  /** It has `*`, `?`, `[` or `{` outside quotes. */
  pattern?: boolean;
}

export const unknown = "\uFFFD";

export const notEmpty = unknown.repeat(2);

export interface Variables {
  home: string;
  cwd: string;
  /** What the command itself has assigned so far. */
  assigned: Map<string, string>;
}

export function readWord(node: Node, variables: Variables): ShellWord {
  const word = readPiece(node, variables);
  if (!node.text.startsWith("~")) return word;
  if (/^~(\/|$)/.test(node.text)) return { ...word, text: variables.home + word.text.slice(1) };
  return { ...word, text: word.text.replace(/^~[^/]*/, variables.home), dynamic: true };
}

function readPiece(node: Node, variables: Variables): ShellWord {
  // Inside quotes, the grammar counts the white space before an expansion as part of it.
  const text = node.parent?.type === "string" ? node.text.trimStart() : node.text;
  switch (node.type) {
    case "word":
    case "number":
      return { text: text.replace(/\\\n|\\(.)/gs, "$1"), pattern: /[*?[{]/.test(text.replace(/\\./gs, "")) };
    case "raw_string":
      return { text: text.slice(1, -1) };
    case "ansi_c_string":
      return { text: decodeEscapes(text.slice(2, -1)), dynamic: text.includes("\\") };
    case "string":
      return readQuoted(node, variables);
    case "command_name":
    case "concatenation":
      return join(node.children.map((child) => readPiece(child, variables)));
    case "simple_expansion":
    case "expansion":
      if (/^\$\{(?!HOME:|PWD:)\w+:\?/.test(text)) return { text: notEmpty, dynamic: true };
      return readVariable(/\w+/.exec(text)?.[0] ?? "", /^\$(\w+|\{\w+\})$/.test(text), variables);
    case "command_substitution":
      return { text: /^(\$\(|`)\s*pwd\s*[)`]$/.test(text) ? variables.cwd : unknown, dynamic: true };
    default:
      return node.isNamed ? { text: unknown, dynamic: true } : { text, dynamic: text === "$" };
  }
}

function readVariable(name: string, plain: boolean, { home, cwd, assigned }: Variables): ShellWord {
  const given = name === "HOME" ? home : name === "PWD" ? cwd : undefined;
  return { text: assigned.get(name) ?? given ?? unknown, dynamic: !plain || assigned.has(name) || given === undefined };
}

/** The text between expansions is taken from the source, since the grammar leaves white space out of it. */
function readQuoted(node: Node, variables: Variables): ShellWord {
  const literal = (from: number, to: number): ShellWord => ({
    text: node.text.slice(from, to).replace(/\\\n|\\([$`"\\])/g, "$1"),
  });
  const pieces: ShellWord[] = [];
  let position = 1;
  for (const child of node.namedChildren) {
    if (child.type === "string_content") continue;
    const start = child.endIndex - node.startIndex - child.text.trimStart().length;
    pieces.push(literal(position, start), readPiece(child, variables));
    position = child.endIndex - node.startIndex;
  }
  return join([...pieces, literal(position, -1)]);
}

function join(pieces: ShellWord[]): ShellWord {
  return {
    text: pieces.map(({ text }) => text).join(""),
    dynamic: pieces.some(({ dynamic }) => dynamic),
    pattern: pieces.some(({ pattern }) => pattern),
  };
}

function decodeEscapes(text: string): string {
  return text.replace(/\\(?:x([\da-f]{1,2})|u([\da-f]{1,4})|([0-7]{1,3})|(.))/gis, (_, hex, wide, octal, other) =>
    other
      ? (({ n: "\n", t: "\t" } as Record<string, string>)[other] ?? other)
      : String.fromCharCode(parseInt(hex ?? wide ?? octal, octal ? 8 : 16)),
  );
}

/** A program's name without its folder, its Windows ending and its letter case. */
export function programName(word: ShellWord | undefined): string {
  const name = word?.text.split(/[\\/]/).at(-1) ?? "";
  return name.toLowerCase().replace(/\.(exe|cmd|bat|com)$/, "");
}

/** Whether a short option (alone or in a cluster) or a long one (also abbreviated) is among `args`. */
export function hasOption(args: readonly ShellWord[], letters: string, ...names: string[]): boolean {
  const end = args.findIndex(({ text }) => text === "--");
  return args.slice(0, end < 0 ? undefined : end).some(({ text }) => {
    if (/^-[^-]/.test(text)) return [...letters].some((letter) => text.includes(letter));
    const given = /^--([^=]+)/.exec(text)?.[1];
    return given !== undefined && names.some((name) => name.startsWith(given));
  });
}

export function operands(args: readonly ShellWord[]): ShellWord[] {
  const end = args.findIndex(({ text }) => text === "--");
  return args.filter(({ text }, index) => (end >= 0 && index >= end ? index > end : !text.startsWith("-")));
}
