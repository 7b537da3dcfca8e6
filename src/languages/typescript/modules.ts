// Finds the file that an import names, as TypeScript and the bundlers do, but among sources: nothing has been built.
import { posix } from "node:path";
import { parseJsonc } from "../../base/jsonc";
import { keys } from "../shared/resolve/keys";
import type { SourceSet } from "../shared/resolve/project";
import { familyOf, languageOf } from "..";

export interface ModuleResult {
  path: string | undefined;
  restsOn: Set<string>;
}

type Json = Record<string, unknown>;

interface Aliases {
  baseUrl?: string;
  paths?: { folder: string; patterns: Json };
}

export const extensions = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs"];
const scriptExtension = /(\.d)?\.[cm]?[jt]sx?$/;
const outputFolder = /^(dist|lib|build|out|esm|cjs|es|types)(\/(esm|cjs|es|types|src))?\//;

export function resolveModule(specifier: string, importer: string, project: SourceSet): ModuleResult {
  const folder = posix.dirname(importer);
  return project.remember(`module ${folder} ${specifier}`, () => {
    const search = new ModuleSearch(project);
    return { path: search.find(specifier.replace(/\?.*/, ""), folder), restsOn: search.restsOn };
  });
}

class ModuleSearch {
  readonly restsOn = new Set<string>();

  constructor(private readonly project: SourceSet) {}

  find(specifier: string, folder: string): string | undefined {
    if (/^\.\.?(\/|$)/.test(specifier)) return this.fileOrFolder(posix.join(folder, specifier));
    if (specifier.startsWith("node:")) return undefined;
    this.restsOn.add(keys.configuration("typescript"));
    return (
      this.aliased(specifier, folder) ??
      this.subpathImport(specifier, folder) ??
      this.workspacePackage(specifier) ??
      this.conventional(specifier, folder)
    );
  }

  /** Aliases that frameworks declare in a generated configuration, or in a bundler's. */
  private conventional(specifier: string, folder: string): string | undefined {
    const [, alias, rest = ""] = /^(\$lib|@|~~?)(\/.*)?$/.exec(specifier) ?? [];
    if (!alias) return undefined;
    if (folder !== "." && !this.json(posix.join(folder, "package.json")))
      return this.conventional(specifier, posix.dirname(folder));
    const homes = alias === "$lib" ? ["src/lib"] : ["src", "app", "."];
    return firstFound(homes, (home) => this.fileOrFolder(posix.join(folder, home, rest)));
  }

  private file(path: string): string | undefined {
    this.restsOn.add(keys.stem(path));
    const bare = path.replace(scriptExtension, "");
    // `./cart.js` means cart.ts where there is one.
    const written = /\.[cm]?jsx?$/.test(path)
      ? [path.replace(/js(x?)$/, "ts$1"), `${bare}.tsx`, path]
      : familyOf(languageOf(path)) === "typescript"
        ? [path]
        : [];
    return [...written, ...[...extensions, ".vue"].map((extension) => bare + extension)].find((candidate) =>
      this.project.files.has(candidate),
    );
  }

  private fileOrFolder(written: string): string | undefined {
    const path = written.replace(/\/$/, "");
    const found = path === written && path !== "." ? this.file(path) : undefined;
    if (found) return found;
    this.restsOn.add(keys.configuration("typescript"));
    return this.entryOf(path) ?? this.file(posix.join(path, "index"));
  }

  private aliased(specifier: string, folder: string): string | undefined {
    for (const { baseUrl, paths } of this.aliasesFor(folder)) {
      const targets = paths
        ? matchPattern(paths.patterns, specifier).map((target) => posix.join(baseUrl ?? paths.folder, target))
        : [];
      if (baseUrl !== undefined) targets.push(posix.join(baseUrl, specifier));
      const found = firstFound(targets, (target) => this.fileOrFolder(target));
      if (found) return found;
    }
    return undefined;
  }

  /** The nearest configuration, and those that it refers to: a root tsconfig.json often holds nothing else. */
  private aliasesFor(folder: string): Aliases[] {
    return this.project.remember(`aliases ${folder}`, () => {
      const path = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"]
        .map((name) => posix.join(folder, name))
        .find((candidate) => this.json(candidate));
      if (!path) return folder === "." ? [] : this.aliasesFor(posix.dirname(folder));
      const { references } = this.json(path)!;
      const referred = (Array.isArray(references) ? references : []).map((reference) =>
        posix.join(folder, String(asJson(reference)?.path)),
      );
      return [path, ...referred.filter((other) => other.endsWith(".json"))].map((config) => this.aliasesOf(config, 0));
    });
  }

