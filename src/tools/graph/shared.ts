import { z } from "zod";
import { ToolError } from "../../base/errors";
import type { ArgsOf, Index, IndexTarget, Operations, TargetProject, ResultOf } from "../../index/process/contract";
import { failedWith, type ToolContext, type ToolOutput } from "../tool";

export type IndexContext = ToolContext<{ index: Index }>;

/** Which project a tool is about. */
export const projectArgs = {
  collection: z.string().min(1).optional(),
  project: z.string().min(1).optional().describe("A registered project; default @current"),
  path: z.string().min(1).optional().describe("A project's folder"),
};

export const targetArgs = {
  ...projectArgs,
  refresh: z.boolean().optional().describe("false skips reindexing"),
};

export function pageArgs(
  defaultLimit: number,
  maxLimit = 1000,
): { limit: z.ZodDefault<z.ZodNumber>; offset: z.ZodDefault<z.ZodNumber> } {
  return {
    limit: z.number().int().min(1).max(maxLimit).default(defaultLimit),
    offset: z.number().int().min(0).default(0),
  };
}

/** The line that tells a reader that a list was cut, and how to get the rest. Empty when it is whole. */
export function paging({ total, offset, shown }: { total: number; offset: number; shown: number }): string {
  if (shown >= total) return "";
  if (!shown) return `Nothing at offset ${offset}: there are ${total}.`;
  const next = offset + shown < total ? ` Pass offset=${offset + shown} for more.` : "";
  return `Showing ${offset + 1}-${offset + shown} of ${total}.${next}`;
}

export function targetOf({ collection, project, path, refresh }: IndexTarget): IndexTarget {
  return { collection, project, path, refresh };
}

type Format<Result> = (result: Result, place: TargetProject) => ToolOutput | string | Promise<ToolOutput | string>;

/**
 * Runs an operation on the project that a tool's arguments name, and adds the index's notes to the formatted answer.
 * The result is the tool's data unless `format` gives other data. In a workspace of several folders each is asked,
 * and one that only reports an error gets a single line if another has an answer.
 */
export async function askIndex<Name extends keyof Operations>(
  { index, paths, signal, emit }: Pick<IndexContext, "index" | "paths" | "signal" | "emit">,
  operation: Name,
  args: ArgsOf<Name>,
  toolArgs: IndexTarget,
  format: Format<ResultOf<Name>>,
): Promise<ToolOutput> {
  const askOne = async (place: TargetProject): Promise<ToolOutput> => {
    const target = { root: place.root, refresh: toolArgs.refresh };
    const onProgress = (message: string): void => emit(`Index: ${message}\n`);
    const { result, notes, freshness } = await index.call(operation, args, { target, paths, signal, onProgress });
    const formatted = await format(result, place);
    const output = typeof formatted === "string" ? { text: formatted } : formatted;
    const data = output.data ?? (Array.isArray(result) || typeof result !== "object" ? { result } : (result as object));
    return {
      ...output,
      text: [output.text, ...notes].filter(Boolean).join("\n"),
      data: { ...data, ...(notes.length ? { indexNotes: notes } : {}), ...(freshness ? { freshness } : {}) },
    };
  };
  const places = await index.places(targetOf(toolArgs), paths);
  return places.length === 1 ? askOne(places[0]!) : askEach(places, askOne);
}

async function askEach(
  places: TargetProject[],
  ask: (place: TargetProject) => Promise<ToolOutput>,
): Promise<ToolOutput> {
  const answers: (ToolOutput & { folder: string })[] = [];
  for (const place of places) {
    const output = await ask(place).catch((error: unknown) => {
      if (error instanceof ToolError) return failedWith(error);
      throw error;
    });
    answers.push({ ...output, folder: place.prefix.slice(0, -1) });
  }
  const isError = answers.every((answer) => answer.isError);
  const shown = answers.filter((answer) => isError || !answer.isError);
  const silent = answers.filter((answer) => !shown.includes(answer));
  const asides = silent.map(({ folder, text }) => `(${folder}: ${text.split("\n")[0]})`);
  const sections = shown.length > 1 ? shown.map(({ folder, text }) => `# ${folder}\n${text}`) : [shown[0]!.text];
  return {
    text: [sections.join("\n\n"), ...asides].join("\n"),
    data: shown.length > 1 ? { folders: shown.map(({ folder, data }) => ({ folder, ...data })) } : shown[0]!.data,
    isError,
    problem: isError ? shown[0]!.problem : undefined,
  };
}
