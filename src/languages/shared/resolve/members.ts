import { Flag, Op, special } from "../terms/terms";
import { libraryFallback, libraryName, projectFallback, scopeFunction } from "./fallbacks";
import type { Inference } from "./inference";
import { keys } from "./keys";
import { foreign, hitsOf, isFound, merged, missing, type Hit, type Lookup } from "./lookup";
import type { Node } from "./nodes";
import {
  compose,
  isOfLibrary,
  isOutside,
  isVariable,
  notKnown,
  outside,
  substitute,
  unionOf,
  type Bindings,
  type Type,
  type Value,
} from "./values";

/** Whether a name is one that an index signature, such as `[key: string]: Item`, stands for. */
function isPlainName(name: string): boolean {
  return /^[\w$]+$/.test(name);
}

function hasClass(value: Value): boolean {
  return isOutside(value) || value.kind === "instance" || value.kind === "class" || value.kind === "tuple";
}

/** Finds the declarations that names and members stand for. */
export class Members {
  private readonly lookups = new Map<Node, Lookup>();
  private readonly searching = new Set<Node>();

  constructor(private readonly inference: Inference) {}

  /** Looks up a Global, a Member or a First. */
  lookUp(node: Node): Lookup {
    let found = this.lookups.get(node);
    if (!found) {
      const { inference } = this;
      if (node.op === Op.First) found = this.nearest(node.kids);
      else if (node.op === Op.Global) found = inference.rules.global(node, inference);
      else found = this.find(inference.typeOf(node.kid(0)), node.text);
      if (inference.rules.hasFallbacks && !isFound(found) && found.values.length) {
        const described = libraryName(node, inference);
        if (described) found = hitsOf(described);
      }
      if (inference.build) found = inference.build.narrow(found);
      if (found.hits.length) this.lookups.set(node, found);
    }
    return found;
  }

  private nearest(places: Node[]): Lookup {
    const { inference } = this;
    const { hasFallbacks } = inference.rules;
    const receivers = (place: Node): Type => inference.concrete(inference.typeOf(place.kid(0)));
    let found = missing;
    for (const place of places) {
      // What any class may fall back on must not hide a name that is declared further out.
      const isProbe =
        hasFallbacks && place.op === Op.Member && place !== places.at(-1) && places.at(-1)!.op === Op.Global;
      found = isProbe ? merged(receivers(place).map((it) => this.declared(it, place.text, it))) : this.lookUp(place);
      if (isFound(found) && !(place.op === Op.Global && found.hits[0] && this.isElsewhere(found.hits[0]))) return found;
    }
    for (const place of hasFallbacks ? places : []) {
      if (place.op !== Op.Member) continue;
      const other = merged(
        receivers(place).map((it) =>
          it.kind === "instance" || it.name ? projectFallback(it, place.text, it, inference) : missing,
        ),
      );
      if (other.hits.length) return other;
      const shared = merged(receivers(place).map((it) => scopeFunction(place.text, it, inference)));
      if (shared.hits.length) return shared;
    }
    return found;
  }

  /** A name of the library, or an import that leads to no definition, as that of an extension does not. */
  private isElsewhere({ declaration }: Hit): boolean {
    const imported = declaration.definition < 0 && declaration.kid(0);
    return declaration.file.isPrelude || (imported && imported.op === Op.Member && !isFound(this.lookUp(imported)));
  }

  find(type: Type, name: string): Lookup {
    if (!type.length) return missing;
    if (type.length === 1 && !isVariable(type[0]!)) return this.inValue(type[0]!, name, type[0]!);
    const lookups: Lookup[] = [];
    for (let at = 0; at < type.length; at++) {
      const written = type[at]!;
      // A function may share its name with a module.
      if (
        written.kind === "function" &&
        this.inference.rules.hasFallbacks &&
        type.some(({ kind }) => kind === "object")
      )
        continue;
      if (!isVariable(written)) lookups.push(this.inValue(written, name, written));
      else {
        for (const value of this.inference.concrete([written]))
          lookups.push(this.inValue(value, name, written.kind === "variable" ? written : value));
      }
    }
    return merged(lookups);
  }

  private inValue(written: Value, name: string, receiver: Value): Lookup {
    const { inference } = this;
    const found = this.declared(written, name, receiver);
    if (isFound(found) || !inference.rules.hasFallbacks || !hasClass(written) || !/^[\p{L}_]/u.test(name)) return found;
    const value = written.kind === "tuple" ? inference.hierarchy.asList(written) : written;
    const own = projectFallback(value, name, receiver, inference);
    if (own.hits.length || own.values.length) return own;
    const shared = libraryFallback(value, name, receiver, inference);
    return shared.hits.length || shared.values.length ? shared : found;
  }

