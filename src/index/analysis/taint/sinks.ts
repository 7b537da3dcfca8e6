import type { TaintRules, Sink, Weakness } from "../../../languages/shared/taint";
import { blend, clean, memberOf, taintsIn, unknownText, type Taint, type Value } from "./values";

export interface Invocation {
  name: string;
  /** Empty unless the callee is a member of `receiver`. */
  method: string;
  receiver?: Value;
  args: Value[];
  named: Map<string, Value>;
}

const sqlText =
  /\b(select\b[^]*\bfrom|insert\s+into|update\b[^]*\bset|delete\s+from|(drop|create|alter)\s+table|order\s+by)\b/i;
const shells = /^(.*[/\\])?(sh|bash|zsh|dash|cmd(\.exe)?|powershell|pwsh)$/;

/** The taints that a call of a library function hands to a sink. */
export function sinkOf(rules: TaintRules, call: Invocation): { weakness: Weakness; taints: Taint[] } | undefined {
  const matching = rules.sinks.filter(({ name }) => name.test(call.name));
  const sink = matching.find(({ only }) => only !== "sql") ?? matching[0];
  if (!sink || isExempt(sink, call)) return undefined;
  const { weakness, places = [0], keywords = [], only } = sink;
  const placed = places.flatMap((place) => (place < 0 ? call.receiver : call.args[place]) ?? []);
  const keyed = keywords.flatMap((key) => call.named.get(key) ?? call.args[0]?.fields?.get(key) ?? []);
  const values = [...placed, ...keyed];
  if (only === "program") return { weakness, taints: programTaints(values[0] ?? clean, call) };
  const dangerous = only === "sql" ? values.filter(({ text }) => sqlText.test(text ?? "")) : values;
  const taints = dangerous.flatMap((value) => (only ? textTaints(value, weakness) : taintsIn(blend([value]))));
  return { weakness, taints };
}

/** A whole parsed body or query is an object, which a framework sends as JSON. */
export function textTaints(value: Value, weakness: Weakness): Taint[] {
  const isObject =
    /(req|request)\.(body|query|params|headers|json|args|form|get_json\(\))$|^JSON\.stringify|^json\.(dumps|loads)\(\)$|^dict\(\)$/;
  return weakness === "html" && isObject.test(value.name ?? "") ? [] : value.taints;
}

function optionOf({ named, args }: Invocation, key: string): Value | undefined {
  return (
    named.get(key) ??
    args
      .slice(1)
      .find((arg) => arg.fields?.has(key))
      ?.fields?.get(key)
  );
}

function isExempt({ weakness }: Sink, call: Invocation): boolean {
  if (weakness === "path") return !!optionOf(call, "root");
  const type = optionOf(call, "content_type") ?? optionOf(call, "mimetype");
  return weakness === "html" && !!type && !type.text?.includes("html");
}

function programTaints(command: Value, call: Invocation): Taint[] {
  const shell = optionOf(call, "shell");
  const program = command.fields?.has("0") ? memberOf(command, "0") : command;
  const usesShell = shell && !/^(false|none|0|)$/i.test(shell.text ?? unknownText);
  if (usesShell || shells.test(program.text ?? ""))
    return taintsIn(blend([command, call.args[1]?.fields?.has("0") ? call.args[1] : clean]));
  // `f"ls {name}".split()` starts a fixed program too.
  if (program.text && !program.text.startsWith(unknownText) && /^\S+\s/.test(program.text)) return [];
  // A parameter may be a whole list, of which only the first item matters.
  return program === command ? memberOf(command, "0").taints : program.taints;
}
