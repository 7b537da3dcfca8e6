import { httpMethod } from "../shared/bridges/facts";
import { FileContext } from "../shared/bridges/file-context";
import { chosenActions, singular, type Action } from "../shared/bridges/resources";
import type { Recognizer } from "../shared/bridges/rules";
import { childrenOf, itemsOf, lastName, textOf, type Call, type Code } from "../shared/program/model";

/** What the groups around a route, and the calls chained to it, say. */
interface Group {
  prefix: string;
  controller?: string;
  middleware: string[];
}

const actions: Action[] = [
  ["index", ["GET"], false],
  ["create", ["GET"], false, "create"],
  ["store", ["POST"], false],
  ["show", ["GET"], true],
  ["edit", ["GET"], true, "edit"],
  ["update", ["PUT", "PATCH"], true],
  ["destroy", ["DELETE"], true],
];

export const laravel: Recognizer = {
  file(scope) {
    const prefix = /(^|\/)routes\/api(\/.*)?\.php$/.test(scope.path) ? "/api" : "";
    for (const code of scope.program.body) read(code, { prefix, middleware: [] }, scope);
  },
};

function read(code: Code, outer: Group, scope: FileContext): void {
  const chain = chainOf(code);
  if (!chain) return childrenOf(code).forEach((child) => read(child, outer, scope));
  const options = chain.flatMap((call) =>
    lastName(call) === "group" && call.args[0]?.kind === "record" ? call.args[0].fields : [],
  );
  const given = (name: string): string[] | undefined => {
    const codes = chain.find((call) => lastName(call) === name)?.args ?? options.find(({ key }) => key === name)?.value;
    return codes && [codes].flat().flatMap((it) => scope.texts(it));
  };
  const group = {
    prefix: `${outer.prefix}/${given("prefix")?.[0] ?? ""}`,
    controller: given("controller")?.[0] ?? outer.controller,
    middleware: [...outer.middleware, ...(given("middleware") ?? [])],
  };
  for (const call of chain) {
    const name = lastName(call) ?? "";
    const [first, second, third] = call.args;
    if (name === "group") for (const body of call.args.slice(-1)) read(body, group, scope);
    else if (name === "match") route(call, scope.texts(first), textOf(second), third, group, scope);
    else if (httpMethod(name) || name === "any") route(call, [name], textOf(first), second, group, scope);
    else if (/^(resource|apiResource)$/.test(name)) {
      const except = [...(given("except") ?? []), ...(name === "resource" ? [] : ["create", "edit"])];
      resource(call, chosenActions(actions, given("only"), except), group, scope);
    }
  }
}

/** The calls of `Route::a()->b()`. */
function chainOf(code: Code): Call[] | undefined {
  if (code.kind === "name") return /(^|\\)Route$|^\$router$/.test(code.name) ? [] : undefined;
  if (code.kind !== "call" || code.callee.kind !== "member") return undefined;
  const before = chainOf(code.callee.object);
  return before && [...before, code];
}

function route(
  { line }: Call,
  verbs: string[],
  path: string | undefined,
  target: Code | undefined,
  group: Group,
  scope: FileContext,
): void {
  if (path === undefined) return;
  const words = itemsOf(target).flatMap((item) => textOf(item)?.split("@") ?? []);
  const [controller, action = "__invoke"] =
    words.length === 1 && group.controller ? [group.controller, ...words] : words;
  scope.facts.routes.push({
    framework: "Laravel",
    methods: verbs.flatMap((verb) => httpMethod(verb) ?? []),
    path: [`${group.prefix}/${path}`],
    line,
    handler: controller ? { line, name: action, controller: controllerOf(controller, scope) } : { line },
    middleware: group.middleware,
  });
}

/** `photos.comments` is `/photos/{photo}/comments/{comment}`. */
function resource(
  { args: [name, controller], line }: Call,
  chosen: Action[],
  { prefix, middleware }: Group,
  scope: FileContext,
): void {
  const parameterOf = (word: string): string => `{${singular(word.replace(/.*\//, "")).replaceAll("-", "_")}}`;
  const member = (textOf(name) ?? "").split(".").flatMap((word) => [word, parameterOf(word)]);
  for (const [action, methods, isMember, suffix = ""] of chosen) {
    const path = [prefix, ...(isMember ? member : member.slice(0, -1)), suffix].join("/");
    const handler = {
      line,
      name: action,
      controller: { ...controllerOf(textOf(controller) ?? "", scope), mustHaveMethod: true },
    };
    scope.facts.routes.push({ framework: "Laravel", methods, path: [path], line, handler, middleware });
  }
}

function controllerOf(written: string, { program }: FileContext): { name: string; folder: string } {
  const [head, ...rest] = written.split(/\\+/);
  const parts = [...(program.imports.find(({ local }) => local === head)?.module ?? head!).split("\\"), ...rest];
  return { name: parts.at(-1)!, folder: parts.slice(0, -1).slice(-2).join("/") };
}