  private aliasesOf(path: string, depth: number): Aliases {
    const config = this.json(path);
    if (!config || depth > 10) return {};
    const folder = posix.dirname(path);
    const bases = strings(config.extends).map((base) => {
      const { home, subpath } = this.packageOf(base) ?? { home: folder, subpath: base };
      const target = posix.join(home, subpath);
      const found = [target, `${target}.json`, posix.join(target, "tsconfig.json")].find((candidate) =>
        this.json(candidate),
      );
      return found ? this.aliasesOf(found, depth + 1) : {};
    });
    const aliases: Aliases = Object.assign({}, ...bases);
    const options = asJson(config.compilerOptions);
    if (typeof options?.baseUrl === "string") aliases.baseUrl = posix.join(folder, options.baseUrl);
    const patterns = asJson(options?.paths);
    if (patterns) aliases.paths = { folder, patterns };
    return aliases;
  }

  private subpathImport(specifier: string, folder: string): string | undefined {
    if (!specifier.startsWith("#")) return undefined;
    const manifest = this.json(posix.join(folder, "package.json"));
    if (!manifest) return folder === "." ? undefined : this.subpathImport(specifier, posix.dirname(folder));
    return firstFound(matchPattern(asJson(manifest.imports) ?? {}, specifier), (target) =>
      this.sourceOf(folder, target),
    );
  }

  private workspacePackage(specifier: string): string | undefined {
    const found = this.packageOf(specifier);
    if (!found) return undefined;
    const { home, subpath } = found;
    const { exports } = this.json(posix.join(home, "package.json"))!;
    const hasSubpaths = Object.keys(asJson(exports) ?? {}).some((key) => key.startsWith("."));
    const exported = matchPattern(hasSubpaths ? (exports as Json) : { ".": exports }, subpath);
    return (
      firstFound(exported, (target) => this.sourceOf(home, target)) ??
      this.fileOrFolder(posix.join(home, subpath)) ??
      this.sourceOf(home, subpath) ??
      this.fileOrFolder(posix.join(home, "src", subpath))
    );
  }

  private packageOf(specifier: string): { home: string; subpath: string } | undefined {
    const homes = this.project.remember("packages", () => {
      const manifests = this.project.paths().filter((path) => posix.basename(path) === "package.json");
      // The shallowest wins, since fixtures and templates often repeat a name.
      manifests.sort((a, b) => b.split("/").length - a.split("/").length);
      return new Map(manifests.map((path) => [this.json(path)?.name, posix.dirname(path)]));
    });
    const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? "";
    const home = homes.get(name);
    return home === undefined ? undefined : { home, subpath: `.${specifier.slice(name.length)}` };
  }

  private entryOf(folder: string): string | undefined {
    const manifest = this.json(posix.join(folder, "package.json"));
    const entries = ["source", "types", "typings", "module", "main"].flatMap((field) => strings(manifest?.[field]));
    const found = entries.flatMap((entry) => this.sourceOf(folder, entry) ?? []);
    return found.find((path) => !path.endsWith(".d.ts")) ?? found[0];
  }

  /** A manifest names built files, whose sources usually have the same names under `src`. */
  private sourceOf(home: string, target: string): string | undefined {
    const relative = posix.normalize(target);
    const places = [relative.replace(outputFolder, "src/"), relative, relative.replace(outputFolder, "")];
    return firstFound(
      [...new Set(places)],
      (place) => this.file(posix.join(home, place)) ?? this.file(posix.join(home, place, "index")),
    );
  }

  private json(path: string): Json | undefined {
    return this.project.remember(`json ${path}`, () => {
      const text =
        path.endsWith(".json") && this.project.files.has(path) ? this.project.files.readConfig(path) : undefined;
      const parsed = text === undefined ? undefined : parseJsonc(text.replace(/^\uFEFF/, ""));
      return parsed?.kind === "parsed" ? asJson(parsed.value) : undefined;
    });
  }
}

/** The targets of the key that matches exactly, or else of the `*` pattern with the longest prefix. */
function matchPattern(patterns: Json, specifier: string): string[] {
  if (Object.hasOwn(patterns, specifier)) return strings(patterns[specifier]);
  const [best] = Object.keys(patterns)
    .map((pattern) => pattern.split("*"))
    .filter(([prefix, suffix]) => suffix !== undefined && specifier.startsWith(prefix!) && specifier.endsWith(suffix))
    .sort((a, b) => b[0]!.length - a[0]!.length);
  if (!best) return [];
  const middle = specifier.slice(best[0]!.length, specifier.length - best[1]!.length);
  return strings(patterns[best.join("*")]).map((target) => target.split("*").join(middle));
}

/** Every string in a value, through lists and conditions. */
export function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}

export function asJson(value: unknown): Json | undefined {
  return value && typeof value === "object" && !Array.isArray(value) ? (value as Json) : undefined;
}

function firstFound(candidates: string[], attempt: (candidate: string) => string | undefined): string | undefined {
  for (const candidate of candidates) {
    const found = attempt(candidate);
    if (found) return found;
  }
  return undefined;
}
