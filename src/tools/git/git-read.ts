import { z } from "zod";
import { ToolError } from "../../base/errors";
import { count, shorten } from "../../base/words";
import * as queries from "../../git/queries";
import { Repository } from "../../git/repository";
import { defineTool } from "../tool";
import { onlyFitting } from "../operation-arguments";

const pageCharacters = 16_000;

const fitting = {
  status: ["path", "offset"],
  log: ["path", "ref", "limit", "offset"],
  diff: ["path", "ref", "staged", "stat", "offset"],
  blame: ["path", "ref", "startLine", "endLine", "offset"],
  show: ["path", "ref", "stat", "content", "offset"],
  branches: ["path", "offset"],
};

const args = z.strictObject({
  path: z.string(),
  ref: z.string().min(1).describe("A commit or branch; for log and diff also A..B"),
  limit: z.number().int().min(1).max(200).describe("Commits in log, 20 by default"),
  staged: z.boolean(),
  stat: z.boolean().describe("Only files and line counts"),
  content: z.boolean().describe("For show: the file at ref, not the commit"),
  startLine: z.number().int().min(1),
  endLine: z.number().int().min(1),
  offset: z.number().int().min(0).describe("Lines to skip"),
});

export const gitRead = defineTool({
  name: "git_read",
  group: "git",
  effect: "read",
  live: true,
  description: "Read git's status, history, differences, blame, a commit, or branches.",
  input: z
    .object({
      operation: z.enum(["status", "log", "diff", "blame", "show", "branches"]),
      args: args.partial().optional(),
    })
    .superRefine(onlyFitting(fitting)),
  async run({ operation, args = {} }, { workspace, signal }) {
    const [, ref, file] = (operation === "show" && /^([^:]+):(.+)$/.exec(args.ref ?? "")) || [];
    const options = file ? { ...args, ref, path: file, content: true } : args;
    if ((operation === "blame" || options.content) && !options.path)
      throw new ToolError(`${operation} needs args.path, a file.`);
    const place = workspace.resolve(options.path || ".", "read");
    const text = await queries[operation](await Repository.around(workspace, place, signal), place, options);
    return operation === "log" ? text : page(text, args.offset ?? 0);
  },
});

function page(text: string, offset: number): string {
  const lines = text.trimEnd().split("\n");
  if (offset >= lines.length) return `There are only ${count(lines.length, "line")}.`;
  const shown: string[] = [];
  for (let size = 0; size < pageCharacters && offset + shown.length < lines.length;) {
    const line = shorten(lines[offset + shown.length] ?? "", 2000);
    size += line.length + 1;
    shown.push(line);
  }
  const next = offset + shown.length;
  return [
    ...shown,
    ...(next < lines.length ? [`[${count(lines.length - next, "more line")}: pass offset ${next}, or a path.]`] : []),
  ].join("\n");
}
