import path from "node:path";
import { z } from "zod";
import { shorten } from "../../base/words";
import type { GuidanceFiles, Place } from "./guidance-files";
import { commandName } from "./skills";
import { toolList } from "./tool-list";

export interface Role {
  name: string;
  description: string;
  /** Tool names, groups and patterns, beyond what every subagent has. Absent means all tools. */
  tools?: string[];
  disallowedTools?: string[];
  model?: string;
  prompt: string;
  /** The file of a role that is not built in, as it is shown. */
  source?: string;
}

const header = z.object({
  name: z.coerce.string().nullish(),
  description: z.string().trim().min(1),
  tools: toolList.nullish(),
  disallowedTools: toolList.nullish(),
  model: z.string().nullish(),
});

const ownFolder = ".codebuddy/agents";
const folders = [ownFolder, ".claude/agents", ".github/agents"];
const maxDescriptionLength = 1024;

/** The project's roles and then the user's. Of two with one name, the first wins. */
export async function readCustomRoles(homes: Place[], files: GuidanceFiles): Promise<Role[]> {
  const roles = new Map<string, Role>();
  for (const { folder: home, owner } of homes) {
    for (const folder of folders) {
      for (const file of await files.find(path.join(home, folder), /(?<!readme)\.md$/i)) {
        const parsed = await files.readWithHeader(file, header, owner);
        if (!parsed) continue;
        const { description, tools, disallowedTools, model } = parsed.fields;
        // Claude Code calls an agent by the name in its header. Copilot's model is a label, and not an id.
        const given = folder === ".claude/agents" ? parsed.fields.name : undefined;
        const name = commandName(given ?? path.basename(file).replace(/(\.agent)?\.md$/i, ""));
        if (roles.has(name)) continue;
        roles.set(name, {
          name,
          description: shorten(description, maxDescriptionLength),
          tools: tools ?? undefined,
          disallowedTools: disallowedTools ?? undefined,
          model: !model || model === "inherit" || folder === ".github/agents" ? undefined : model,
          prompt: parsed.body,
          source: files.name(file),
        });
      }
    }
  }
  return [...roles.values()];
}
