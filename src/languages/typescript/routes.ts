import { httpMethod, httpMethods } from "../shared/bridges/facts";
import { decoratorOf, labelOf, type FileContext } from "../shared/bridges/file-context";
import { passRouter, routerNames } from "../shared/bridges/routers";
import type { Recognizer } from "../shared/bridges/rules";
import { dottedName, fieldOf, itemsOf, lastName, optionOf, type Call, type Code } from "../shared/program/model";

const fastifyHooks = ["onRequest", "preParsing", "preValidation", "preHandler"];

/** Express, Fastify, Hono and Koa: routes are calls on a router. */
export const nodeRouters: Recognizer = {
  call(call, scope) {
    const { callee, args, line } = call;
    if (callee.kind === "name" || callee.kind === "call") return passRouter(call, scope);
    if (callee.kind !== "member") return;
    if (httpMethod(callee.name) || callee.name === "all") return verb(call, callee.name, callee.object, scope);
    const parent = (): string | undefined => scope.reference(callee.object);
    const [first, second] = args;
    if (callee.name === "route" && first?.kind === "record") {
      const hooks = fastifyHooks.flatMap((hook) => itemsOf(fieldOf(first, hook)));
      scope.facts.routes.push({
        framework: "Fastify",
        router: parent(),
        methods: scope.texts(fieldOf(first, "method")).flatMap((name) => httpMethod(name) ?? []),
        path: scope.template(fieldOf(first, "url", "path")),
        line,
        handler: scope.handler(fieldOf(first, "handler"), line),
        middleware: hooks.map(labelOf),
      });
    } else if (callee.name === "use" || (callee.name === "route" && second)) {
      const hasPrefix = !!second && isPath(first, scope);
      const prefix = hasPrefix ? scope.template(first) : [];
      for (const child of args.slice(hasPrefix ? 1 : 0).flatMap(itemsOf))
        scope.facts.mounts.push({
          parent: parent(),
          child: scope.reference(child) ?? "",
          prefix,
          line,
          middleware: labelOf(child),
        });
    } else if (callee.name === "register" && first) {
      const prefix = scope.template(optionOf(call, "prefix"));
      scope.facts.mounts.push({
        parent: parent(),
        child: scope.reference(first) ?? "",
        prefix,
        line,
        middleware: labelOf(first),
      });
    } else if (callee.name === "addHook" && first && second) {
      scope.facts.middleware.push({ name: `${labelOf(first)}: ${labelOf(second)}`, framework: "Fastify", line });
    }
  },
};

function isPath(code: Code | undefined, scope: FileContext): boolean {
  const value = scope.valueOf(code);
  return /^(text|join|list)$/.test(value?.kind ?? "") || /prefix|path|base|url/i.test(lastName(code) ?? "");
}

