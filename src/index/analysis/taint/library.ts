import { harmlessMembers, type TaintRules } from "../../../languages/shared/taint";
import type { Invocation } from "./sinks";
import { blend, clean, either, memberOf, type Value } from "./values";

const keepsText = /^(strip|trim|lower|toLowerCase|split|replace|format|concat)$/;
/** A pattern that matches all but letters, digits, `_` and `-`. */
const allButWords = /^\/?(\[\^(a-z|A-Z|0-9|\\[wd]|_|\\?-)+\]|\\[WD])\+?(\/\w*g\w*)?$/;

/** What a function gives whose code is not in the project. */
export function libraryResult(rules: TaintRules, call: Invocation): Value {
  const { method, receiver, args, named } = call;
  const [first] = args;
  const name = `${call.name}()`;
  if (/^(require|util\.promisify)$/.test(call.name))
    return { taints: [], name: first?.name ?? first?.text?.replace(/^node:/, "") };
  if (isHarmless(call)) return clean;
  if (call.name === "dict" && !first) return { taints: [], fields: named, name };
  if (receiver && method === "get" && first?.text !== undefined)
    return { ...either(memberOf(receiver, first.text), args[1]), name };
  if (receiver && method === "json" && !first) return { ...receiver, name };
  const passedOn = rules.propagators.test(call.name) ? [...args, ...named.values()] : [];
  const text = keepsText.test(method) ? receiver?.text : call.name === "shlex.split" ? first?.text : undefined;
  return { ...blend([receiver, ...passedOn]), name, text };
}

function isHarmless({ name, method, args: [pattern, replacement], named }: Invocation): boolean {
  if (harmlessMembers.test(method) || /^(int|float)$/.test(named.get("type")?.name ?? "")) return true;
  const replaces = name === "re.sub" || (/^replace(All)?$/.test(method) && !!pattern?.text?.startsWith("/"));
  return replaces && allButWords.test(pattern?.text ?? "") && /^\w*$/.test(replacement?.text ?? "?");
}
