import { ToolError } from "../../base/errors";
import type { Anchor } from "../../index/insight/anchors";
import type { Index } from "../../index/process/contract";
import { pathsIn } from "../../index/process/references";
import type { Annotations } from "../../services/knowledge/annotations";
import type { ToolContext } from "../tool";

export type AnnotationContext = ToolContext<{ index: Index; annotations: Annotations }>;

/** The one symbol that a reference names, among all the workspace's folders. */
export async function anchorFor(symbol: string, { index, signal }: AnnotationContext): Promise<Anchor> {
  const found: Anchor[] = [];
  const failures: ToolError[] = [];
  for (const { root } of await index.places(undefined, pathsIn(symbol))) {
    try {
      found.push((await index.call("anchor", { symbol }, { target: { root }, paths: pathsIn(symbol), signal })).result);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      failures.push(error);
    }
  }
  if (found.length > 1) {
    const references = found.map(({ path, symbol }) => `${path}:${symbol}`).join("\n");
    throw new ToolError(`${symbol} names ${found.length} symbols.`, {
      advice: { model: `Pass one of these:\n${references}` },
    });
  }
  if (!found[0]) throw failures[0];
  return found[0];
}
