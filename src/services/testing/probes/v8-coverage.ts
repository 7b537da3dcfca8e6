import { readFileSync } from "node:fs";
import { Session, type Profiler } from "node:inspector";
import { SourceMap, type SourceMapping } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Ran } from "./contract";
import { settings } from "./output";

/** A word of the code that runs, with its place in the source. */
interface Word {
  offset: number;
  file: string;
  line: number;
}

type Locate = (line: number, column: number) => Omit<Word, "offset"> | undefined;

/** A file's source map, from a runner that does not put it into the script. */
export type KeptMaps = (file: string) => string | undefined;

const readFile = readFileSync;
const mapComment = "//# sourceMappingURL=";

function pathOf(url: string): string {
  return url.startsWith("file:") ? fileURLToPath(url) : path.normalize(url.replace(/\?.*/, ""));
}

export function isProjectFile(file: string): boolean {
  return [settings.root, settings.original].some(
    (root) => file.startsWith(root + path.sep) && !file.includes("node_modules", root.length),
  );
}

/** A script as V8 has it, which a runner may have compiled from its source. */
class Script {
  private readonly words: Word[] = [];
  private readonly codeEnd: number;

  constructor(
    private readonly file: string,
    code: string,
    keptMap: string | undefined,
  ) {
    const comment = code.lastIndexOf(mapComment);
    this.codeEnd = comment < 0 ? code.length : comment;
    const url = comment < 0 ? "" : /\S*/.exec(code.slice(comment + mapComment.length))![0];
    const map = keptMap || url ? this.readMap(url, keptMap) : undefined;
    let offset = 0;
    for (const [line, text] of code.slice(0, this.codeEnd).split("\n").entries()) {
      for (const { index } of text.matchAll(/[\w$]+/g)) {
        const place = map ? map(line, index) : { file, line: line + 1 };
        if (place) this.words.push({ offset: offset + index, ...place });
      }
      offset += text.length + 1;
    }
  }

  /** Adds the functions that ran to `ran`. */
  read(functions: Profiler.FunctionCoverage[], ran: Ran): void {
    for (const { functionName, ranges } of functions) {
      const [whole, ...blocks] = ranges as [Profiler.CoverageRange, ...Profiler.CoverageRange[]];
      const [first, end] = [this.wordAt(whole.startOffset), this.wordAt(whole.endOffset)];
      if (!whole.count || first === end) continue;
      const { file, line } = this.words[first]!;
      // The script itself, or the function that a runner wraps it in.
      const isTopLevel = first === 0 && whole.endOffset >= this.codeEnd && /^$|<anonymous>/.test(functionName);
      if (isTopLevel || functionName === "<static_initializer>") (ran[file] ??= {})[0] = [];
      else if (isProjectFile(file)) {
        const missed = this.missedLines(first, end, blocks);
        const known = (ran[file] ??= {})[line];
        // Of the functions that begin on one line, the outermost comes first.
        if (!known) ran[file][line] = missed;
      }
    }
  }

  private missedLines(first: number, end: number, blocks: Profiler.CoverageRange[]): number[] {
    if (blocks.every(({ count }) => count)) return [];
    const hasRun = new Uint8Array(end - first).fill(1);
    // Outer blocks come before those inside them.
    for (const { startOffset, endOffset, count } of blocks)
      hasRun.fill(count ? 1 : 0, this.wordAt(startOffset) - first, this.wordAt(endOffset) - first);
    const words = this.words.slice(first, end);
    const lines = new Set(words.map(({ line }) => line));
    words.forEach(({ line }, at) => hasRun[at] && lines.delete(line));
    return [...lines];
  }

  /** The index of the first word at or after an offset. */
  private wordAt(offset: number): number {
    let [low, high] = [0, this.words.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.words[middle]!.offset < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private readMap(url: string, kept?: string): Locate | undefined {
    try {
      const isInline = kept || url.startsWith("data:");
      const location = isInline ? this.file : path.resolve(path.dirname(this.file), url);
      const json = kept ?? (isInline ? Buffer.from(url.slice(url.indexOf(",") + 1), "base64") : readFile(location));
      const payload = JSON.parse(json.toString()) as SourceMap["payload"];
      const map = new SourceMap(payload);
      // Runners differ in what a source's name is relative to, but each compiles a file by itself.
      const fileOf = (source: string): string =>
        path.basename(source) === path.basename(this.file)
          ? this.file
          : path.resolve(path.dirname(location), pathOf(source));
      const files = new Map(payload.sources.map((source) => [source, fileOf(source ?? "")]));
      return (line, column) => {
        const found = map.findEntry(line, column) as SourceMapping;
        // Code that the compiler added has no mapping of its own.
        const file =
          found.generatedLine === line && found.generatedColumn === column && files.get(found.originalSource);
        return file ? { file, line: found.originalLine + 1 } : undefined;
      };
    } catch {
      return undefined;
    }
  }
}

/** V8's own block coverage of this thread. */
export class V8Coverage {
  private readonly session = new Session();
  private readonly scripts = new Map<string, Script | undefined>();

  constructor(private readonly keptMaps?: KeptMaps) {
    this.session.connect();
    this.session.post("Debugger.enable");
    this.session.post("Debugger.setSkipAllPauses", { skip: true });
    this.session.post("Profiler.enable");
    this.session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  /** What has run since the last call. A session in the same thread answers at once. */
  take(): Ran {
    let scripts: Profiler.ScriptCoverage[] = [];
    this.session.post("Profiler.takePreciseCoverage", (_error, answer) => (scripts = answer?.result ?? []));
    const ran: Ran = {};
    for (const { scriptId, url, functions } of scripts) {
      if (!this.scripts.has(scriptId)) this.scripts.set(scriptId, this.load(scriptId, pathOf(url)));
      this.scripts.get(scriptId)?.read(functions, ran);
    }
    return ran;
  }

  private load(scriptId: string, file: string): Script | undefined {
    let code = "";
    if (isProjectFile(file))
      this.session.post("Debugger.getScriptSource", { scriptId }, (_error, it) => (code = it?.scriptSource ?? ""));
    return code ? new Script(file, code, this.keptMaps?.(file)) : undefined;
  }
}
