import { posix } from "node:path";
import { library } from "../shared/queried/library";
import { extensions, inOwnFile } from "../shared/queried/resolution";
import { keys } from "../shared/resolve/keys";
import { foreign } from "../shared/resolve/lookup";
import { SourceSet } from "../shared/resolve/project";
import type { ResolutionRules } from "../shared/resolve/rules";
import { notKnown } from "../shared/resolve/values";
import { packageNameIn } from "..";
import { described } from "./library";

export const resolution: ResolutionRules = {
  ...library(described),
  callMethod: "call",
  importOf({ text, file }, { project, dependencies }) {
    const [, name, rest = ""] = /^package:(\w+)\/(.*)/.exec(text) ?? [];
    dependencies.add(keys.stem(text)).add(keys.configuration("dart"));
    const home = name ? packagesOf(project).get(name) : posix.dirname(file.path);
    const path = home === undefined ? "" : posix.join(home, name ? `lib/${rest}` : text);
    const module = project.files.has(path) ? project.source(path)?.module : undefined;
    return module ? [{ kind: "object", node: module }] : notKnown;
  },
  packageName: (specifier) => /^(?:package:)?(dart:\w+|\w+(?=\/))/.exec(specifier)?.[1],
  global(node, inference) {
    const found = inOwnFile(node, inference);
    return found.hits.length ? found : foreign;
  },
  extensions,
  seesExtension: () => true,
};

function packagesOf(project: SourceSet): Map<string | undefined, string> {
  return project.remember("dart packages", () => {
    const manifests = project.paths().filter((path) => posix.basename(path) === "pubspec.yaml");
    return new Map(
      manifests.map((path) => [packageNameIn(path, project.files.readConfig(path) ?? ""), posix.dirname(path)]),
    );
  });
}
