// What a package must hold beside the bundle.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { languages } from "../../src/languages/registry";
import { root } from "../bootstrap/programs.mjs";
import { packageFolder } from "./installed";
import { isForTargets, type Target } from "./targets";
import { unbundled } from "./unbundled.mjs";

/** Files of one dependency. `place` is its path under node_modules, and `files` are relative to `folder`. */
export interface Part {
  place: string;
  folder: string;
  files: string[];
}

/** Every file that the source reaches through `dependencyFile`. */
const loadedByPath = [
  "web-tree-sitter/web-tree-sitter.wasm",
  ...languages.flatMap(({ grammar }) => grammar ?? []),
  ...["package.json", "lib/cli.mjs"].map((file) => `typescript-language-server/${file}`),
  "typescript/package.json",
  ...readdirSync(path.join(packageFolder("typescript"), "lib"))
    .filter((file) => /^(lib\..*d\.ts|_?tsserver\.js|typescript\.js|typesMap\.json)$/.test(file))
    .map((file) => `typescript/lib/${file}`),
];

const neverLoaded = /^node_modules\/|\.([cm]?ts|map)$|^(README|AGENTS|CONTRIBUTING|CHANGELOG)\.md$/;

export function wholePackage(place: string, wanted: readonly Target[]): Part {
  const folder = packageFolder(place);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, "/"))
    .filter((file) => !neverLoaded.test(file) && isForTargets(place, file, wanted));
  return { place, folder, files };
}

/** The unbundled packages with what they load, and the grammars. */
export function runtimeParts(wanted: readonly Target[]): Part[] {
  const places = Object.entries(unbundled).flatMap(([name, loads]) => [
    name,
    ...loads.map((loaded) => placeOf(loaded, name)),
  ]);
  const single = new Map<string, string[]>();
  for (const file of loadedByPath) {
    const [, name = "", within = ""] = /^((?:@[^/]+\/)?[^/]+)\/(.+)$/.exec(file) ?? [];
    single.set(name, [...(single.get(name) ?? []), within]);
  }
  return [
    ...places.map((place) => wholePackage(place, wanted)),
    ...[...single].map(([place, files]) => ({ place, folder: packageFolder(place), files })),
  ];
}

/** A package that needs a version of its own has it nested. */
function placeOf(name: string, parent: string): string {
  const nested = `${parent}/node_modules/${name}`;
  return existsSync(path.join(root, "node_modules", nested)) ? nested : name;
}
