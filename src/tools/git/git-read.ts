import { z } from "zod";
import { ToolError } from "../../base/errors";
import * as queries from "../../services/git/queries";
import { Repository } from "../../services/git/repository";
import { defineTool } from "../tool";
import { onlyFitting } from "../operation-arguments";
import { page } from "./page";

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
  ref: z
    .string()
    .min(1)
    .describe("A commit or branch; for log and diff also A..B. A diff starts where the branch parts from this one"),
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
  display: { icon: "source-control", label: "Git", subject: ({ operation }) => operation },
  paths: ({ args }) => [args?.path],
  async run({ operation, args = {} }, { host, workspace, signal }) {
    const [, ref, file] = (operation === "show" && /^([^:]+):(.+)$/.exec(args.ref ?? "")) || [];
    const options = file ? { ...args, ref, path: file, content: true } : args;
    if ((operation === "blame" || options.content) && !options.path)
      throw new ToolError(`${operation} needs args.path, a file.`);
    const location = workspace.resolve(options.path || ".", "read");
    const encoding = host.settings.fileEncoding(location.absolute);
    const text = await queries[operation](await Repository.around(workspace, location, signal), location, {
      ...options,
      encoding,
    });
    return operation === "log" ? text : page(text, args.offset ?? 0, ", or a path");
  },
});
