import { extensionPrefix, Flag, Op } from "../terms/terms";
import type { Inference } from "./inference";
import type { Hit, Lookup } from "./lookup";
import type { Named } from "./names";
import type { Node } from "./nodes";
import { classesOf, isOfLibrary, isOutside, outsideType, type Type, type Value } from "./values";

interface Candidate {
  named: Named;
  declaration: Node;
  /** The type that it extends: as it is written, its name, and what it is if that is known. */
  type: Node;
  extended: string;
  wanted: Value | undefined;
  additions: Node;
}

/** Types that no other descends from. */
const finalType = /^(str(ing)?|u?int\d*|[iuf]\d+|[iu]size|long|double|float|bool(ean)?|char|byte)$/i;

/** Methods that extend a library's type, or every type. A project's class has its own extensions in its lineage. */
export class ExtensionMethods {
  private readonly byName = new Map<string, Candidate[]>();

  constructor(private readonly inference: Inference) {}

  find(value: Value, name: string, receiver: Value): Lookup {
    const { inference } = this;
    const exact: Hit[] = [];
    const likely: Hit[] = [];
    const instance: Type = [receiver];
    if (!this.byName.has(name)) this.byName.set(name, this.candidates(name));
    for (const candidate of this.byName.get(name)!) {
      const { named, declaration, type, additions } = candidate;
      const fit = this.fitOf(value, candidate);
      const use = { additions, receiver: value, isExact: fit === "exact" };
      if (!fit || !inference.rules.seesExtension!(named, inference, use)) continue;
      const bindings = (parameter: Node | "self"): Type | undefined => {
        if (parameter === "self" || (type.op === Op.TypeParameter && parameter === type)) return instance;
        const position = additions.kid(1).kids.indexOf(parameter);
        const own = value.kind === "instance" ? value.node.kid(1).kids[position] : undefined;
        return own && value.bindings?.(own);
      };
      (fit === "exact" ? exact : likely).push({ declaration, bindings, receiver });
    }
    const hits = exact.length ? exact : likely;
    return !exact.length && new Set(hits.map(({ declaration }) => declaration.file)).size > 1
      ? { hits: [], values: outsideType("", true) }
      : { hits, values: [] };
  }

  private candidates(name: string): Candidate[] {
    const { inference } = this;
    const { project, members } = inference;
    return inference.named(name).flatMap((named) => {
      const extended = named.symbolId.slice(0, -name.length - 1);
      const file = named.isExtension ? project.source(named.path)! : undefined;
      return ((file && members.declaredIn(file.module, extensionPrefix + extended)) ?? []).flatMap((extension) => {
        const [type, additions] = extension.kid(0).kids as [Node, Node];
        const declaration = members
          .declaredIn(additions, name)
          ?.find(({ definition }) => definition === named.definition);
        if (!declaration || (declaration.flags & Flag.Private && file !== inference.file)) return [];
        const [meant] = inference.typeOf(type);
        const [wanted] = meant?.kind === "alias" ? classesOf(inference.partOf(meant, meant.node.kid(0))) : [meant];
        if (meant?.kind === "alias" && wanted?.kind !== "class") return [];
        const isProjects = wanted && wanted.kind !== "variable" && !isOfLibrary(wanted);
        return isProjects ? [] : { named, declaration, type, extended, wanted, additions };
      });
    });
  }

  /** The ancestors of a library's type are not known, so it is likely to fit any other that can have descendants. */
  private fitOf(value: Value, { extended, wanted }: Candidate): "exact" | "likely" | undefined {
    const { inference } = this;
    if (wanted?.kind === "variable") return "likely";
    if (wanted?.kind === "class" && inference.hierarchy.descendsFrom(value, wanted.node)) return "exact";
    const lineage =
      value.kind === "instance"
        ? [...inference.hierarchy.lineage(value.node), ...inference.hierarchy.interfaces(value.node)]
        : [value];
    const outside = lineage.filter(isOfLibrary);
    if (outside.some(({ name }) => name?.toLowerCase() === extended.toLowerCase())) return "exact";
    if (/^(any|object|NSObject)$/i.test(extended)) return "likely";
    const mayDescend = (it: Value): boolean =>
      isOutside(it)
        ? !it.name || !(finalType.test(it.name) || finalType.test(extended))
        : !wanted || (isOutside(wanted) && !finalType.test(extended));
    return outside.some(mayDescend) ? "likely" : undefined;
  }
}
