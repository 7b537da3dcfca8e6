import type { Routine } from "../../../languages/shared/program/model";
import type { HandledRoute, TaintRules } from "../../../languages/shared/taint";
import type { Value } from "./values";

/** What a framework passes to a route's handler. */
export function argumentsOf(routine: Routine, route: HandledRoute, path: string, rules: TaintRules): Value[] {
  const { line } = routine;
  const input = (name: string): Value => {
    const label = `${name ? `parameter ${name}` : "a parameter"} of ${route.method} ${route.url}`;
    const origin = { kind: "source", label, reach: "remote", path, line } as const;
    return { taints: [{ origin, cleaned: [], trail: { path, line, note: `input from ${label}` } }] };
  };
  return routine.parameters.map((parameter, place) => {
    const given = rules.handlerArgument(parameter, place, route);
    if (!given.isInput) return { taints: [], name: given.name };
    return given.field ? { taints: [], fields: new Map([[given.field, input(given.field)]]) } : input(parameter.name);
  });
}
