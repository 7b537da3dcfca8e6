import { keys } from "../resolve/keys";
import { foreign } from "../resolve/lookup";
import type { ResolutionRules } from "../resolve/rules";
import { notKnown } from "../resolve/values";

/** For the files whose facts come from a SCIP index. An import is the path of a file. */
export const scipResolution: ResolutionRules = {
  importOf({ text }, { project, dependencies }) {
    dependencies.add(keys.stem(text));
    const module = project.source(text)?.module;
    return module ? [{ kind: "object", node: module }] : notKnown;
  },
  packageName: () => undefined,
  global: () => foreign,
};
