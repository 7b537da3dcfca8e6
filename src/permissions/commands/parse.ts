import { bash } from "../../languages/bash/language";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Parser } from "web-tree-sitter";
import { parserFor } from "../../languages/shared/syntax/parsers";
import { Clock, requireWithin } from "./limits";
import { mayBeMisread } from "./misreading";
import { CommandParser, type Node } from "./syntax";
import { notEmpty, programName, readWord, type Variables, type ShellWord } from "./words";
import { shells, unwrap } from "./wrappers";

/** The folder that a part runs in. It is a guess after a `cd` that may fail or be skipped. */
export interface WorkingFolder {
  path: string;
  guessed?: boolean;
}

/** One program that a command would run. */
export interface SimpleCommand {
  words: ShellWord[];
  name: string;
  args: ShellWord[];
  folder: WorkingFolder;
  /** The programs whose output it is given, through a pipe or a substitution. */
  fedBy: string[];
  transparent?: boolean;
}

export interface Redirect {
  writes: boolean;
  target: ShellWord;
  folder: WorkingFolder;
}

/** All that a command would do, however deep in chains, pipes, substitutions and wrappers. */
export interface Script {
  parts: SimpleCommand[];
  redirects: Redirect[];
  /** Some of it was not understood, so there may be more parts. */
  unparsed: boolean;
  /** It has loops, functions, variables or arithmetic, so its parts' first words do not tell all that it does. */
  intricate: boolean;
  forksItself: boolean;
}

const depthLimit = 8;
/** No path is longer, and values that are built from each other could double at every step. */
const valueLimit = 4096;
const plainNodes =
  /^(program|list|pipeline|subshell|compound_statement|negated_command|redirected_statement|command(_name|_substitution)?|process_substitution|\w+_redirect|file_descriptor|heredoc_\w+|word|number|concatenation|(raw_|ansi_c_)?string|string_content|simple_expansion|(special_)?variable_name|comment)$/;
const harmlessVariables = /^(CI|DEBUG|NODE_ENV|NO_COLOR|FORCE_COLOR|LANG|LC_ALL|TZ|PORT|RUST_BACKTRACE|RUST_LOG)$/;

/** Throws on a command that passes one of the limits. */
export async function parseCommand(
  command: string | string[],
  cwd: string,
  home: string,
  clock = new Clock(),
): Promise<Script> {
  const reader = new ScriptReader(await parserFor(bash), clock, { path: cwd }, home);
  clock.count(() => {
    if (typeof command === "string") return reader.read(command, []);
    const words = command.map((text) => ({ text }));
    reader.addPart(words, []);
  });
  return reader.script;
}

class ScriptReader {
  readonly script: Script = { parts: [], redirects: [], unparsed: false, intricate: false, forksItself: false };
  private readonly assigned = new Map<string, string>();
  /** Arguments that follow a redirection, which the grammar hangs on that, by their command's node. */
  private readonly lateArguments = new Map<Node, Node[]>();
  private readonly parser: CommandParser;
  private depth = 0;
  private expanded = 0;

  constructor(
    parser: Parser,
    private readonly clock: Clock,
    private folder: WorkingFolder,
    private readonly home: string,
  ) {
    this.parser = new CommandParser(parser, clock);
  }

