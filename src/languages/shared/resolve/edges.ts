import type { ResolvedEdge, ResolvedEdgeType, ResolvedFile, Tier, UnresolvedName } from "../facts";
import { SiteKind } from "../terms/encoding";
import { Flag, Op, typePrefix } from "../terms/terms";
import type { Inference } from "./inference";
import { keys } from "./keys";
import type { Node } from "./nodes";
import { overloadsFor } from "./overloads";
import { targetsOf, type Target } from "./targets";

export const confidences: Record<Tier, number> = {
  structural: 1,
  import_based: 0.98,
  reference_qualified: 0.95,
  usage_contextual: 0.9,
  inferred: 0.5,
};

/** A name that more methods than this share says too little to be worth an edge. */
const maxNamesakes = 5;

/** Turns the sites of one file into edges. */
export class EdgeFinder {
  private readonly edges: ResolvedEdge[] = [];
  private readonly externalImports = new Set<string>();
  private readonly unresolved: UnresolvedName[] = [];
  private readonly seen = new Set<string>();
  private readonly importedPackages = new Map<string | undefined, { line: number; column: number }>();
  private site = { source: -1, line: 0, column: 0 };

  constructor(private readonly inference: Inference) {}

  run(): ResolvedFile {
    this.inference.file.eachSite((kind, node, place) => {
      this.site = place;
      this.inference.beginSite(place.source);
      this.visit(kind, node);
    });
    this.packageImports();
    return {
      edges: this.edges,
      externalImports: [...this.externalImports],
      unresolved: this.unresolved,
      dependencies: [...this.inference.dependencies],
    };
  }

  private visit(kind: SiteKind, node: Node): void {
    switch (kind) {
      case SiteKind.Call:
        return this.call(node);
      case SiteKind.Use:
      case SiteKind.TypeUse:
        return this.use(node);
      case SiteKind.Import:
      case SiteKind.ImportedName:
        return this.imports(node, kind === SiteKind.Import);
      case SiteKind.Inherits:
      case SiteKind.Implements:
        return this.base(node, kind);
      case SiteKind.Class:
        this.noteLibraryBase(node);
        if (node.op === Op.Class) return this.overrides(node, node);
        for (const extended of this.inference.typeOf(node.kid(0)))
          if (extended.kind === "class") this.overrides(extended.node, node.kid(1));
    }
  }

  private call(node: Node): void {
    const { inference } = this;
    // Where overloads are told apart by their arguments, the site holds the whole call.
    const call = inference.rules.hasOverloads ? node : undefined;
    const callee = call ? call.kid(0) : node;
    const targets = withoutOverloads(targetsOf(callee, inference, true, call));
    const { isBuiltByDefault } = inference.rules;
    const built =
      isBuiltByDefault?.(inference.file) && targets.length > 1
        ? targets.filter(({ node, tier }) => tier !== "inferred" && isBuiltByDefault(node.file))
        : [];
    for (const target of targets) {
      const tier = built.length && !built.includes(target) ? "inferred" : target.tier;
      this.add(isAccessor(target) ? "USAGE" : "CALLS", target.node, tier);
    }
    if (inference.rules.appliesClasses && node.op === Op.Call) this.applied(node);
    if (targets.some(({ node }) => labelOf(node) !== "Variable")) return;

    const isMember = callee.op === Op.Member;
    if (isMember && !targets.length && /^(call|apply)$/.test(callee.text)) {
      const functions = targetsOf(callee.kid(0), inference, true).filter(({ node }) =>
        /Function|Method/.test(labelOf(node)),
      );
      for (const target of functions) this.add("CALLS", target.node, target.tier);
    }
    // What flows into a variable or a parameter is only one of the things that it may hold.
    for (const value of inference.concrete(inference.typeOf(callee))) {
      const reached = value.kind === "instance" ? inference.calls.signatures([value]) : [value];
      for (const { kind, node, isSelf } of reached) {
        if (kind === "class" || (kind === "function" && !(node.flags & Flag.Overload)))
          this.add("CALLS", node, isSelf && callee.op === Op.ClassOf ? "reference_qualified" : "inferred");
      }
    }
    if (isMember || callee.op === Op.Global || callee.op === Op.First) this.namesakes(callee);
    if (!targets.length) this.noteUnresolved(callee);
  }

