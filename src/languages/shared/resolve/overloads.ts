// Which of several functions with one name a call means: overloads, and versions for different platforms.
import { Flag, Op } from "../terms/terms";
import type { Inference } from "./inference";
import type { Hit } from "./lookup";
import type { Node } from "./nodes";
import { isOfLibrary, type Value } from "./values";

export interface Choice {
  meant: Hit[];
  /** Others that the arguments do not rule out. Without an edge, they would seem to have no callers. */
  possible?: Hit[];
}

/** Hits come nearest class first. */
export function overloadsFor(call: Node | undefined, hits: Hit[], inference: Inference): Choice {
  const { calls } = inference;
  const functions = hits.filter(({ declaration }) => declaration.kid(0).op === Op.Function);
  // A field and a method may share a name, and only a call means the method.
  if (!call && functions.length < hits.length) return { meant: hits.filter((hit) => !functions.includes(hit)) };
  if (!call)
    return { meant: hits.filter((hit, at) => hits.findIndex((other) => arityOf(other) === arityOf(hit)) === at) };
  // A library's type may have a method of its own by an extension's name.
  const extendsLibrary = ({ receiver }: Hit): boolean => receiver !== undefined && isOfLibrary(receiver);
  if (functions.length && functions.every((hit) => extendsLibrary(hit) && !calls.takes(calleeOf(hit), call)))
    return { meant: [] };
  if (functions.length < 2) return { meant: functions.length && call.op === Op.Call ? functions : hits };
  const fitting = functions.filter((hit) => calls.takes(calleeOf(hit), call));
  const suiting = fitting.length > 1 ? fitting.filter((hit) => calls.suits(calleeOf(hit), call)) : [];
  const open = suiting.length ? suiting : fitting.length ? fitting : functions;
  // Those of other classes are overridden.
  const twins = open.filter(({ declaration }) => declaration.symbolId === open[0]!.declaration.symbolId);
  const meant = twins.length > 1 ? likeliest(twins, inference) : twins[0]!;
  return { meant: [meant], possible: twins.filter((hit) => hit !== meant) };
}

/** The functions of the nearest scope that has one which a call fits. */
export function nearestFitting(call: Node, places: Node[], inference: Inference): Hit[] | undefined {
  const { calls, members } = inference;
  const fits = (hit: Hit): boolean =>
    hit.declaration.kid(0).op !== Op.Function || (calls.takes(calleeOf(hit), call) && calls.suits(calleeOf(hit), call));
  if (members.lookUp(call.kid(0)).hits.some(fits)) return undefined;
  return places.map((place) => members.lookUp(place).hits).find((hits) => hits.some(fits));
}

/** A function hands on to its twin more often than it calls itself. Otherwise the file with the most of them wins. */
function likeliest(twins: Hit[], { file, source, rules }: Inference): Hit {
  const others = twins.filter(({ declaration }) => declaration.file !== file || declaration.definition !== source);
  const built = others.filter(
    ({ declaration }) => rules.isBuiltByDefault?.(declaration.file) === rules.isBuiltByDefault?.(file),
  );
  const byFile = Map.groupBy(
    built.length ? built : others.length ? others : twins,
    ({ declaration }) => declaration.file,
  );
  return [...byFile.values()].reduce((most, group) => (group.length > most.length ? group : most))[0]!;
}

function arityOf({ declaration }: Hit): number {
  return declaration.kid(0).kid(0).kids.length;
}

function calleeOf({ declaration, receiver }: Hit): Value {
  const node = declaration.kid(0);
  return {
    kind: "function",
    node,
    receiver: node.flags & Flag.Bound && receiver?.kind !== "class" ? receiver : undefined,
  };
}
