import type { Routine } from "../../../languages/shared/program/model";
import { allWeaknesses, type Exposure, type Weakness } from "../../../languages/shared/taint";

/** One hop of a flow. Hops are shared between flows, so each points to the one before it. */
export interface Step {
  path: string;
  line: number;
  note: string;
  previous?: Step;
}

/** Untrusted input, or a part of a parameter that a caller may fill with it. The place of `this` is -1. */
export type Origin =
  | { kind: "source"; label: string; reach: Exposure; path: string; line: number }
  | { kind: "parameter"; place: number; members: string[] };

export interface Taint {
  origin: Origin;
  trail?: Step;
  /** What it has been made safe for. */
  cleaned: Weakness[];
  /** It has been worked into another value, so that members of this one are no longer members of the origin. */
  derived?: boolean;
}

/** What the analysis knows of a value. */
export interface Value {
  taints: Taint[];
  /** `*` holds what is stored under a key that is not known. */
  fields?: Map<string, Value>;
  /** How the code reached it; see rules.ts. */
  name?: string;
  /** Its text, with `unknownText` for the parts that are not known. */
  text?: string;
  routine?: Routine;
}

export const clean: Value = { taints: [] };
export const unknownText = "\u0000";
const mostTaints = 24;
const deepestField = 4;

function keyOf({ origin, cleaned, derived }: Taint): string {
  const place =
    origin.kind === "source" ? `${origin.path}:${origin.line}` : `${origin.place}.${origin.members.join(".")}`;
  return `${place} ${cleaned.join()} ${derived ?? false}`;
}

export function distinct(taints: Taint[]): Taint[] {
  if (taints.length < 2) return taints;
  const first = new Map<string, Taint>();
  for (const taint of taints) if (!first.has(keyOf(taint))) first.set(keyOf(taint), taint);
  const kept = [...first.values()];
  if (kept.length <= mostTaints) return kept;
  return kept
    .sort((a, b) => Number(b.origin.kind === "source") - Number(a.origin.kind === "source"))
    .slice(0, mostTaints);
}

/** Every taint in a value and its fields. */
export function taintsIn(value: Value | undefined, depth = 0): Taint[] {
  if (!value?.fields || depth > deepestField) return value?.taints ?? [];
  return distinct([...value.taints, ...[...value.fields.values()].flatMap((field) => taintsIn(field, depth + 1))]);
}

/** A new value made from all of these. */
export function blend(values: (Value | undefined)[]): Value {
  return { taints: distinct(values.flatMap((value) => taintsIn(value)).map((taint) => ({ ...taint, derived: true }))) };
}

/** A value that may be either of two. */
export function either(a: Value | undefined, b: Value | undefined, depth = 0): Value {
  if (!a || !b || a === b) return a ?? b ?? clean;
  if (depth > deepestField) return blend([a, b]);
  const keys = [...(a.fields?.keys() ?? []), ...(b.fields?.keys() ?? [])];
  const fields = new Map(keys.map((key) => [key, either(a.fields?.get(key), b.fields?.get(key), depth + 1)]));
  const [main, other] = b.taints.length > a.taints.length ? [b, a] : [a, b];
  return {
    taints: distinct([...a.taints, ...b.taints]),
    fields: a.fields || b.fields ? fields : undefined,
    name: main.name ?? other.name,
    text: main.text ?? (main.taints.length ? undefined : other.text),
    routine: a.routine ?? b.routine,
  };
}

export function mapTaints(value: Value, change: (taint: Taint) => Taint | Taint[], depth = 0): Value {
  if (!value.fields && value.taints.length === 0) return value;
  if (depth > deepestField) return { taints: taintsIn(value).flatMap(change) };
  const fields =
    value.fields && new Map([...value.fields].map(([key, field]) => [key, mapTaints(field, change, depth + 1)]));
  return { ...value, taints: distinct(value.taints.flatMap(change)), fields };
}

export function sanitized(value: Value, weaknesses: Weakness[]): Value {
  return mapTaints(value, (taint) => {
    const cleaned = allWeaknesses.filter(
      (weakness) => weaknesses.includes(weakness) || taint.cleaned.includes(weakness),
    );
    return cleaned.length === allWeaknesses.length ? [] : { ...taint, cleaned };
  });
}

export function stepped(value: Value, step: Step): Value {
  return mapTaints(value, (taint) => ({ ...taint, trail: { ...step, previous: taint.trail } }));
}

export function stepsOf(trail: Step | undefined): Step[] {
  const steps: Step[] = [];
  for (let step = trail; step; step = step.previous) steps.push({ path: step.path, line: step.line, note: step.note });
  return steps.reverse();
}

/** `first`, and then the hops of `second`. */
export function chained(first: Step | undefined, second: Step | undefined): Step | undefined {
  return stepsOf(second).reduce<Step | undefined>((previous, step) => ({ ...step, previous }), first);
}

export function withField(value: Value, key: string, field: Value): Value {
  return {
    ...value,
    fields: new Map(value.fields).set(key, key === "*" ? either(value.fields?.get("*"), field) : field),
  };
}

/** An element of a collection, or a member whose name is not known. */
export function elementOf(value: Value): Value {
  return [...(value.fields?.values() ?? [])].reduce(
    (a, b) => either(a, b),
    memberOf({ ...value, fields: undefined }, "*"),
  );
}

export function memberOf(value: Value, key: string): Value {
  const name = `${value.name ?? "?"}.${key}`.slice(-200);
  const own = value.fields?.get(key);
  if (own) return own.name || own.routine ? own : { ...own, name };
  const taints = value.taints.map((taint): Taint => {
    const { origin } = taint;
    if (origin.kind === "source" || taint.derived || origin.members.length >= deepestField) return taint;
    return { ...taint, origin: { ...origin, members: [...origin.members, key] } };
  });
  return { ...either({ taints }, value.fields?.get("*")), name };
}