  /** What a value's own class, module or object says, without fallbacks. */
  declared(value: Value, name: string, receiver: Value): Lookup {
    const { inference } = this;
    switch (value.kind) {
      case "instance":
      case "class":
      case "super":
        return this.inClass(value, name, receiver);
      case "alias":
        return inference.limited(() => this.find(inference.partOf(value, value.node.kid(0)), name), missing);
      case "tuple":
        if (/^\d+$/.test(name)) return { hits: [], values: inference.elements([value], name) };
        if (/^_\d$/.test(name)) return this.declared(value, String(Number(name[1]) - 1), receiver);
        return this.declared(inference.hierarchy.asList(value), name, receiver);
      case "object":
      case "package": {
        const declared = value.kind === "object" ? this.inObject(value, name) : missing;
        const isModule = value.kind === "package" || value.node === value.node.file.module;
        return (isModule && inference.rules.moduleMember?.(value, name, declared, inference)) || declared;
      }
      case "container":
        return { hits: [], values: [value] };
      case "function":
        return name === inference.rules.callMethod ? { hits: [], values: [value] } : foreign;
      default:
        return foreign;
    }
  }

  /** What a class or an object itself declares under a name. */
  declaredIn(owner: Node, name: string): Node[] | undefined {
    const declared = owner.declared(name);
    // A name is missed in each of the many modules behind a barrel, and one key does for them all.
    if (!declared && owner === owner.file.module) this.inference.dependencies.add(keys.topLevel(name));
    else this.inference.dependOn(owner.file, name);
    return declared;
  }

  private inObject(value: Value, name: string): Lookup {
    const { node, bindings } = value;
    const declared = this.declaredIn(node, name);
    if (declared) return { hits: declared.map((declaration) => ({ declaration, bindings })), values: notKnown };
    const spread = this.inSpreads(value, name);
    const entries = spread.hits.length || !isPlainName(name) ? undefined : node.declared(special.index);
    return entries ? { hits: [], values: unionOf(entries, (entry) => this.inference.partOf(value, entry)) } : spread;
  }

  /** A name among what an object spreads, or a module imports or exports with a star. */
  inSpreads(value: Value, name: string): Lookup {
    const { node } = value;
    const isModule = node === node.file.module;
    if (isModule) this.inference.dependOn(node.file, "", keys.header);
    if (!node.kid(0).kids.length || this.searching.has(node) || (isModule && name === "default")) return missing;
    const { rules, build } = this.inference;
    const { kids } = node.kid(0);
    const spreads = build ? kids.toSorted((a, b) => Number(build.has(b)) - Number(build.has(a))) : kids;
    const importer = [...this.searching].at(-1) ?? node;
    this.searching.add(node);
    let result = missing;
    let isSettled = false;
    for (const spread of spreads) {
      if (
        spread.op === Op.Declaration &&
        spread.flags & Flag.Private &&
        rules.seesPrivate?.(importer.file, node.file) === false
      )
        continue;
      const found = this.find(this.inference.partOf(value, spread), name);
      const isHidden = ({ declaration }: Hit): boolean =>
        Boolean(declaration.flags & Flag.Private) && !rules.seesPrivate?.(node.file, declaration.file);
      if (found.hits.some(isHidden)) continue;
      if (build && found.hits.length) {
        const isOfOtherBuild = isSettled && !build.has(spread);
        build.hasAlternatives ||= isOfOtherBuild;
        if (isOfOtherBuild) break;
        isSettled = build.has(spread);
      }
      if (found.hits.length) result = result.hits.length ? merged([result, found]) : found;
      else if (found.values.length && !isFound(result)) result = found;
      // Where code is compiled on conditions, another star may bring the same name for another platform.
      if (found.hits.length && !rules.isBuiltByDefault) break;
    }
    this.searching.delete(node);
    return result;
  }