  read(given: string, fedBy: string[], retry = true): void {
    requireWithin("characters", given.length);
    if (this.depth >= depthLimit) return void (this.script.unparsed = true);
    // The grammar stumbles over the lone dash of `python - <<EOF`. Escaped, it means the same.
    const source = given.replace(/ -(?= +<<)/g, " \\-");
    const { root, hasError } = this.parser.parse(source);
    const start = this.folder;
    this.depth++;
    this.visit(root, fedBy);
    if (hasError || mayBeMisread(root, source)) {
      this.script.unparsed = true;
      if (retry) {
        // A shell runs the lines before an error, so what is denied in every mode is looked for piece by piece.
        this.folder = start;
        const pieces = withoutQuotedHeredocs(source)
          .replaceAll("\\\n", "")
          .split(/[\n\r;&|`()]+/);
        for (const piece of pieces) this.read(piece, [], false);
      }
    }
    this.depth--;
  }

  addPart(words: ShellWord[], fedBy: string[], input: ShellWord[] = []): void {
    this.clock.check();
    for (const { text } of words) requireWithin("expanded", (this.expanded += text.length + 1));
    const name = programName(words[0]);
    const wrapped = unwrap(words);
    this.script.parts.push({
      words,
      name,
      args: words.slice(1),
      folder: this.folder,
      fedBy,
      transparent: wrapped?.transparent,
    });
    if (/^(cd|pushd|popd|set-location)$/.test(name))
      return this.changeFolder(name === "popd" ? { text: "-" } : words.slice(1).find(({ text }) => !/^-./.test(text)));
    if (++this.depth > depthLimit) this.script.unparsed = true;
    else {
      const before = this.folder;
      if (wrapped?.folder) this.changeFolder(wrapped.folder);
      for (const command of wrapped?.commands ?? []) this.addPart(command, fedBy, input);
      for (const { text, dynamic } of wrapped?.scripts ?? (shells.test(name) ? input : [])) {
        if (dynamic) this.script.unparsed = true;
        this.read(text, fedBy);
      }
      if (!/^(eval|command|builtin|time)$/.test(name)) this.folder = before;
    }
    this.depth--;
  }

  private visit(node: Node, fedBy: string[]): void {
    this.clock.check();
    if (!plainNodes.test(node.type) && !this.isHarmless(node)) this.script.intricate = true;
    const before = this.folder;
    if (node.type === "for_statement") this.assigned.set(node.childForFieldName("variable")?.text ?? "", notEmpty);
    if (node.type === "command") this.visitCommand(node, fedBy);
    else if (node.type === "pipeline") this.visitPipeline(node, fedBy);
    else if (node.type === "redirected_statement") this.visitRedirected(node, fedBy);
    else if (node.type === "list") this.visitList(node, fedBy);
    else for (const child of node.namedChildren) this.visit(child, fedBy);

    if (node.type === "file_redirect") this.addRedirect(node);
    if (node.type === "variable_assignment") this.assign(node);
    if (node.type === "function_definition" && forksItself(node)) this.script.forksItself = true;
    if (this.folder === before) return;
    if (/^(subshell|\w+_substitution)$/.test(node.type) || node.nextSibling?.type === "&") this.folder = before;
    else if (!plainNodes.test(node.type)) this.folder = { ...this.folder, guessed: true };
  }

  private visitCommand(node: Node, fedBy: string[]): void {
    const first = this.script.parts.length;
    const name = node.childForFieldName("name");
    const nodes = [
      ...(name ? [name] : []),
      ...node.childrenForFieldName("argument"),
      ...(this.lateArguments.get(node) ?? []),
    ];
    const words = nodes.map((each) => readWord(each, this.variables));
    for (const child of node.namedChildren) this.visit(child, fedBy);
    const holder = node.parent?.type === "redirected_statement" ? node.parent : node;
    const input = holder.descendantsOfType(["heredoc_body", "herestring_redirect"]).map((each) => {
      return each.type === "heredoc_body"
        ? { text: each.text }
        : readWord(each.children.at(-1) ?? each, this.variables);
    });
    this.addPart(words, [...fedBy, ...this.namesSince(first)], input);
  }

  private visitPipeline(node: Node, fedBy: string[]): void {
    const { folder } = this;
    const first = this.script.parts.length;
    for (const stage of node.namedChildren) {
      this.visit(stage, [...fedBy, ...this.namesSince(first)]);
      this.folder = folder;
    }
  }

  private visitList(node: Node, fedBy: string[]): void {
    for (const [index, child] of node.namedChildren.entries()) {
      const before = this.folder;
      this.visit(child, fedBy);
      if (index > 0 && this.folder !== before) this.folder = { ...this.folder, guessed: true };
    }
  }

  private visitRedirected(node: Node, fedBy: string[]): void {
    const body = node.childForFieldName("body");
    const redirects = node.namedChildren.filter((child) => child !== body);
    const late = redirects.flatMap((redirect) => [
      ...redirect.childrenForFieldName("argument"),
      ...[redirect, ...redirect.childrenForFieldName("redirect")].flatMap((each) =>
        each.childrenForFieldName("destination").slice(1),
      ),
    ]);
    let last = body;
    while (last && /^(list|pipeline|negated_command)$/.test(last.type)) last = last.namedChildren.at(-1);
    if (last?.type === "command") this.lateArguments.set(last, late);
    else if (late.length) this.script.unparsed = true;
    const first = this.script.parts.length;
    if (body) this.visit(body, fedBy);
    const second = this.script.parts.length;
    for (const redirect of redirects) this.visit(redirect, this.namesSince(first));
    // As in `sh < <(curl …)`.
    const sources = this.namesSince(second);
    for (const part of this.script.parts.slice(first, second)) part.fedBy = [...part.fedBy, ...sources];
  }

  private addRedirect(node: Node): void {
    const destination = node.childForFieldName("destination");
    const operator = node.children.find((child) => !child.isNamed)?.type ?? "";
    if (!destination || destination.type === "process_substitution") return;
    const target = readWord(destination, this.variables);
    if (operator.endsWith("&") && /^(\d+|-)$/.test(target.text)) return;
    requireWithin("expanded", (this.expanded += target.text.length));
    this.script.redirects.push({ writes: operator.includes(">"), target, folder: this.folder });
  }

  private assign(node: Node): void {
    const value = node.childForFieldName("value");
    this.assigned.set(
      node.childForFieldName("name")?.text ?? "",
      value ? readWord(value, this.variables).text.slice(0, valueLimit) : "",
    );
  }

  private changeFolder(to: ShellWord = { text: this.home }): void {
    const target = path.resolve(this.folder.path, to.text);
    const guessed = this.folder.guessed || to.dynamic || to.pattern || !existsSync(target);
    this.folder = { path: target.slice(0, valueLimit), guessed };
  }

  private isHarmless(node: Node): boolean {
    if (node.type === "expansion") return /^\$\{\w+\}$/.test(node.text.trimStart());
    return node.type === "variable_assignment" && harmlessVariables.test(node.childForFieldName("name")?.text ?? "");
  }

  private namesSince(index: number): string[] {
    return [...new Set(this.script.parts.slice(index).map(({ name }) => name))];
  }

  private get variables(): Variables {
    return { home: this.home, cwd: this.folder.path, assigned: this.assigned };
  }
}

function forksItself(definition: Node): boolean {
  const name = definition.childForFieldName("name")?.text;
  return definition
    .descendantsOfType(["command"])
    .some(
      (call) =>
        call.childForFieldName("name")?.text === name &&
        (call.parent?.type === "pipeline" || call.nextSibling?.type === "&"),
    );
}

/** The text of such a here-document is data, such as a script that is being written to a file. */
function withoutQuotedHeredocs(source: string): string {
  // To a shell, only a line feed ends a line.
  const lines = source.split("\n");
  const lastLineOf = new Map(lines.map((line, index) => [line.trim(), index]));
  let end: string | undefined;
  const kept = lines.filter((line, index) => {
    if (end !== undefined) {
      if (line.trim() === end) end = undefined;
      return false;
    }
    const marker = /<<-?\s*(['"])(\w+)\1/.exec(line)?.[2];
    if (marker && (lastLineOf.get(marker) ?? 0) > index) end = marker;
    return true;
  });
  return kept.join("\n");
}
