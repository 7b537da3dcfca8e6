import { importedFile, inOwnFile } from "../shared/queried/resolution";
import type { ResolutionRules } from "../shared/resolve/rules";

export const resolution: ResolutionRules = {
  importOf: ({ text, file }, inference) => importedFile(text, file, inference),
  packageName: () => undefined,
  // A function of a script that is not sourced is only a possible target.
  global: inOwnFile,
};