  private applied(call: Node): void {
    const { inference } = this;
    const classes = inference.typeOf(call.kid(0)).filter(({ kind }) => kind === "class");
    const { hits } = inference.members.find(classes, inference.rules.callMethod!);
    for (const { declaration } of overloadsFor(call, hits, inference).meant)
      this.add("CALLS", declaration, "reference_qualified");
  }

  /** Methods that a call on a receiver of unknown type may be meant for. */
  private namesakes(callee: Node): void {
    const { inference } = this;
    const { hits, values } = inference.members.lookUp(callee);
    if (hits.length || values.length) return;
    const wanted = callee.op === Op.Member ? "Method" : "Function";
    const methods = inference
      .named((callee.op === Op.First ? callee.kids.at(-1)! : callee).text)
      .filter(({ label }) => label === wanted);
    if (methods.length > maxNamesakes) return;
    const [only] = methods;
    if (methods.length === 1 && only?.isExtension && inference.rules.namesExtension?.(callee.text, only, inference))
      return this.push("CALLS", only.path, only.definition, "import_based", confidences.import_based);
    for (const { path, definition } of methods) {
      if (path === inference.file.path && definition === this.site.source) continue;
      this.push("CALLS", path, definition, "inferred", Math.round(50 / methods.length) / 100);
    }
  }

  private use(node: Node): void {
    const targets = targetsOf(node, this.inference, false);
    if (!targets.length) this.noteUnresolved(node);
    for (const target of targets) {
      if (target.node.file === this.inference.file && target.node.definition === this.site.source) continue;
      const { op, kids } = target.node.kid(0);
      if (this.inference.rules.readsCallMethods && op === Op.Function && !kids[0]!.kids.length) {
        this.add("CALLS", target.node, target.tier);
        continue;
      }
      const isCallback = targets.length === 1 && /Function|Method/.test(labelOf(target.node)) && !isAccessor(target);
      this.add(isCallback ? "CALL_REFERENCE" : "USAGE", target.node, "usage_contextual");
    }
  }

  private noteUnresolved(node: Node): void {
    const named = node.op === Op.First ? node.kids.at(-1)! : node;
    if (node.op === Op.Declaration && node.definition < 0 && node.kid(0).op === Op.Member)
      return this.noteUnresolved(node.kid(0));
    if (named.op !== Op.Member && named.op !== Op.Global) return;
    const { hits, values } = this.inference.members.lookUp(node);
    const isUndecided = !hits.length && values.every(({ kind }) => kind === "container");
    const isOfValue = node.op === Op.Member && !isImported(node.kid(0));
    // A member of a library's type is certainly not the project's.
    if (hits.length || (isOfValue && !isUndecided)) return;
    const kind = isOfValue ? "member" : isUndecided ? "name" : "external";
    this.unresolved.push([named.text.replace(typePrefix, ""), kind, this.site.line]);
  }

  /** `node` is a class, or a pair of a type and what the file adds to it. */
  private noteLibraryBase(node: Node): void {
    const { hierarchy, file } = this.inference;
    const written = node.op === Op.Class ? node : node.kid(1);
    const extended = written === node ? [] : this.inference.typeOf(node.kid(0)).filter(({ kind }) => kind === "class");
    if (![written, ...extended.map((it) => it.node)].some((it) => hierarchy.hasLibraryBase(it))) return;
    for (const { definition } of written.definition >= 0 ? [written] : written.declarations) {
      const made = file.definitions[definition];
      if (made) this.unresolved.push([made.name, "subtype", made.nameLine]);
    }
  }

  private imports(node: Node, isModule: boolean): void {
    const { inference } = this;
    const found = isModule ? inference.rules.importOf(node, inference) : inference.typeOf(node);
    const values = found.filter((value) => value.node && !value.node.file.isPrelude);
    const files = values.flatMap(({ kind, node }) => (kind === "object" && node === node.file.module ? node.file : []));
    // Where a language has no statement that names a file, the imported name's own file is the one imported.
    if (!isModule && !inference.rules.importsFiles)
      files.push(...targetsOf(node, inference, false).map((target) => target.node.file));
    for (const file of files) if (file !== inference.file) this.push("IMPORTS", file.path, -1, "import_based", 1, -1);
    const inside = found.find(({ kind }) => kind === "package");
    if (inside) this.importedPackages.set(inside.name, this.site);
    const name = isModule && !values.length && !inside ? inference.rules.packageName(node.text) : undefined;
    if (name) this.externalImports.add(name);
  }

