import { posix } from "node:path";
import {
  anywhere,
  type Binding,
  type BridgeFacts,
  type Handler,
  type Reference,
  type Template,
} from "../../../../languages/shared/bridges/facts";
import { ImportResolver, type ImportTarget } from "../../../../languages/shared/resolve/imports";
import { SourceSet } from "../../../../languages/shared/resolve/project";
import { FactsStore } from "../../../graph/store/facts-store";
import { loadFileRecords } from "../../../graph/store/files";
import { storedFiles } from "../../../graph/store/project-files";
import type { Entity, GraphView } from "../../graph-view";
import type { FactSource } from "../fact-cache";
import { best, nearest } from "./nearest";

/** Stands in resolved text for a part that is not known. */
export const hole = "\u0000";

/** Where a name leads: to `key` in the file at `path`, followed by the members in `rest`. */
export interface ResolvedName {
  path: string;
  key: string;
  rest: string[];
  /** Absent for a global. An import here leaves the project. */
  binding?: Binding;
}

const deepest = 16;

export function identityOf({ path, key, rest }: ResolvedName): string {
  return `${path}#${[key, ...rest].join(".")}`;
}

/** Follows names through aliases, imports and re-exports, across files. */
export class Names {
  private constructor(
    readonly view: GraphView,
    readonly imports: ImportResolver,
    private readonly factsOf: (path: string) => Promise<BridgeFacts>,
  ) {}

  static async open(view: GraphView, cache: FactSource): Promise<Names> {
    const { root, db } = view.project;
    const sources = await SourceSet.open(storedFiles(root, loadFileRecords(db), new FactsStore(db)));
    return new Names(view, new ImportResolver(sources), (path) => cache.withNames(view, path));
  }

  /** With `aliases` false, it stops at the variable that holds the value. */
  async resolve(path: string, reference: Reference, aliases = true, depth = 0): Promise<ResolvedName> {
    const { bindings, reexports } = await this.factsOf(path);
    const parts = reference.split(".");
    if (reference.startsWith(anywhere)) {
      const [found] = nearest(path, this.view.where("n.name = ?", parts[0]!.slice(anywhere.length)), (it) => it.path);
      if (found) return this.resolve(found.path, [`fn@${found.line}`, ...parts.slice(1)].join("."), aliases, depth + 1);
    }
    const size = parts.findLastIndex((_, last) => Object.hasOwn(bindings, parts.slice(0, last + 1).join("."))) + 1;
    const [key, rest] = [parts.slice(0, size || 1).join("."), parts.slice(size || 1)];
    const here: ResolvedName = { path, key, rest, binding: size ? bindings[key] : undefined };
    const { binding } = here;
    const follow = async (files: string[], names: string[]): Promise<ResolvedName | undefined> => {
      for (const file of depth < deepest ? files : []) {
        const meaning = await this.resolve(
          file,
          names.join("."),
          aliases,
          depth + (files.length > 1 ? deepest / 2 : 1),
        );
        if (meaning.binding) return meaning;
      }
      return undefined;
    };
    if (binding?.kind === "alias") {
      return aliases && depth < deepest
        ? this.resolve(path, [binding.reference, ...rest].join("."), aliases, depth + 1)
        : here;
    }
    if (binding?.kind === "import") {
      for (const [file, names] of this.importTargets(path, binding, rest)) {
        const meaning = await follow([file], names);
        if (meaning) return meaning;
      }
    } else if (!binding) {
      const passedOn = reexports.flatMap(({ module }) => this.imports.modules(path, module));
      const found = await follow(passedOn, parts);
      const [file, names] = (!found && depth === 0 && this.imports.named(path, parts)) || [];
      return found ?? (file && names ? await follow([file], names) : undefined) ?? here;
    }
    return here;
  }

  private importTargets(path: string, { module, name }: Binding & { kind: "import" }, rest: string[]): ImportTarget[] {
    const named = this.imports.targets(path, module, [...(name?.split(".") ?? []), ...rest]);
    // A module that is bound whole may stand for its one exported value.
    const whole = name ? [] : this.imports.modules(path, module);
    return [
      ...named.filter(([, names]) => names.length),
      ...whole.map((file): ImportTarget => [file, ["default", ...rest]]),
    ];
  }

  /** As `resolve`, but a function stands for what it returns. */
  async value(path: string, reference: Reference): Promise<ResolvedName> {
    const meaning = await this.resolve(path, reference);
    if (meaning.binding?.kind !== "definition" || /^\d/.test(meaning.rest[0] ?? "")) return meaning;
    const result = await this.resolve(meaning.path, [meaning.key, "result", ...meaning.rest].join("."));
    return result.path === meaning.path && result.key === meaning.key ? meaning : result;
  }

  async text(path: string, template: Template, args: string[] = [], depth = 0): Promise<string> {
    let text = "";
    for (const part of template) {
      if (typeof part === "string") text += part;
      else if (!part) text += hole;
      else if ("parameter" in part) text += args[part.parameter] ?? hole;
      else {
        const { binding, rest, path: owner } = await this.resolve(path, part.reference);
        const isText = binding?.kind === "text" && rest.length === 0 && depth < 4;
        text += isText ? await this.text(owner, binding.template, [], depth + 1) : hole;
      }
    }
    return text;
  }

  /** The symbol that handles something: by the graph's own edge on that line, else by following the name. */
  async handler(path: string, { line, name, reference, controller }: Handler): Promise<Entity | undefined> {
    const { view } = this;
    if (controller) {
      const action = this.action(path, controller, name);
      if (action || controller.mustHaveMethod) return action;
    }
    if (reference) {
      const targets = view.linksAt(path, line).flatMap(({ target }) => view.entity(target) ?? []);
      const linked = targets.find((target) => target.name === name && target.label !== "Variable");
      if (linked) return linked;
      const { binding, path: owner, rest } = await this.resolve(path, reference);
      if (binding?.kind === "definition" && rest.length === 0)
        return this.declaredAt(owner, binding.line, binding.name);
      const folder = path.slice(0, path.lastIndexOf("/") + 1);
      const named = view
        .where("n.name = ? AND n.label <> 'File'", name ?? "")
        .filter((entity) => entity.path.startsWith(folder));
      if (binding?.kind !== "import" && named.length === 1) return named[0];
    }
    return this.declaredAt(path, line, reference ? undefined : name);
  }

  /** A controller's method, its own or an inherited one; else the controller. */
  private action(
    from: string,
    { name, folder = "", mustHaveMethod }: Handler["controller"] & object,
    method: string | undefined,
  ): Entity | undefined {
    const { view } = this;
    const classes = view.where("n.name = ? AND n.label = 'Class'", name);
    const isInFolder = ({ path }: Entity): number =>
      Number(posix.dirname(path).toLowerCase().endsWith(folder.toLowerCase()));
    const [owner] = nearest(from, best(classes, isInFolder), ({ path }) => path);
    const lineage = new Set(owner && [owner.id]);
    for (const id of lineage) {
      const found = view.membersOf(view.entity(id)!).find((member) => member.name === method);
      if (found) return found;
      for (const { target } of view.linksOf([id], "source", ["INHERITS", "IMPLEMENTS"])) lineage.add(target);
    }
    return mustHaveMethod ? undefined : owner;
  }

  private declaredAt(path: string, line: number, name: string | undefined): Entity | undefined {
    const around = this.view
      .definitionsIn(path)
      .filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
    return around.findLast((entity) => entity.name === name) ?? this.view.at(path, line);
  }
}
