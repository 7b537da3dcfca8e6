import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import { asText } from "../../index/search/request";
import type { IndexContext } from "../graph/shared";
import { namesDocuments } from "../search/shared";

export const nameArgs = {
  collection: z.string().min(1).optional().describe("The collection's name"),
  name: z.string().min(1).optional().describe("The same as collection"),
};

/** A number is taken as its digits. */
export const documentId = asText(z.string().min(1).max(512));

export function nameOf({ collection, name }: { collection?: string; name?: string }): string {
  if (collection && name && collection !== name) throw new ArgumentError("Give either collection or name, not both.");
  const given = collection ?? name;
  if (given === undefined) throw new ToolError("Name the collection: pass collection.");
  return given;
}

/** The name, once it is sure not to be that of a project's index. */
export async function documentsName(
  args: { collection?: string; name?: string },
  context: IndexContext,
): Promise<string> {
  const name = nameOf(args);
  if (await namesDocuments(name, context)) return name;
  throw new ToolError(`${name} is a project's index, which follows its files.`, {
    advice: { model: "Use another name for documents: index_codebase and clear_index change this one." },
  });
}
