import { Op } from "../terms/terms";
import type { Inference } from "./inference";
import { keys } from "./keys";
import type { Node } from "./nodes";
import { isOutside, notKnown, unionOf, type Type, type Value } from "./values";

/** What a pattern such as `Some(x)` or `Point { x }` finds in one field, which is given by name or by position. */
export function fieldInPattern(node: Node, inference: Inference): Type {
  const { members, calls, hierarchy } = inference;
  const [subject, maker] = [inference.typeOf(node.kid(0)), node.kid(1)];
  const made = inference.typeOf(maker);
  const classes = made.filter(({ kind }) => kind === "class");
  if (classes.length) {
    return unionOf(classes, (owner) => {
      const known = inference.concrete(subject).flatMap((value) => hierarchy.viewAs(value, owner.node) ?? []);
      return unionOf(known.length ? known : [{ ...owner, kind: "instance" as const }], (value) =>
        fieldOf(value, node.text, inference),
      );
    });
  }
  // A variant is a function of its enum. The subject's own has the type arguments filled in.
  const name = (maker.op === Op.First ? maker.kids.at(-1)! : maker).text;
  const own = calls.parameterOf(members.typeOf(members.find(subject, name)), node.text);
  return own.length ? own : calls.parameterOf(made, node.text).filter(({ kind }) => kind !== "variable");
}

export function fieldOf(value: Value, place: string, inference: Inference): Type {
  if (isOutside(value)) return notKnown;
  const { members } = inference;
  const named = members.find([value], place);
  if (!/^\d/.test(place) || named.hits.some(({ declaration }) => declaration.text === place))
    return members.typeOf(named);
  inference.dependOn(value.node.file, value.node.text, keys.members);
  const fields = value.node.declarations.filter(
    (it) => ![Op.Function, Op.Class].includes(it.kid(0).op) && /^\w/.test(it.text),
  );
  const declared = fields[Number(place)];
  return declared ? inference.partOf(value, declared) : notKnown;
}
