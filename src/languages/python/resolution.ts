import { posix } from "node:path";
import type { ResolutionRules } from "../shared/resolve/rules";
import type { Inference } from "../shared/resolve/inference";
import { keys } from "../shared/resolve/keys";
import { foreign, hitsOf } from "../shared/resolve/lookup";
import { SourceFile, type Node } from "../shared/resolve/nodes";
import type { SourceSet } from "../shared/resolve/project";
import { notKnown, type Type } from "../shared/resolve/values";
import { Op } from "../shared/terms/terms";
import model from "./prelude.generated.json";

const prelude = new SourceFile("", { language: "python", definitions: [], model }, true);

export const resolution: ResolutionRules = {
  prelude,
  importsFiles: true,
  listClass: "list",
  awaitableClass: "Awaitable",
  constructorName: "__init__",
  hasProtocols: true,
  callMethod: "__call__",
  folderModule: /^__init__\.pyi?$/,
  folderModulesMakePackages: true,

  importOf({ text, file }, inference) {
    const folder = posix.dirname(file.path);
    if (text.startsWith("."))
      return moduleAt(`${folder} from ${text}`, () => [relativePlace(text, file.path)], inference);
    inference.dependencies.add(keys.configuration("python"));
    const places = (): string[] => placesOf(text.replaceAll(".", "/"), folder, inference.project);
    const found = moduleAt(`${folder} from ${text}`, places, inference);
    const library = found.length ? undefined : prelude.module.declared(`module_${text}`);
    return library ? inference.typeOf(library[0]!) : found;
  },

  packageName: (specifier) => specifier.split(".")[0] || undefined,

  global({ text, file }, inference) {
    const starred = inference.members.inSpreads({ kind: "object", node: file.module }, text);
    if (starred.hits.length) return starred;
    const declared = prelude.module.declared(text);
    return declared ? hitsOf(declared) : foreign;
  },

  moduleMember(module, name, declared, inference) {
    // `from . import views` in a package's own `__init__.py` names the submodule, and not itself.
    const hits = declared.hits.filter(({ declaration }) => !importsItself(declaration, inference));
    const folder = module.name ?? /^(.*?)\/?__init__\.pyi?$/.exec(module.node.file.path)?.[1];
    if (hits.length || folder === undefined) return { ...declared, hits };
    const submodule = moduleAt(`${folder} member ${name}`, () => [posix.join(folder, name)], inference);
    return { hits, values: submodule.length ? submodule : declared.values };
  },
};

function importsItself(declaration: Node, inference: Inference): boolean {
  const value = declaration.kid(0);
  if (value.op !== Op.Member || value.text !== declaration.text || value.kid(0).op !== Op.Import) return false;
  return inference.typeOf(value.kid(0))[0]?.node === declaration.file.module;
}

function relativePlace(specifier: string, importer: string): string {
  const dots = /^\.*/.exec(specifier)![0].length;
  return posix.join(importer, "../".repeat(dots), specifier.slice(dots).replaceAll(".", "/")).replace(/\/$/, "");
}

/** The first of some paths, without extensions, that is a module or a package. `question` stands for those paths. */
function moduleAt(question: string, places: () => string[], { project, dependencies }: Inference): Type {
  const { path, name, restsOn } = project.remember(`python module ${question}`, () => locate(places(), project));
  for (const key of restsOn) dependencies.add(key);
  if (path !== undefined) return [{ kind: "object", node: project.source(path)!.module }];
  return name === undefined ? notKnown : [{ kind: "package", node: prelude.module, name }];
}

/** A module's `path`, or the `name` of a folder without an `__init__.py`. */
function locate(places: string[], project: SourceSet): { path?: string; name?: string; restsOn: string[] } {
  const restsOn: string[] = [];
  for (const place of places) {
    restsOn.push(keys.stem(place));
    for (const ending of ["/__init__.py", ".py", "/__init__.pyi", ".pyi"]) {
      const path = (place + ending).replace(/^\.\//, "");
      if (project.files.has(path) && project.source(path)) return { path, restsOn };
    }
  }
  restsOn.push(keys.folder(places[0] ?? ""));
  if (places[0] === ".") restsOn.push(keys.configuration("python"));
  return { name: places.find((place) => layoutOf(project).folders.has(place)), restsOn };
}

/** Where an absolute import may lead: beside a script, under a folder that holds packages, or into one such package. */
function placesOf(relative: string, folder: string, project: SourceSet): string[] {
  const { packages, topLevel } = layoutOf(project);
  const roots = project.remember(`python roots ${folder}`, () => {
    const found: string[] = [];
    for (let at = folder; ; at = posix.dirname(at)) {
      if (!packages.has(at)) found.push(at === "." ? "" : `${at}/`);
      if (at === ".") return [...found, "src/"];
    }
  });
  const [first = "", ...rest] = relative.split("/");
  const homes = (topLevel.get(first) ?? []).map((home) => posix.join(home, ...rest));
  // When the project's root is itself a package, its name cannot be seen from inside.
  const inside = packages.has(".") && rest.length ? [rest.join("/")] : [];
  return [...roots.map((root) => root + relative), ...(homes.length === 1 ? homes : []), ...inside];
}

interface Layout {
  /** Folders with Python files at any depth. */
  folders: Set<string>;
  packages: Set<string>;
  /** Packages that are not inside another, by name. */
  topLevel: Map<string, string[]>;
}

function layoutOf(project: SourceSet): Layout {
  return project.remember("python layout", () => {
    const folders = new Set<string>();
    const packages = new Set<string>();
    for (const path of project.paths()) {
      if (!/\.pyi?$/.test(path)) continue;
      if (/(^|\/)__init__\.pyi?$/.test(path)) packages.add(posix.dirname(path));
      for (let at = posix.dirname(path); !folders.has(at); at = posix.dirname(at)) folders.add(at);
    }
    const isInside = (folder: string): boolean =>
      folder !== "." && (packages.has(posix.dirname(folder)) || isInside(posix.dirname(folder)));
    const outermost = [...packages].filter((folder) => !isInside(folder));
    return { folders, packages, topLevel: Map.groupBy(outermost, (folder) => posix.basename(folder)) };
  });
}
