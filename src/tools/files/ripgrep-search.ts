import { z } from "zod";
import { ToolError } from "../../base/errors";
import { withLiteralBrackets } from "../../base/glob";
import { decodeText } from "../../base/text";
import { count, shorten } from "../../base/words";
import type { Definition } from "../../languages/shared/facts";
import type { Changes } from "../../services/changes/contract";
import type { WorkspacePath } from "../../workspace/workspace";
import { pageArgs } from "../graph/shared";
import { defineTool, type ToolContext } from "../tool";
import { callersHint, definitionsIn, enclosing } from "./enclosing";
import { statOrSuggest } from "./missing-path";
import { listPage } from "./page";
import { pathShower, relativeGlob, runRipgrep } from "./ripgrep";
import { readFlags, withFlagsAsExtraArgs, type RipgrepFlags } from "./ripgrep-flags";

type Context = ToolContext<{ changes: Changes }>;

const maxLinesCollected = 20_000;
const maxLineLength = 240;

interface Hit {
  path: string;
  line: number;
  text: string;
  isMatch: boolean;
}

/** Text that is not UTF-8 comes as base64. */
type RipgrepText = { text?: string; bytes?: string };
interface RipgrepEvent {
  type: string;
  data: { path: RipgrepText; lines: RipgrepText; line_number: number; submatches: { start: number }[] };
}

const textOf = ({ text, bytes = "" }: RipgrepText): string => text ?? decodeText(Buffer.from(bytes, "base64")).text;

/** A long line is cut around its match. */
function excerpt(line: string, matchAt: number): string {
  if (line.length <= maxLineLength) return line;
  const start = Math.max(0, Math.min(matchAt - maxLineLength / 4, line.length - maxLineLength));
  const end = start + maxLineLength;
  return `${start ? "…" : ""}${line.slice(start, end).toWellFormed()}${end < line.length ? "…" : ""}`;
}

function hitsOf({ type, data }: RipgrepEvent, path: string): Hit[] {
  const text = textOf(data.lines).replace(/\r?\n$/, "");
  const matchAt = Buffer.from(text)
    .subarray(0, data.submatches[0]?.start ?? 0)
    .toString().length;
  return text.split(/\r?\n/).map((line, index) => ({
    path,
    line: data.line_number + index,
    text: excerpt(line, matchAt),
    isMatch: type === "match",
  }));
}

/** A row says its file, and a match its function, only where that differs from the one above. */
function lineRows(hits: Hit[], definitions: Map<string, Definition[]>): string[] {
  let above: string | undefined;
  return hits.map(({ path, line, text, isMatch }, at) => {
    const isNewFile = path !== hits[at - 1]?.path;
    if (isNewFile) above = undefined;
    const row = `${isNewFile ? `${path}:` : ""}${line}${isMatch ? ":" : "-"} ${text}`;
    if (!isMatch) return row;
    const around = enclosing(definitions.get(path), line);
    const isSaid = around?.symbolId === above || (around?.nameLine === line && around.parent === undefined);
    above = around?.symbolId;
    return isSaid ? row : `${row}  [${around ? `in ${shorten(around.symbolId, 80)}` : "top level"}]`;
  });
}

function fileRows(hits: Hit[], view: RipgrepFlags["view"]): string[] {
  const byFile = Map.groupBy(
    hits.filter(({ isMatch }) => isMatch),
    ({ path }) => path,
  );
  return [...byFile].map(([path, found]) => (view === "files" ? path : `${path}: ${found.length}`));
}

/** Matches on disk, but for a file with unsaved changes those in the editor's text. */
async function findHits(
  pattern: string,
  flags: string[],
  start: WorkspacePath | undefined,
  { workspace, host, signal }: Context,
): Promise<Hit[]> {
  const hits: Hit[] = [];
  const args = ["--json", "--crlf", ...flags, `--regexp=${pattern}`];
  const collector =
    (show: (printed: string) => string | undefined) =>
    (line: string): boolean => {
      const event = JSON.parse(line) as RipgrepEvent;
      const path = event.type === "match" || event.type === "context" ? show(textOf(event.data.path)) : undefined;
      if (path) for (const hit of hitsOf(event, path)) hits.push(hit);
      return hits.length < maxLinesCollected;
    };
  const unsaved = new Map(
    (host.editor?.documents.unsaved() ?? []).map(({ file, text }) => [workspace.display(file), text]),
  );
  for (const root of start ? [start.root] : workspace.roots) {
    const [show, target] = [pathShower(workspace, root), start?.relative || "."];
    const saved = (printed: string): string | undefined =>
      unsaved.has(show(printed) ?? "") ? undefined : show(printed);
    const complaint = await runRipgrep(root, args, signal, collector(saved), target);
    if (complaint && !hits.length && !complaint.includes("No files were searched")) {
      const advice = /regex/i.test(complaint) ? '\nFor plain text, add extraArgs ["-F"].' : "";
      throw new ToolError(complaint.replace(/^rg: /, "") + advice);
    }
    const covered: string[] = [];
    if (unsaved.size)
      await runRipgrep(root, ["--files", ...flags], signal, (line) => covered.push(show(line) ?? "") > 0, target);
    for (const path of covered.filter((file) => unsaved.has(file)))
      await runRipgrep(
        root,
        args,
        signal,
        collector(() => path),
        "-",
        unsaved.get(path),
      );
  }
  return hits;
}

