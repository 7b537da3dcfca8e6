// The resolver as analysis uses it: which files a module or a name leads to.
import { posix } from "node:path";
import type { Language } from "../language";
import { encode } from "../terms/encoding";
import { objectTerm, Op } from "../terms/terms";
import { Inference } from "./inference";
import { Node, SourceFile } from "./nodes";
import type { SourceSet } from "./project";
import { targetsOf } from "./targets";
import type { Type } from "./values";

/** A file, and the names that are left to follow inside it. */
export type ImportTarget = [path: string, names: string[]];

export class ImportResolver {
  constructor(private readonly sources: SourceSet) {}

  /** The files that a module is. None if it is a package of several files, or lies outside the project. */
  modules(from: string, specifier: string): string[] {
    return this.targets(from, specifier, []).map(([path]) => path);
  }

  /** The file of a module, as code in `language` that stood in `folder` would import it. */
  moduleFrom(folder: string, language: Language, specifier: string): string | undefined {
    const path = posix.join(folder, `importer${language.extensions[0]}`);
    const rules = this.sources.rulesOf(path);
    if (!rules) return undefined;
    const file = new SourceFile(path, { language: language.id, definitions: [], model: encode(objectTerm(), [], []) });
    return modulePaths(importOf(specifier, new Inference(this.sources, rules, file)))[0];
  }

  /** Where `names`, read as members of an imported module, may lead. Any of the leading names may be a submodule. */
  targets(from: string, specifier: string, names: string[]): ImportTarget[] {
    this.sources.trim();
    const inference = Inference.of(this.sources, from);
    if (!inference) return [];
    const targets: ImportTarget[] = [];
    let type = importOf(specifier, inference);
    for (let taken = 0; type.length; taken++) {
      const rest = names.slice(taken);
      for (const path of modulePaths(type)) if (path !== from) targets.push([path, rest]);
      if (rest[0] === undefined) break;
      const { hits, values } = inference.members.find(type, rest[0]);
      if (type.some(({ kind }) => kind === "package"))
        for (const { declaration } of hits) targets.push([declaration.file.path, rest]);
      type = values.filter(({ kind }) => kind === "object" || kind === "package");
    }
    return targets;
  }

  /** Where a qualified name leads that the graph resolves by the file's scope: through a package, or a path of modules. */
  named(from: string, names: string[]): ImportTarget | undefined {
    this.sources.trim();
    const inference = Inference.of(this.sources, from);
    if (!inference) return undefined;
    const nodeOf = (op: Op, text: string, ...kids: Node[]): Node =>
      Object.assign(new Node(inference.file), { op, text, kids });
    const head = inference.rules.moduleKeywords?.includes(names[0]!) ? Op.Import : Op.Global;
    let node: Node | undefined;
    for (const [at, name] of names.entries()) {
      node = node ? nodeOf(Op.Member, name, node) : nodeOf(head, name);
      const { file, definition } = targetsOf(node, inference, false)[0]?.node ?? {};
      const found = file?.definitions[definition!];
      if (file && found && found.label !== "Module" && file.path !== from)
        return [file.path, [found.name, ...names.slice(at + 1)]];
    }
    return undefined;
  }
}

function importOf(specifier: string, inference: Inference): Type {
  const node = Object.assign(new Node(inference.file), { op: Op.Import, text: specifier });
  return inference.rules.importOf(node, inference);
}

function modulePaths(type: Type): string[] {
  return type.flatMap(({ kind, node }) =>
    kind === "object" && node === node.file.module && !node.file.isPrelude ? node.file.path : [],
  );
}
