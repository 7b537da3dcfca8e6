import { extensions, importedFile, sharedGlobal } from "../shared/queried/resolution";
import type { ResolutionRules } from "../shared/resolve/rules";
import { special } from "../shared/terms/terms";

export const resolution: ResolutionRules = {
  folderModule: /^init\.lua$/,
  importOf({ text, file }, inference) {
    const stem = text.replaceAll(".", "/");
    const found = importedFile(`${stem}.lua`, file, inference);
    return found.length ? found : importedFile(`${stem}/init.lua`, file, inference);
  },
  // `require` gives what a file returns. A table that is written in the `return` stands for the file itself.
  moduleMember: (module, name, declared) =>
    name.endsWith(special.moduleValue) && !declared.hits.length ? { hits: [], values: [module] } : declared,
  packageName: (specifier) => specifier.split(".")[0],
  global: sharedGlobal,
  // Most modules call their own table `M`, and no other file adds to it.
  extensions: (owner, inference) =>
    extensions(owner, inference, (path) => owner.text !== "M" || path === owner.file.path),
};
