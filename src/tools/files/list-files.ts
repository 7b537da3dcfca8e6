import { readdir } from "node:fs/promises";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { pageArgs } from "../graph/shared";
import { defineTool } from "../tool";
import { renamed } from "../translation";
import { statOrSuggest } from "./missing-path";
import { listPage } from "./page";

const marks = { directory: "/", link: "@", file: "" };

export const listFiles = defineTool({
  name: "list_files",
  group: "files",
  effect: "read",
  core: true,
  coreArgs: ["dirPath"],
  description: "List a folder.",
  input: z.object({ dirPath: z.string().optional(), ...pageArgs(300) }),
  display: { icon: "folder", label: "List", subject: ({ dirPath }) => dirPath },
  paths: ({ dirPath }) => [dirPath],
  aliases: ["ls", "list", "list_dir", "list_directory"],
  translate: (args) =>
    renamed(args, {
      ignore: undefined,
      depth: undefined,
      file_filtering_options: undefined,
      respect_git_ignore: undefined,
    }),
  forms: {
    claude: [{ name: "LS", input: z.object({ path: z.string().optional() }) }],
    codex: [{ name: "list_dir", input: z.object({ dir_path: z.string().optional() }) }],
    gemini: [{ name: "list_directory", input: z.object({ dir_path: z.string().optional() }) }],
  },
  run: async ({ dirPath, limit, offset }, { workspace, signal }) => {
    let entries: { name: string; type: keyof typeof marks }[];
    if (workspace.roots.length > 1 && (!dirPath || dirPath === ".")) {
      entries = workspace.roots.map(({ name }) => ({ name, type: "directory" }));
    } else {
      const folder = workspace.resolve(dirPath || ".", "read");
      if (!(await statOrSuggest(folder, workspace, signal)).isDirectory()) {
        throw new ToolError(`${folder.display} is a file.`, {
          advice: { model: "Read it with analyze_files_for_question." },
        });
      }
      const exclusion = folder.root.exclusions.snapshot();
      const prefix = folder.relative && `${folder.relative}/`;
      entries = (await readdir(folder.absolute, { withFileTypes: true }))
        .filter((entry) => entry.name !== ".git" && !exclusion(prefix + entry.name + (entry.isDirectory() ? "/" : "")))
        .map((entry) => ({
          name: entry.name,
          type: entry.isDirectory() ? "directory" : entry.isSymbolicLink() ? "link" : "file",
        }));
      entries.sort(
        (a, b) => Number(b.type === "directory") - Number(a.type === "directory") || a.name.localeCompare(b.name),
      );
    }
    const { shown, footer, ...paging } = listPage(entries, { offset, limit });
    const text = [...shown.map(({ name, type }) => name + marks[type]), ...footer].join("\n");
    return { text: text || "The folder is empty.", data: { entries: shown, ...paging } };
  },
});
