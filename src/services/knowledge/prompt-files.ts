// Slash commands that are one Markdown file each: Claude Code's and Cursor's commands, and Copilot's prompts.
import path from "node:path";
import { z } from "zod";
import { toolList } from "./tool-list";

export const promptFolders = [".claude/commands", ".github/prompts", ".cursor/commands"];

export const promptHeader = z.object({
  description: z.coerce.string().nullish(),
  "allowed-tools": toolList.nullish(),
});

export const promptName = (file: string): string => path.basename(file).replace(/(\.prompt)?\.md$/i, "");

/**
 * Fills in what the user typed after the command. Files that use `$0` count their arguments from there, and older ones
 * from `$1`. A number with no argument is left, since it may be a price or part of a script.
 */
export function withArguments(body: string, request: string, root: string): string {
  const words = [...request.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  const first = /\$0\b/.test(body) ? 0 : 1;
  return body.replace(
    /\$ARGUMENTS(?:\[(\d+)\])?|\$(\d)\b|\$\{(workspaceFolder(?:Basename)?|input:([\w-]+)[^}]*)\}/g,
    (whole, index?: string, position?: string, variable?: string, input?: string) => {
      if (input)
        return (
          words.find((word) => word.startsWith(`${input}=`))?.slice(input.length + 1) ?? `<${input}: see the request>`
        );
      if (variable) return variable === "workspaceFolder" ? root : path.basename(root);
      if (position) return words[Number(position) - first] ?? whole;
      return index ? (words[Number(index)] ?? "") : request;
    },
  );
}

/** A command whose output stands in its place. */
export const inlineCommand = /(?<=^|\s)!`([^`\n]+)`/g;
