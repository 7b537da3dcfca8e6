import { Flag } from "../terms/terms";
import type { Inference } from "./inference";
import type { Node } from "./nodes";
import { isOutside, unionOf, type Type, type Value } from "./values";

export function narrow(node: Node, inference: Inference): Type {
  const tested = inference.typeOf(node.kid(1));
  if (node.flags & Flag.Assigned) {
    const isTelling = inference.concrete(tested).some((value) => !isOutside(value) && !value.node.file.isPrelude);
    return isTelling ? tested : unionOf([inference.typeOf(node.kid(0)), tested], (type) => type);
  }
  return restrict(node, tested, inference);
}

export function guard(node: Node, inference: Inference): Type {
  const predicate = inference.typeOf(node.kid(1)).find(({ kind }) => kind === "predicate");
  return predicate
    ? restrict(node, inference.partOf(predicate, predicate.node.kid(0)), inference)
    : inference.typeOf(node.kid(0));
}

/** What is left of a value that is, or is not, of the tested type. */
function restrict(node: Node, tested: Type, inference: Inference): Type {
  const before = inference.typeOf(node.kid(0));
  const passes = (value: Value, test: Value): boolean => {
    if (isOutside(test) || isOutside(value)) return false;
    return inference
      .concrete([value])
      .some((known) =>
        inference.hierarchy.descendsFrom(known.kind === "tuple" ? inference.hierarchy.asList(known) : known, test.node),
      );
  };
  if (node.flags & Flag.Negated) return before.filter((value) => !tested.some((test) => passes(value, test)));
  if (!tested.length) return before;
  return unionOf(tested, (test) => {
    const kept = before.filter((value) => passes(value, test));
    // A class that is unrelated to the tested one can only pass by also descending from it.
    const unrelated = (): Type =>
      before.filter((value) => value.isSelf && !inference.hierarchy.descendsFrom(test, value.node));
    return kept.length ? kept : [test, ...unrelated()];
  });
}

export function discriminate(node: Node, inference: Inference): Type {
  const before = inference.typeOf(node.kid(0));
  const textsOf = (type: Type): string[] | undefined =>
    type.length && type.every(({ kind }) => kind === "literal") ? type.map((value) => value.node.text) : undefined;
  const wanted = textsOf(node.kids.slice(1).flatMap((kid) => inference.typeOf(kid)));
  const options = inference.concrete(before);
  if (!wanted || options.length < 2) return before;
  return options.filter((value) => {
    const tags = textsOf(inference.members.typeOf(inference.members.find([value], node.text)));
    return !tags || tags.some((tag) => wanted.includes(tag) !== Boolean(node.flags & Flag.Negated));
  });
}
