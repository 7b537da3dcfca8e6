import { posix } from "node:path";
import { httpMethod } from "../shared/bridges/facts";
import { FileContext } from "../shared/bridges/file-context";
import { chosenActions, plural, singular, type Action } from "../shared/bridges/resources";
import type { Recognizer } from "../shared/bridges/rules";
import { childrenOf, lastName, optionOf, textOf, type Call, type Code } from "../shared/program/model";

/** What the blocks around a route say. */
interface Nesting {
  prefix: string;
  /** The controllers' folder, under app/controllers. */
  module: string;
  controller?: string;
  /** Inside `resources`: the paths of the collection and of one member. */
  resource?: { collection: string; member: string };
}

const actions: Action[] = [
  ["index", ["GET"], false],
  ["create", ["POST"], false],
  ["new", ["GET"], false, "new"],
  ["show", ["GET"], true],
  ["edit", ["GET"], true, "edit"],
  ["update", ["PATCH", "PUT"], true],
  ["destroy", ["DELETE"], true],
];

export const routesFile = /(^|\/)config\/routes(\/.*)?\.rb$/;

export const rails: Recognizer = {
  file(scope) {
    if (routesFile.test(scope.path))
      for (const code of scope.program.body) read(code, { prefix: "", module: "" }, scope);
  },
};

function read(code: Code, outer: Nesting, scope: FileContext): void {
  const inner = code.kind === "call" && code.callee.kind === "name" ? declare(code, outer, scope) : outer;
  for (const child of childrenOf(code)) read(child, inner, scope);
}

/** Adds the routes that a call declares, and gives the nesting inside its block. */
function declare(call: Call, outer: Nesting, scope: FileContext): Nesting {
  const verb = lastName(call) ?? "";
  const option = (name: string): string | undefined => textOf(optionOf(call, name));
  const first = textOf(call.args[0]);
  const module = posix.join(outer.module, option("module") ?? (verb === "namespace" ? first : "") ?? "");
  switch (verb) {
    case "namespace":
    case "scope":
      return {
        ...outer,
        prefix: `${outer.prefix}/${option("path") ?? first ?? ""}`,
        module,
        controller: option("controller") ?? outer.controller,
      };
    case "controller":
      return { ...outer, controller: first };
    case "member":
    case "collection":
      return { ...outer, prefix: outer.resource?.[verb] ?? outer.prefix };
    case "resources":
    case "resource":
      return (
        call.args
          .flatMap((arg) => textOf(arg) ?? [])
          .map((name) => resource(call, name, { ...outer, module }, scope))[0] ?? outer
      );
  }
  if (!httpMethod(verb) && verb !== "match" && verb !== "root") return outer;
  // `get "login" => "sessions#new"`
  const arrow = first === undefined ? call.named[0] : undefined;
  const path = verb === "root" ? "" : (first ?? arrow?.key ?? "");
  const target = option("to") ?? (verb === "root" ? first : textOf(arrow?.value)) ?? "";
  const words = path.replace(/^\//, "").replaceAll("-", "_");
  const [controller, action] = target.includes("#")
    ? target.split("#")
    : [option("controller") ?? outer.controller ?? posix.dirname(words), option("action") ?? posix.basename(words)];
  const on = option("on");
  const prefix = (on === "member" || on === "collection" ? outer.resource?.[on] : undefined) ?? outer.prefix;
  const methods = (verb === "match" ? scope.texts(optionOf(call, "via")) : [verb === "root" ? "get" : verb]).flatMap(
    (it) => httpMethod(it) ?? [],
  );
  add(scope, call, methods, `${prefix}/${path}`, posix.join(module, controller!), action!, false);
  return outer;
}

function resource(call: Call, name: string, outer: Nesting, scope: FileContext): Nesting {
  const isSingle = lastName(call) === "resource";
  const option = (key: string): string | undefined => textOf(optionOf(call, key));
  const list = (key: string): string[] | undefined => optionOf(call, key) && scope.texts(optionOf(call, key));
  const controller = option("controller") ?? (isSingle ? plural(name) : name);
  const collection = `${outer.prefix}/${option("path") ?? name}`;
  const parameter = option("param") ?? "id";
  const member = isSingle ? collection : `${collection}/:${parameter}`;
  const only = list("only");
  for (const [action, methods, isMember, suffix = ""] of chosenActions(actions, only, list("except"))) {
    if (isSingle && action === "index") continue;
    add(
      scope,
      call,
      methods,
      `${isMember ? member : collection}/${suffix}`,
      posix.join(outer.module, controller),
      action,
      !only,
    );
  }
  const prefix = isSingle ? collection : `${collection}/:${singular(name)}_${parameter}`;
  return { prefix, module: outer.module, controller, resource: { collection, member } };
}

function add(
  scope: FileContext,
  { line }: Call,
  methods: string[],
  path: string,
  controller: string,
  action: string,
  mustHaveMethod: boolean,
): void {
  const name = `${posix.basename(controller).replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase())}Controller`;
  const folder = posix.join("controllers", posix.dirname(controller));
  // `(.:format)` and `(/:page)` are optional.
  const url = path.replace(/\(\.:\w+\)/g, "").replace(/\(\/(:\w+)\)/g, "/$1?");
  const handler = { line, name: action, controller: { name, folder, mustHaveMethod } };
  scope.facts.routes.push({ framework: "Rails", methods, path: [url], line, handler, middleware: [] });
}
