import { ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import { languageOf } from "../../languages";
import type { LineRange } from "./numbered-lines";

/** Where a class, a function or a class's method stands in a file, doc comment included. It needs no index. */
export async function definitionRanges(
  path: string,
  text: string,
  className?: string,
  functionName?: string,
): Promise<LineRange[]> {
  const { extractFile } = await import("../../languages/extract-file");
  if (!languageOf(path))
    throw new ToolError(`Definitions cannot be told apart in ${path}.`, {
      advice: { model: "Use startLine and endLine." },
    });
  const { definitions } = await extractFile(path, text);
  const name = functionName ?? className;
  const found = definitions.filter(
    (definition) =>
      definition.name === name &&
      (!functionName ||
        !className ||
        definitions[definition.parent ?? -1]?.name === className ||
        definition.symbolId.split(/[#.]/).at(-2) === className),
  );
  if (found.length)
    return found.map(({ docLine, startLine, endLine }) => ({ startLine: docLine ?? startLine, endLine }));
  const wanted = [className, functionName].filter(Boolean).join("#");
  const ids = definitions.map(({ symbolId }) => symbolId);
  throw new ToolError(
    `${path} does not define ${wanted}.${didYouMean(similarNames(wanted, ids)) || ` It defines: ${ids.slice(0, 30).join(", ") || "nothing"}.`}`,
  );
}