const optionalText = z.string().optional();

export const ripgrepSearch = defineTool({
  name: "ripgrep_search",
  group: "files",
  effect: "read",
  core: true,
  coreArgs: ["pattern", "glob", "extraArgs", "dirPath"],
  description: "Search file contents by regex.",
  input: z.object({
    pattern: z.string().min(1).max(10_000),
    glob: z.string().optional(),
    extraArgs: z.array(z.string()).optional().describe("rg flags: -i -w -F -l -C2…"),
    dirPath: z.string().optional().describe("A folder or file"),
    ...pageArgs(100),
  }),
  display: { icon: "search", label: "Search", subject: ({ pattern }) => pattern },
  paths: ({ dirPath }) => [dirPath],
  aliases: ["grep", "grep_files", "grep_search", "search_file_content"],
  translate: withFlagsAsExtraArgs,
  forms: {
    claude: [
      {
        name: "Grep",
        input: z.object({
          pattern: z.string(),
          path: optionalText,
          glob: optionalText,
          output_mode: z.enum(["content", "files_with_matches", "count"]).optional(),
          "-i": z.boolean().optional(),
          "-C": z.number().optional(),
        }),
      },
    ],
    codex: [
      {
        name: "grep_files",
        input: z.object({
          pattern: z.string(),
          path: optionalText,
          include: optionalText,
          context: z.number().optional(),
        }),
      },
    ],
    gemini: [
      {
        name: "grep_search",
        input: z.object({
          pattern: z.string(),
          dir_path: optionalText,
          include_pattern: optionalText,
          context: z.number().optional(),
        }),
      },
    ],
  },
  run: async ({ pattern, glob, extraArgs = [], dirPath, limit, offset }, context: Context) => {
    const { workspace, changes, signal } = context;
    const { flags, view } = readFlags(extraArgs);
    if (view === "files") flags.push("--max-count=1");
    const start = dirPath ? workspace.resolve(dirPath, "read") : undefined;
    if (start) await statOrSuggest(start, workspace, signal);
    const search = (globs: string[]): Promise<Hit[]> =>
      findHits(pattern, [...flags, ...globs.map((it) => `--glob=${it}`)], start, context);
    const given = glob ? [relativeGlob(glob, workspace)] : [];
    // With a folder, a glob such as `src/*.ts` may be meant from there.
    const globs = given.flatMap((it) =>
      start?.relative && /^[^!].*\//.test(it) ? [it, `${start.relative}/${it}`] : it,
    );
    const literal = globs.map(withLiteralBrackets);
    const found = await search(literal);
    const hits = found.length || literal.join() === globs.join() ? found : await search(globs);
    hits.sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
    const paged = view === "lines" ? hits.slice(offset, offset + limit) : [];
    const read = (path: string): Promise<string> => changes.read(workspace.resolve(path, "read"));
    const definitions = await definitionsIn(
      paged.map(({ path }) => path),
      read,
      signal,
    );
    const all = view === "lines" ? hits.map(({ text }) => text) : fileRows(hits, view);
    const { shown, footer, ...paging } = listPage(all, { offset, limit });
    const rows = view === "lines" ? lineRows(paged, definitions) : shown;
    footer.push(...callersHint(pattern, definitions));
    if (hits.length >= maxLinesCollected)
      footer.push(`[Stopped at ${count(maxLinesCollected, "line")}; narrow the pattern or the glob]`);
    const text = [...rows, ...footer].join("\n") || "No matches (ignored and secret files are left out).";
    return {
      text,
      data: { ...(view === "lines" ? { matches: paged } : { files: shown }), ...paging },
    };
  },
});
