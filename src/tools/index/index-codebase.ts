import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import type { TargetProject } from "../../index/process/contract";
import { askIndex, projectArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { describeIndexRun } from "./report";

const names = z.array(z.string().min(1)).max(1000);

const input = z.object({
  ...projectArgs,
  path: z.string().min(1).optional().describe("A project, or a folder or file in one"),
  mode: z
    .enum(["auto", "file", "dir", "post"])
    .default("auto")
    .describe("file, dir: parse `path` again; post: derive edges again without parsing"),
  extensions: names.optional().describe("From now on parse only these; [] for all"),
  forceReindex: z.boolean().optional().describe("Parse unchanged files too, within the scope below"),
  testFile: z.enum(["only", "exclude"]).optional(),
  pathPattern: z.string().min(1).optional().describe("Glob or folder"),
  languages: names.optional(),
  fileExtension: z.string().min(1).optional().describe("One or more, with commas"),
  files: names.optional(),
  seedFromWorktree: z.boolean().default(true),
  embeddings: z.boolean().default(false).describe("Also wait for history and vectors, which otherwise fill in behind"),
});
type Args = z.output<typeof input>;

export const indexCodebase = defineTool({
  name: "index_codebase",
  group: "index",
  effect: "note",
  description:
    "Build or update the index. Queries refresh it by themselves, so use this for a new project or to force a reindex.",
  input,
  display: { icon: "database", label: "Index", subject: ({ project, path }) => project ?? path },
  paths: ({ pathPattern, files = [] }) => [pathPattern, ...files],
  aliases: ["index_repository", "bb_index"],
  run: async (args, context: IndexContext) => {
    const { mode, forceReindex, testFile, pathPattern, languages, files, extensions, seedFromWorktree } = args;
    const scope = {
      testFile,
      pathPattern,
      languages,
      files,
      fileExtension: args.fileExtension?.split(/[,\s]+/).filter(Boolean),
    };
    const scopedBy = Object.entries(scope).find(([, value]) => value !== undefined)?.[0];
    if (scopedBy && !forceReindex)
      throw new ArgumentError(`${scopedBy} scopes forceReindex. Pass forceReindex=true with it.`);
    if (mode === "post" && forceReindex)
      throw new ToolError("forceReindex does not go with mode post, which parses nothing.");
    const [place] = (await context.index.places(args)) as [TargetProject];
    checkPath(args, place);
    const request = {
      ...scope,
      extensions,
      seedFromWorktree,
      within: place.within,
      force: forceReindex || mode === "file" || mode === "dir",
      deriveAgain: mode === "post",
      waitFor: args.embeddings ? ("embeddings" as const) : ("graph" as const),
    };
    return askIndex(context, "reindex", request, args, describeIndexRun);
  },
});

function checkPath({ mode, path: given }: Args, { root, within }: TargetProject): void {
  const needsPath = mode === "file" || mode === "dir";
  if (within === undefined) {
    if (needsPath) throw new ToolError(`mode ${mode} needs path, without project or collection.`);
    return;
  }
  const absolute = path.join(root, within);
  if (!existsSync(absolute))
    throw new ToolError(`${given} does not exist.`, {
      advice: { model: "Leave path out to update the whole project." },
    });
  if (needsPath && statSync(absolute).isDirectory() !== (mode === "dir")) {
    throw new ToolError(`${given} is not a ${mode === "dir" ? "folder" : "file"}.`, {
      advice: { model: "Use mode auto." },
    });
  }
}
