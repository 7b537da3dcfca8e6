import { Flag } from "../terms/terms";
import type { Inference } from "./inference";
import type { Node } from "./nodes";
import { isOutside, notKnown, unionOf, type Type, type Value } from "./values";

const maxNesting = 4;

/** What a call makes of one type parameter: from its arguments, or else from the result that is expected of it. */
export function inferParameter(
  wanted: Node,
  callee: Value,
  call: Node,
  made: Value | undefined,
  inference: Inference,
): Type {
  const { calls, hierarchy, members } = inference;

  /** The part of `actual` that stands where `pattern` has the wanted parameter. It is only worked out if one does. */
  function match(pattern: Type, actual: () => Type, depth: number): Type {
    if (depth > maxNesting) return notKnown;
    // In `T | Promise<T>`, the more telling alternative goes first.
    const wrapped = unionOf(pattern, (value) =>
      inference.limited(() => matchInside(value, actual, depth + 1), notKnown),
    );
    if (wrapped.length) return wrapped;
    const own = pattern.find(({ node }) => node === wanted);
    if (!own) return notKnown;
    return own.kind === "variable" ? actual() : unionOf(actual(), instanceOf);
  }

  function holdsWanted(type: Type | undefined): boolean {
    return type?.some(({ node }) => node === wanted) ?? false;
  }

  function instanceOf(value: Value): Type {
    if (value.kind === "class") return [{ ...value, kind: "instance" }];
    return value.kind === "variableClass" ? [{ ...value, kind: "variable" }] : notKnown;
  }

  function matchInside(pattern: Value, actual: () => Type, depth: number): Type {
    if (isOutside(pattern)) return notKnown;
    const each = (part: (value: Value) => Type) => (): Type => unionOf(inference.concrete(actual()), part);
    const { node } = pattern;
    switch (pattern.kind) {
      case "instance": {
        const isIterable = node.file.isPrelude && node.text === "Iterable";
        const parameters = hierarchy.typeParameters(node);
        const found = firstOf(parameters, (parameter) => {
          const argument = each((value) =>
            isIterable
              ? inference.elements([value])
              : (hierarchy.viewAs(value, node)?.bindings?.(parameter) ?? notKnown),
          );
          return match(pattern.bindings?.(parameter) ?? notKnown, argument, depth);
        });
        // An object literal descends from no interface, so it is compared member by member.
        const mayBeLiteral = node.flags & Flag.Interface && !node.file.isPrelude && !inference.rules.hasProtocols;
        if (found.length || !mayBeLiteral || !parameters.some((it) => holdsWanted(pattern.bindings?.(it))))
          return found;
        return firstOf(actual(), (value) =>
          firstOf(value.kind === "object" ? value.node.declarations : [], (entry) =>
            match(members.typeOf(members.find([pattern], entry.text)), () => inference.partOf(value, entry), depth),
          ),
        );
      }
      case "predicate": {
        const proven = each((value) =>
          value.kind === "predicate" ? inference.partOf(value, value.node.kid(0)) : notKnown,
        );
        return match(inference.partOf(pattern, node.kid(0)), proven, depth);
      }
      case "tuple":
        return firstOf(node.kids, (kid, at) =>
          match(inference.partOf(pattern, kid), () => inference.elements(actual(), String(at)), depth),
        );
      case "function": {
        const result = each((value) => (value.kind === "class" ? instanceOf(value) : calls.declaredResult([value])));
        const found = match(inference.partOf(pattern, node.kid(1)), result, depth);
        if (found.length) return found;
        return firstOf(node.kid(0).kids, (kid, at) =>
          match(inference.partOf(pattern, kid), () => calls.parameterOf(actual(), String(at)), depth),
        );
      }
      case "object":
        return firstOf(node === node.file.module ? [] : node.declarations, (entry) => {
          const part = each((value) =>
            value.kind === "class" && entry.text === "new()"
              ? [value]
              : members.typeOf(members.find([value], entry.text)),
          );
          return match(inference.partOf(pattern, entry), part, depth);
        });
      default:
        return notKnown;
    }
  }

  const fromArguments = firstOf(callee.node.kid(0).kids, (parameter, position) => {
    if (!(parameter.flags & Flag.Typed)) return notKnown;
    const { receiver } = callee;
    const given = (): Type =>
      receiver && !position
        ? [receiver]
        : unionOf(calls.argumentsFor(callee, parameter, call), (argument) => inference.typeOf(argument));
    return match(made ? inference.partOf(callee, parameter) : inference.typeOf(parameter), given, 0);
  });
  if (fromArguments.length) return fromArguments;
  if (made) return expectedOf(wanted, made, call, inference);
  return match(inference.typeOf(callee.node.kid(1)), () => inference.typeOf(call.kid(1)), 0);
}

/** A class's type parameter, as it is in the instance that a construction is expected to give. */
export function expectedOf(wanted: Node, made: Value, call: Node, inference: Inference): Type {
  return unionOf(
    inference.typeOf(call.kid(1)),
    (value) => inference.hierarchy.viewAs(value, made.node)?.bindings?.(wanted) ?? notKnown,
  );
}

function firstOf<T>(items: readonly T[], attempt: (item: T, position: number) => Type): Type {
  for (const [position, item] of items.entries()) {
    const type = attempt(item, position);
    if (type.length) return type;
  }
  return notKnown;
}
