import { posix } from "node:path";
import { parseJsonc } from "../../base/jsonc";
import type { DeadCodeRules, DefinitionInfo, ProjectListing } from "../shared/analysis";
import { asJson, extensions, strings } from "./modules";

export const deadCode: DeadCodeRules = {
  isUsedImplicitly,
  hidesUnexported: (path, hasExports) => hasExports || /\.m?tsx?$|\.mjs$/.test(path),
  // A module's exports are not its package's.
  publicConfidence: ({ label }) => (label === "Method" ? 0.65 : 0.85),
  entryFiles,
  reexportsModules: true,
};

function isUsedImplicitly(entity: DefinitionInfo, lines: string[]): boolean {
  // A leading underscore says that a variable is unused on purpose.
  if (entity.label === "Variable" && entity.name.startsWith("_")) return true;
  const header = lines[entity.line - 1] ?? "";
  // A file that offers just one object is usually loaded by its path: a plugin, a locale, a configuration.
  if (entity.label === "Variable" && /^export default\b/.test(header)) return true;
  if (
    /^\s*export default\b|\b(module\.)?exports\b/.test(header) &&
    /(^|\/)(index|main|app|server)\.\w+$/.test(entity.path)
  )
    return true;
  // What `declare global` adds to is used wherever that is.
  if (/^\s+interface\b/.test(header) && lines.some((line) => /^declare (global|module)\b/.test(line))) return true;
  if (
    /([(,=:?]|\breturn)\s*(async\s+)?(function|class)\b/.test(header) &&
    !/^\s*(export\s+)?(const|let|var)\b/.test(header)
  )
    return true;
  return false;
}

function entryFiles({ paths, read }: ProjectListing): string[] {
  const known = new Set(paths);
  const manifests = paths.filter((path) => posix.basename(path) === "package.json");
  if (!manifests.length) return sourcesOf(known, ".", "index");
  return manifests.flatMap((manifest) => {
    const json = parseJsonc(read(manifest));
    const { main, module, browser, types, bin, exports } = asJson(json.kind === "parsed" && json.value) ?? {};
    const targets = [...strings([main, module, browser, types, bin, exports]), "index"];
    return targets.flatMap((target) => sourcesOf(known, posix.dirname(manifest), target));
  });
}

const outputFolders = /^(dist|lib|build|out|esm\d*|cjs|types)\//;
const endings = [...extensions, "/index.ts", "/index.js"];

/** A manifest names built files, which are usually not in the repository. */
function sourcesOf(known: Set<string>, folder: string, target: string): string[] {
  let stem = posix.normalize(target).replace(/(\.d)?\.[cm]?[jt]sx?$/, "");
  const stems = [stem];
  while (outputFolders.test(stem)) stems.push((stem = stem.replace(outputFolders, "")));
  const candidates = stems.flatMap((each) => [each, `src/${each}`]).map((each) => posix.join(folder, each));
  if (!target.includes("*"))
    return candidates.flatMap((each) => endings.map((end) => each + end)).filter((path) => known.has(path));
  const prefixes = candidates.map((each) => each.slice(0, each.indexOf("*")));
  return [...known].filter(
    (path) => prefixes.some((prefix) => path.startsWith(prefix)) && extensions.some((end) => path.endsWith(end)),
  );
}