  private inClass(value: Value, name: string, written: Value): Lookup {
    const { rules, hierarchy } = this.inference;
    const lineage = hierarchy.lineage(value.node);
    const self: Value = value.kind === "super" ? { kind: "instance", node: value.node, isSelf: true } : written;
    const hits: Hit[] = [];
    let untyped: Hit[] | undefined;
    let isForeign = false;
    for (const ancestor of value.kind === "super" ? hierarchy.above(value.node) : lineage) {
      isForeign ||= isOfLibrary(ancestor);
      if (ancestor.kind !== "instance") {
        const found = ancestor.kind === "object" && value.kind !== "class" ? this.inObject(ancestor, name).hits : [];
        if (found.length && !untyped)
          return {
            hits: found.map((hit) => ({ ...hit, bindings: compose(hit.bindings, value.bindings) })),
            values: notKnown,
          };
        continue;
      }
      let declared =
        this.declaredIn(ancestor.node, name) ?? rules.declaredElsewhere?.(ancestor.node, name, this.inference);
      if (rules.hasStatics && value.kind !== "super") {
        declared = declared?.filter(({ flags }) => Boolean(flags & Flag.Static) === (value.kind === "class"));
      }
      if (!declared?.length || (hits.length && ancestor.node.file.isPrelude)) continue;
      const inherited = compose(ancestor.bindings, value.bindings);
      const instance: Type = [self.kind === "class" ? { ...self, kind: "instance" } : self];
      const bindings: Bindings = (parameter) => (parameter === "self" ? instance : inherited?.(parameter));
      const hit = (declaration: Node): Hit => ({ declaration, bindings, receiver: self });
      // A method or an annotation, even an ancestor's, says more than an assignment does.
      const typed = declared.filter(({ flags }) => flags & Flag.Typed);
      // A property may share its name with a method.
      const isBesideMethod =
        rules.hasOverloads && typed.length > 0 && typed.every((it) => it.kid(0).op === Op.Function);
      hits.push(...(isBesideMethod ? declared.filter(({ flags }) => !(flags & Flag.Assigned)) : typed).map(hit));
      const mayBeOverloaded = rules.hasOverloads && !ancestor.node.file.isPrelude && typed[0]?.kid(0).op !== Op.Class;
      if (hits.length && !mayBeOverloaded) break;
      // So does a field's own declaration, where fields have one.
      const isDeclared = rules.hasStatics && declared.some(({ flags }) => !(flags & Flag.Assigned));
      if (isDeclared || !untyped) untyped = declared.map(hit);
      if (isDeclared) break;
    }
    if (hits.length || untyped) return { hits: hits.length ? hits : untyped!, values: notKnown };
    if (rules.hasProtocols && value.kind === "class" && name !== special.metaclass) {
      const metaclass = this.typeOf(this.inClass(value, special.metaclass, written));
      const found = this.find(metaclass, name);
      if (found.hits.length) return found;
    }
    if (rules.hasStatics && value.kind === "instance" && isPlainName(name) && !isForeign) {
      return { hits: [], values: this.typeOf(this.inClass(value, special.index, written)) };
    }
    return isForeign
      ? {
          hits: [],
          values: [...outside, ...(rules.hasStatics && isPlainName(name) ? this.recordValue(value) : [])],
        }
      : missing;
  }

  private recordValue(value: Value): Type {
    const [record] = this.inference.builtin("Record");
    const view = this.inference.hierarchy.viewAs(value, record!.node);
    return view?.bindings?.(record!.node.kid(1).kid(1)) ?? notKnown;
  }

  typeOf({ hits, values }: Lookup): Type {
    const plain = values.length ? values.filter(({ kind }) => kind !== "container" && kind !== "member") : values;
    if (!hits.length) return plain;
    const declared = unionOf(hits, (hit) => this.typeOfHit(hit));
    return plain.length ? [...declared, ...plain] : declared;
  }

  private typeOfHit({ declaration, bindings, receiver }: Hit): Type {
    const { inference } = this;
    return unionOf(substitute(inference.typeOf(declaration), bindings), (value) => {
      if (value.kind === "function") {
        const { flags } = value.node;
        if (flags & Flag.Getter) return inference.calls.declaredResult([value]);
        if (inference.rules.readsCallMethods && !value.node.kid(0).kids.length)
          return [value, ...inference.calls.declaredResult([value])];
        const isBound = receiver && flags & Flag.Bound && (receiver.kind !== "class" || flags & Flag.Static);
        return isBound && !value.receiver ? [{ ...value, receiver }] : [value];
      }
      const mayBeDescriptor =
        inference.rules.hasProtocols && receiver && value.kind === "instance" && !(declaration.flags & Flag.Assigned);
      return mayBeDescriptor && this.find([value], "__get__").hits.length
        ? inference.limited(() => inference.calls.method(value, "__get__"), notKnown)
        : [value];
    });
  }
}
