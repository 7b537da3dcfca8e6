import fuzzysort from "fuzzysort";
import picomatch from "picomatch";
import { z } from "zod";
import { withLiteralBrackets } from "../../base/glob";
import { didYouMean, similarNames } from "../../base/similar";
import { pageArgs } from "../graph/shared";
import { defineTool } from "../tool";
import { renamed } from "../translation";
import { listPage } from "./page";
import { relativeGlob, workspaceFiles } from "./ripgrep";

/** Below this, fuzzysort's matches are letters scattered over a path. */
const fuzzyThreshold = 0.3;

function matching(query: string, files: string[]): string[] {
  if (/[*?{]/.test(query)) {
    const by = (glob: string): string[] => {
      const matches = picomatch(glob.includes("/") ? glob : `**/${glob}`, { dot: true, nocase: true });
      return files.filter((file) => matches(file));
    };
    const literally = by(withLiteralBrackets(query));
    return literally.length ? literally : by(query);
  }
  const ranked = fuzzysort.go(query, files, { limit: files.length, threshold: 0 });
  const containing = ranked.filter(({ target }) => target.toLowerCase().includes(query.toLowerCase()));
  return (containing.length ? containing : ranked.filter(({ score }) => score >= fuzzyThreshold)).map(
    ({ target }) => target,
  );
}

/** Three or more neighbours in one folder share its name, as in a shell: `src/{a.ts,b.ts,c.ts}`. */
function byFolder(files: string[]): string[] {
  const runs: { folder: string; names: string[] }[] = [];
  for (const file of files) {
    const folder = /[{},]/.test(file) ? "" : file.slice(0, file.lastIndexOf("/") + 1);
    if (runs.at(-1)?.folder !== folder) runs.push({ folder, names: [] });
    runs.at(-1)!.names.push(file.slice(folder.length));
  }
  return runs.flatMap(({ folder, names }) =>
    folder && names.length > 2 ? `${folder}{${names.join(",")}}` : names.map((name) => folder + name),
  );
}

export const findFiles = defineTool({
  name: "find_files",
  group: "files",
  effect: "read",
  core: true,
  coreArgs: ["query", "dirPath"],
  description: "Find files by fuzzy name or glob.",
  input: z.object({ query: z.string().trim().min(1).max(500), dirPath: z.string().optional(), ...pageArgs(50) }),
  display: { icon: "search", label: "Find files", subject: ({ query }) => query },
  paths: ({ dirPath }) => [dirPath],
  aliases: ["glob"],
  translate: (args) =>
    renamed(args, { case_sensitive: undefined, respect_git_ignore: undefined, respect_gemini_ignore: undefined }),
  forms: {
    claude: [{ name: "Glob", input: z.object({ pattern: z.string(), path: z.string().optional() }) }],
    gemini: [{ name: "glob", input: z.object({ pattern: z.string(), dir_path: z.string().optional() }) }],
  },
  run: async ({ query, dirPath, limit, offset }, { workspace, signal }) => {
    const files = await workspaceFiles(workspace, signal);
    const folder = dirPath ? workspace.resolve(dirPath, "read").display : ".";
    const prefix = folder === "." ? "" : `${folder}/`;
    const within = files.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
    const pattern = relativeGlob(query, workspace);
    const found = matching(pattern.startsWith(prefix) ? pattern.slice(prefix.length) : pattern, within).map(
      (file) => prefix + file,
    );
    const { shown, footer, ...paging } = listPage(found, { offset, limit });
    const names = (): string[] => files.map((file) => file.slice(file.lastIndexOf("/") + 1));
    const text =
      [...byFolder(shown), ...footer].join("\n") ||
      `No file matches ${query} (ignored files are left out).${didYouMean(similarNames(query, names(), 3))}`;
    return { text, data: { files: shown, ...paging } };
  },
});
