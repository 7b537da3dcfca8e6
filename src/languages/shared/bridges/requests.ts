import { dottedName, lastName, optionOf, textOf, type Call, type Code } from "../program/model";
import { httpMethod, type Template } from "./facts";
import type { FileContext } from "./file-context";
import type { Recognizer } from "./rules";

const clientNames = /(http|client|api|axios|rest|session|agent|request\(\)|xhr)[\w()]*$/i;
const verbPrefix = /^(get|post|put|patch|delete|head|options)(For\w+|JSON|Form)?$/i;

export const requests: Recognizer = {
  call(call, scope) {
    const { callee, line } = call;
    const name = lastName(callee) ?? "";
    const receiver = callee.kind === "member" ? (dottedName(callee.object) ?? "") : "";
    const isClient = scope.rules.requests?.test(scope.qualified(callee)) ?? false;
    const isVerb = verbPrefix.test(name) || /^(request|exchange|open|uri|inject)$/.test(name);
    const known = isClient || (isVerb && clientNames.test(receiver)) || isRequestBuilder(name, receiver);
    const place = urlPlace(call, scope);
    const url = scope.template(optionOf(call, "url") ?? call.args[place]);
    const args = call.args.slice(0, 3).map((arg) => scope.template(arg));
    // Whether another call is a request shows only once its callee has been followed.
    const mayBe = [url, ...args].some(looksLikeUrl) || (isVerb && url.some((part) => typeof part === "string"));
    if (!known && !mayBe) return;
    const stated =
      optionOf({ ...call, args: call.args.map((arg) => scope.valueOf(arg)!) }, "method", "type") ??
      call.args[place - 1];
    const method = methodOf(call, receiver, stated) ?? (isClient && !stated ? defaultMethod(call) : undefined);
    const routine = url.some((part) => typeof part === "object" && part && "parameter" in part) && scope.routines[0];
    const wrapper = routine ? { line: routine.line, methodParameter: scope.parameterOf(stated)?.place } : undefined;
    scope.facts.requests.push({ callee: scope.reference(callee) ?? "", known, method, url, args, wrapper, line });
  },
};

/** The URL is the first argument, unless the method comes before it. */
function urlPlace(call: Call, scope: FileContext): number {
  const name = lastName(call) ?? "";
  if (name === "NewRequestWithContext") return 2;
  return Number(
    /^(NewRequest|open)$/.test(name) ||
      !!verbOf(call.args[0]) ||
      (name === "request" && !!scope.parameterOf(call.args[1])),
  );
}

function methodOf(call: Call, receiver: string, stated: Code | undefined): string | undefined {
  const named = [verbPrefix.exec(lastName(call) ?? "")?.[1], /\.(\w+)\(\)$/.exec(receiver)?.[1]].map(httpMethod);
  return [...named, ...[stated, ...call.args.slice(0, 2)].map(verbOf)].find(Boolean);
}

function defaultMethod(call: Call): string | undefined {
  if (lastName(call) === "sendBeacon" || optionOf(call, "data")) return "POST";
  return call.args.slice(1).every(isPlainOptions) ? "GET" : undefined;
}

function isRequestBuilder(name: string, receiver: string): boolean {
  return name === "uri" && /(newBuilder|get|post|put|patch|delete)\(\)$/.test(receiver);
}

/** Options that are written out whole cannot hide a method. */
function isPlainOptions(code: Code): boolean {
  return code.kind === "record" && code.fields.every(({ key }) => key !== undefined);
}

/** `"POST"`, `http.MethodPost` or `HttpMethod.POST`. */
function verbOf(code: Code | undefined): string | undefined {
  return httpMethod(textOf(code) ?? (code?.kind === "member" ? code.name.replace(/^Method/, "") : undefined));
}

function looksLikeUrl(template: Template): boolean {
  const first = template.find((part) => typeof part === "string" && part !== "");
  return typeof first === "string" && /^(\/[\w-]|https?:\/\/)\S*$/.test(first);
}
