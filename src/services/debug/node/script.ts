import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { AnyMap, eachMapping, LEAST_UPPER_BOUND, originalPositionFor, type TraceMap } from "@jridgewell/trace-mapping";
import { parse, type Node } from "acorn";
import { simple } from "acorn-walk";
import type { Protocol } from "devtools-protocol";

type Location = Protocol.Debugger.Location;

export function fileOfUrl(url: string): string | undefined {
  const bare = url.replace(/^(file:.*?)\?.*/, "$1");
  return bare.startsWith("file:") ? fileURLToPath(bare) : path.isAbsolute(bare) ? bare : undefined;
}

/** A script that V8 has loaded, and the source that it was compiled from. */
export class Script {
  readonly file: string | undefined;
  private loaded?: { map: TraceMap | undefined };

  constructor(private readonly parsed: Protocol.Debugger.ScriptParsedEvent) {
    this.file = fileOfUrl(parsed.url);
  }

  get url(): string {
    return this.parsed.url;
  }

  /** It is the project's, and not Node's or a dependency's. */
  get isOwn(): boolean {
    return this.file !== undefined && !/[\\/]node_modules[\\/]/.test(this.file);
  }

  /** The source's file, and its line from 1. */
  placeOf({ lineNumber, columnNumber: column = 0 }: Location): { file?: string; line: number } {
    const map = this.map();
    const at = { line: lineNumber + 1, column };
    const found =
      map &&
      [originalPositionFor(map, at), originalPositionFor(map, { ...at, bias: LEAST_UPPER_BOUND })].find(
        ({ source }) => source,
      );
    return found?.source ? { file: fileOfUrl(found.source), line: found.line } : { file: this.file, line: at.line };
  }

  /** Where the code for a source's line, or for the next one that has any, begins in this script. */
  locate(file: string, line: number): Location | undefined {
    const { scriptId } = this.parsed;
    const map = this.map();
    if (!map) return this.file === file ? { scriptId, lineNumber: line - 1 } : undefined;
    const source = map.resolvedSources.find((url) => fileOfUrl(url) === file);
    let best: { line: number; at: Location } | undefined;
    eachMapping(map, ({ source: own, originalLine, generatedLine, generatedColumn }) => {
      if (source && own === source && originalLine >= line && originalLine < (best?.line ?? Infinity))
        best = { line: originalLine, at: { scriptId, lineNumber: generatedLine - 1, columnNumber: generatedColumn } };
    });
    return best?.at;
  }

  private map(): TraceMap | undefined {
    const read = (): TraceMap | undefined => {
      const { sourceMapURL } = this.parsed;
      if (!sourceMapURL || !this.file || !this.isOwn) return undefined;
      const base = pathToFileURL(this.file);
      const inline = /^data:.*?;base64,(.*)/s.exec(sourceMapURL)?.[1];
      const url = inline ? base : new URL(sourceMapURL, base);
      try {
        return new AnyMap((inline ? Buffer.from(inline, "base64") : readFileSync(url)).toString(), url.href);
      } catch {
        return undefined;
      }
    };
    return (this.loaded ??= { map: read() }).map;
  }
}

/** Whether a `catch` in the same function surrounds this place of a script's code. */
export function isInsideTry(code: string, { lineNumber, columnNumber = 0 }: Location): boolean {
  const offset = code.split("\n", lineNumber).reduce((sum, line) => sum + line.length + 1, columnNumber);
  const holds = ({ start, end }: Node): boolean => start <= offset && offset < end;
  const options = {
    ecmaVersion: "latest",
    allowReturnOutsideFunction: true,
    allowAwaitOutsideFunction: true,
    allowImportExportEverywhere: true,
    allowHashBang: true,
  } as const;
  let [lastTry, lastFunction] = [-1, -1];
  simple(parse(code, options), {
    TryStatement: (node) => void (node.handler && holds(node.block) && (lastTry = Math.max(lastTry, node.start))),
    Function: (node) => void (holds(node) && (lastFunction = Math.max(lastFunction, node.start))),
  });
  return lastTry > lastFunction;
}
