import { readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import type { Changes } from "../../services/changes/contract";
import type { WorkspacePath } from "../../workspace/workspace";
import { defineTool, type ToolContext, type ToolOutput } from "../tool";
import { definitionRanges } from "./definition-ranges";
import { statOrSuggest } from "./missing-path";
import { notebookText } from "./notebook-text";
import { numberedLines } from "./numbered-lines";

const imageTypes: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
};
/** Providers take 5 MB of base64. */
const maxImageBytes = 3_750_000;
const maxDefinitionsShown = 5;

const lineNumber = z.number().int().min(1).optional();
const formDescription = "Read a file with line numbers. Also notebooks and images.";
const byOffset = z.object({ file_path: z.string(), offset: lineNumber, limit: lineNumber });

async function readImage(file: WorkspacePath, size: number, mimeType: string): Promise<ToolOutput> {
  const text = `${file.display}: ${mimeType}, ${Math.ceil(size / 1024)} KB.`;
  if (size > maxImageBytes) throw new ToolError(`${text} The limit for images is 3.75 MB. Make a smaller copy.`);
  return { text, images: [{ mimeType, data: await readFile(file.absolute, "base64") }] };
}

export const analyzeFilesForQuestion = defineTool({
  name: "analyze_files_for_question",
  group: "files",
  effect: "read",
  core: true,
  coreArgs: ["filePath", "function_name", "class_name", "startLine", "endLine"],
  description: "Read a file with line numbers: all, a range, or one class or function. Also notebooks and images.",
  input: z.object({
    filePath: z.string().min(1),
    class_name: z.string().optional(),
    function_name: z.string().optional(),
    startLine: lineNumber,
    endLine: lineNumber,
    startColumn: lineNumber.describe("To page through a very long line"),
  }),
  display: { icon: "file", label: "Read", subject: ({ filePath }) => filePath },
  paths: ({ filePath }) => [filePath],
  aliases: ["read", "read_file", "view", "view_image"],
  translate: ({ offset, limit, view_range: range, mode, ...rest }, calledAs) => {
    if (Array.isArray(range)) return { ...rest, startLine: range[0], endLine: range[1] === -1 ? undefined : range[1] };
    if (offset == null && limit == null) return rest;
    const startLine = Math.max(1, Number(offset ?? 1));
    // For `read_file`, Codex counts the offset from 1 and Gemini CLI from 0. One more line serves both.
    const slack = calledAs === "read_file" && Number(offset) > 0 ? 1 : 0;
    return { ...rest, startLine, endLine: limit ? startLine + Number(limit) - 1 + slack : undefined };
  },
  forms: {
    claude: [{ name: "Read", description: formDescription, input: byOffset }],
    codex: [{ name: "read_file", description: formDescription, input: byOffset }],
    gemini: [
      {
        name: "read_file",
        description: formDescription,
        input: z.object({ file_path: z.string(), start_line: lineNumber, end_line: lineNumber }),
      },
    ],
  },
  run: async ({ filePath, class_name, function_name, ...range }, context: ToolContext<{ changes: Changes }>) => {
    const { workspace, changes, caller, host, signal } = context;
    const file = workspace.resolve(filePath, "read");
    const extension = path.extname(file.absolute).toLowerCase();
    const buffer = host.editor?.documents.get(file.absolute);
    if (!buffer) {
      const stats = await statOrSuggest(file, workspace, signal);
      if (stats.isDirectory())
        throw new ToolError(`${file.display} is a folder.`, { advice: { model: "Use list_files." } });
      if (!stats.isFile()) throw new ToolError(`${file.display} is not a regular file, so it is not read.`);
      const mimeType = imageTypes[extension];
      if (mimeType) return readImage(file, stats.size, mimeType);
    }
    const stored = await changes.read(file, caller);
    const text = (extension === ".ipynb" ? notebookText(stored) : undefined) ?? stored;
    const byName = (class_name || function_name) && range.startLine === undefined;
    const ranges = byName
      ? await definitionRanges(file.display, text, class_name || undefined, function_name || undefined)
      : [range];
    const pages = ranges
      .slice(0, maxDefinitionsShown)
      .map((part) => numberedLines(file.display, text, part, context.calledAs === "read" ? "offset" : "startLine"));
    const others = ranges.slice(maxDefinitionsShown).map(({ startLine }) => startLine);
    const notes = [
      ...(others.length ? [`[Also defined at lines ${others.join(", ")}]`] : []),
      ...(buffer?.dirty ? ["[With the user's unsaved changes]"] : []),
    ];
    return {
      text: [pages.map((page) => page.text).join("\n…\n"), ...notes].join("\n"),
      linesOf: file.display,
      data: { path: file.display, ...pages[0]?.data },
    };
  },
});