  /** Importing a package counts as importing those of its files that are used. */
  private packageImports(): void {
    const { rules, project, file } = this.inference;
    if (!rules.packageOf) return;
    const used = this.edges.filter(
      ({ tier, type }) => tier !== "inferred" && type !== "IMPLEMENTS" && type !== "OVERRIDE",
    );
    for (const path of new Set(used.map(({ targetFile }) => targetFile))) {
      const target = project.source(path)!;
      this.inference.dependOn(target, "", keys.header);
      const place = path === file.path ? undefined : this.importedPackages.get(rules.packageOf(target));
      if (place) this.push("IMPORTS", path, -1, "import_based", 1, -1, place);
    }
  }

  private base(node: Node, kind: SiteKind): void {
    const isInterface = this.inference.file.definitions[this.site.source]?.label === "Interface";
    for (const target of targetsOf(node, this.inference, true)) {
      const isContract = kind === SiteKind.Implements || (labelOf(target.node) === "Interface" && !isInterface);
      this.add(isContract ? "IMPLEMENTS" : "INHERITS", target.node, target.tier);
    }
  }

  private overrides(owner: Node, written: Node): void {
    const { hierarchy, members, rules, file } = this.inference;
    const implicit = rules.implicitInterfaces?.(owner, this.inference) ?? [];
    if (owner === written && owner.definition >= 0)
      for (const contract of implicit) this.add("IMPLEMENTS", contract, "reference_qualified");
    const ancestors = hierarchy.above(owner);
    const contracts = [
      ...hierarchy.interfaces(owner),
      ...implicit.map((node) => ({ kind: "instance" as const, node })),
    ];
    const chains = [ancestors, ...contracts.map((contract) => hierarchy.ancestry(contract))];
    for (const own of written.declarations) {
      const method = file.definitions[own.definition];
      if (method?.label !== "Method" || own.text === rules.constructorName) continue;
      this.site = { ...this.site, source: own.definition };
      const arity = (node: Node): number | undefined => (rules.hasOverloads ? node.kid(0).kids[0]?.kids.length : 0);
      const matches = (other: Node): boolean =>
        other.definition >= 0 &&
        arity(other) === arity(own) &&
        !(rules.hasStatics && (other.flags ^ own.flags) & Flag.Static);
      for (const chain of chains) {
        const [overridden] = chain.flatMap(
          ({ node }) => (node && members.declaredIn(node, own.text)?.find(matches)) ?? [],
        );
        if (overridden)
          this.add("OVERRIDE", overridden, "reference_qualified", { line: method.nameLine, column: method.nameColumn });
      }
    }
  }

  private add(
    type: ResolvedEdgeType,
    { file, definition }: Node,
    tier: Tier,
    place?: { line: number; column: number },
  ): void {
    if (definition >= 0 && !file.isPrelude)
      this.push(type, file.path, definition, tier, confidences[tier], this.site.source, place);
  }

  private push(
    type: ResolvedEdgeType,
    targetFile: string,
    target: number,
    tier: Tier,
    confidence: number,
    source = this.site.source,
    { line, column }: { line: number; column: number } = this.site,
  ): void {
    const edge = { type, source, targetFile, target, line, column, tier, confidence };
    const key = edgeKey(edge);
    if (this.seen.has(key)) return;
    this.seen.add(key);
    this.edges.push(edge);
  }
}

/** A call has an edge for each place. Any other kind joins two definitions once. */
export function edgeKey({ type, source, line, column, targetFile, target }: ResolvedEdge): string {
  return `${type} ${type === "CALLS" ? `${line}:${column}` : source} ${target} ${targetFile}`;
}

function labelOf({ file, definition }: Node): string {
  return file.definitions[definition]?.label ?? "";
}

function isAccessor({ node }: Target): boolean {
  return Boolean(node.kid(0).flags & Flag.Getter) && node.kid(0).op === Op.Function;
}

function isImported(node: Node): boolean {
  return node.op === Op.Import || (node.op === Op.Declaration && node.kid(0).op === Op.Import);
}

/** The signatures of one function are one target: its body, or else the last of them. */
function withoutOverloads(targets: Target[]): Target[] {
  const isSignatureOf = ({ node }: Target, other: Target): boolean =>
    Boolean(node.kid(0).flags & Flag.Overload) &&
    other.node.file === node.file &&
    other.node.definition > node.definition &&
    other.node.symbolId === node.symbolId;
  return targets.length < 2
    ? targets
    : targets.filter((target) => !targets.some((other) => isSignatureOf(target, other)));
}