function verb(call: Call, name: string, receiver: Code, scope: FileContext): void {
  const { args, line } = call;
  const last = args.at(-1);
  // In `router.route("/x").get(list)` the path came before.
  const continues =
    receiver.kind === "call" && /\broute\(\)/.test(dottedName(receiver) ?? "") && !isPath(args[0], scope);
  const options = args.find((arg) => arg.kind === "record");
  const handler = last?.kind === "record" ? fieldOf(last, "handler") : itemsOf(last).at(-1);
  if (!handler || !/^(function|name|member|call)$/.test(handler.kind) || (!continues && args.length < 2)) return;
  const between = [
    ...args.slice(continues ? 0 : 1, -1),
    ...fastifyHooks.flatMap((hook) => fieldOf(options, hook) ?? []),
  ];
  for (const path of continues ? [[]] : itemsOf(args[0]).map((item) => scope.template(item))) {
    const rooted = typeof path[0] === "string" && /^[/*]/.test(path[0]);
    scope.facts.routes.push({
      framework: frameworkOf(receiver, scope),
      router: scope.reference(receiver),
      methods: name === "all" ? [] : [name.toUpperCase()],
      path,
      line,
      handler: scope.handler(handler, line),
      middleware: between
        .flatMap(itemsOf)
        .filter((code) => code.kind !== "record")
        .map(labelOf),
      doubtful: !rooted || !(scope.isRouter(receiver) || routerNames.test(dottedName(receiver) ?? "")),
    });
  }
}

function frameworkOf(receiver: Code, scope: FileContext): string | undefined {
  if (lastName(receiver) === "fastify" || scope.imports(/^fastify/)) return "Fastify";
  return scope.imports(/^hono/) ? "Hono" : scope.imports(/^express$/) ? "Express" : undefined;
}

export const nest: Recognizer = {
  call({ callee, args, line }, scope) {
    const name = lastName(callee) ?? "";
    if (name === "setGlobalPrefix") scope.facts.globalPrefix = scope.template(args[0]);
    if (/^useGlobal(Guards|Pipes|Interceptors|Filters)$/.test(name))
      scope.facts.middleware.push(...args.map((arg) => ({ name: labelOf(arg), framework: "NestJS", line })));
  },
  class(code, scope) {
    if (code.bases.some((base) => /^(NestMiddleware|CanActivate|NestInterceptor)$/.test(lastName(base) ?? "")))
      scope.facts.middleware.push({ name: code.name, framework: "NestJS", line: code.line });
  },
  routine(routine, scope) {
    const owner = scope.classes.at(-1);
    const controller = decoratorOf(owner, /^Controller$/);
    const route = decoratorOf(routine, /^(Get|Post|Put|Patch|Delete|Head|Options|All|Sse)$/);
    if (!controller || !route) return;
    const prefix = scope.template(
      itemsOf(optionOf(controller, "path") ?? controller.args.find((arg) => arg.kind !== "record"))[0],
    );
    const guards = [owner, routine].flatMap((holder) =>
      [/^UseGuards$/, /^UseInterceptors$/, /^UsePipes$/].flatMap((name) => decoratorOf(holder, name)?.args ?? []),
    );
    for (const path of route.args[0] ? itemsOf(route.args[0]) : [undefined])
      scope.facts.routes.push({
        framework: "NestJS",
        methods: [httpMethod(lastName(route)) ?? []].flat(),
        path: [...prefix, "/", ...scope.template(path)],
        line: route.line,
        handler: { line: routine.line, name: routine.name },
        middleware: guards.map(labelOf),
      });
  },
};

const appRoute = /(?:^|\/)app\/((?:.*\/)?)route\.[cm]?[jt]sx?$/;
const pagesRoute = /(?:^|\/)pages\/(api\/.*?)(?:\/?index)?\.[cm]?[jt]sx?$/;
const nextMiddleware = /(?:^|\/)(middleware|proxy)\.[jt]s$/;

export function isNextFile(path: string): boolean {
  return [appRoute, pagesRoute, nextMiddleware].some((pattern) => pattern.test(path));
}

/** Next.js: the file's place is its route. */
export const next: Recognizer = {
  routine({ name, line, declares }, scope) {
    if (declares && name) nextExport(name, { kind: "name", name, line, column: 1 }, line, scope);
  },
  assign: nextExport,
};

function nextExport(name: string, value: Code, line: number, scope: FileContext): void {
  if (scope.routines.length > 0) return;
  if (nextMiddleware.exec(scope.path)?.[1] === name && scope.imports(/^next\b/))
    scope.facts.middleware.push({ name, framework: "Next.js", line });
  const pattern = httpMethods.includes(name) ? appRoute : name === "default" ? pagesRoute : undefined;
  const folder = pattern?.exec(scope.path)?.[1];
  if (folder === undefined) return;
  const segments = folder.split("/").filter((segment) => !/^(\(.*\)|@.*)$/.test(segment));
  scope.facts.routes.push({
    framework: "Next.js",
    methods: name === "default" ? [] : [name],
    path: [`/${segments.join("/")}`],
    line,
    handler: scope.handler(value, line),
    middleware: [],
  });
}
