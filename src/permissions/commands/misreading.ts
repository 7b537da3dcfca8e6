import type { Node } from "./syntax";

/**
 * Whether the grammar may have read this text, in which it found no error, otherwise than a shell will. It forgives more than shells do, takes some
 * characters for white space that they do not, and leaves substitutions in a few places as plain text.
 */
export function mayBeMisread(root: Node, source: string): boolean {
  let position = 0;
  for (const token of tokens(root)) {
    const gap = source.slice(position, token.startIndex);
    const inText = token.parent?.type === "string";
    if (!inText && !/^([ \t\n]|(?<=[ \t])\\\n)*$/.test(gap)) return true;
    if (hidesCode(token, source)) return true;
    position = token.endIndex;
  }
  return source.slice(position).trim() !== "";
}

function* tokens(node: Node): Generator<Node> {
  if (node.children.length === 0 || node.type === "heredoc_body") yield node;
  else for (const child of node.children) yield* tokens(child);
}

function hidesCode(token: Node, source: string): boolean {
  const unescaped = token.text.replace(/\\[^\n]/g, "_");
  switch (token.type) {
    case "comment":
      return /[^ \t\n;]/.test(source[token.startIndex - 1] ?? " ") || isInside(token, "command_substitution");
    case "raw_string":
    case "ansi_c_string":
      // Inside an expansion or backticks, single quotes may not quote.
      return (
        /[`$]/.test(token.text.slice(1)) &&
        (isInside(token, "expansion") || isInside(token, "command_substitution", "`"))
      );
    case "heredoc_body":
      return hidesInHeredoc(token);
    case "heredoc_start":
      return !/^(\\?[\w.-]+|'[\w .-]+'|"[\w .-]+")$/.test(token.text);
    case "heredoc_end":
      return !/\n\t*$/.test(source.slice(0, token.startIndex)) || /[^\n]/.test(source[token.endIndex] ?? "\n");
    case "string_content":
      return /`|\$(\\\n)*[({[]/.test(unescaped) || /^\\\n/.test(token.text);
    case "`":
      return token.parent?.text.includes("\\") ?? true;
    default:
      if (token.isNamed && (token.type === "regex" || isInside(token, "expansion")))
        return /[`;'"]|[$<>][({[]/.test(unescaped);
      if (token.type === '"') return false;
      return token.isNamed
        ? /[`\s;&|<>()'"]|\$[{[]/.test(unescaped)
        : /\S\s|\s\S/.test(token.parent?.parent?.type === "string" ? token.text.trimStart() : token.text);
  }
}

function hidesInHeredoc(body: Node): boolean {
  const start = body.parent?.children.find(({ type }) => type === "heredoc_start");
  if (/['"\\]/.test(start?.text ?? "")) return false;
  const parsed = body.descendantsOfType(["command_substitution", "expansion"]).length;
  return /`|\\\n|\$\[/.test(body.text) || (body.text.match(/\$[({]/g)?.length ?? 0) !== parsed;
}

function isInside(node: Node, type: string, opening = ""): boolean {
  for (let outer = node.parent; outer; outer = outer.parent)
    if (outer.type === type && outer.text.startsWith(opening)) return true;
  return false;
}
