import { graphExtension } from "../graph/operations";
import type { ExtensionLoader } from "../graph/project";

/** Asked in this order for an operation or a stage, so a graph query loads none of the others. */
export const extensions: ExtensionLoader[] = [
  graphExtension,
  async (project) => (await import("../insight/extension")).insightExtension(project),
  async (project) => (await import("../analysis/extension")).analysisExtension(project),
  async (project) => (await import("../search/extension")).searchExtension(project),
];
