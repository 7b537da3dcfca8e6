import { httpMethod, type Reference } from "../shared/bridges/facts";
import { decoratorOf, labelOf, type FileContext } from "../shared/bridges/file-context";
import { passRouter } from "../shared/bridges/routers";
import type { Recognizer } from "../shared/bridges/rules";
import { childrenOf, itemsOf, lastName, optionOf, textOf, type Call, type Code } from "../shared/program/model";

function methodsOf(call: Call, scope: FileContext): string[] {
  return scope.texts(optionOf(call, "methods")).flatMap((name) => httpMethod(name) ?? []);
}

function dependenciesOf(codes: (Code | undefined)[]): string[] {
  const calls = codes.flatMap(itemsOf).filter((code) => code.kind === "call");
  return calls
    .filter((call) => /^(Depends|Security)$/.test(lastName(call) ?? ""))
    .flatMap((call) => call.args.map(labelOf));
}

/** Flask and FastAPI: routes are decorators of a router. */
export const pythonRouters: Recognizer = {
  routine(routine, scope) {
    const { decorators, line, name } = routine;
    const hook = decoratorOf(routine, /^((before|after|teardown)_(app_)?request|middleware)$/);
    if (hook?.callee.kind === "member") {
      const framework = hook.callee.name === "middleware" ? "FastAPI" : "Flask";
      scope.facts.middleware.push({ name: `${hook.callee.name}: ${name}`, framework, line });
    }
    for (const route of decorators) {
      if (route.kind !== "call" || route.callee.kind !== "member") continue;
      const verb = httpMethod(route.callee.name);
      if (!verb && !/^(route|api_route|websocket)$/.test(route.callee.name)) continue;
      const path = scope.template(route.args[0] ?? optionOf(route, "rule", "path"));
      const methods = verb ? [verb] : methodsOf(route, scope);
      const wrappers = decorators
        .slice(decorators.indexOf(route) + 1)
        .filter((other) => lastName(other) !== lastName(route));
      scope.facts.routes.push({
        framework: scope.imports(/^fastapi/) ? "FastAPI" : route.callee.name === "route" ? "Flask" : undefined,
        router: scope.reference(route.callee.object),
        methods: methods.length ? methods : ["GET"],
        path,
        line: route.line,
        handler: { line, name },
        middleware: [
          ...wrappers.map(labelOf),
          ...dependenciesOf([optionOf(route, "dependencies"), ...routine.parameters.map(({ initial }) => initial)]),
        ],
        // `@mock.patch("a.b")` has the same shape.
        doubtful: typeof path[0] !== "string" || !path[0].startsWith("/"),
      });
    }
  },
  call(call, scope) {
    const { callee, args, line } = call;
    if (callee.kind !== "member") return passRouter(call, scope);
    const router = (): Reference | undefined => scope.reference(callee.object);
    if (/^(register_blueprint|include_router|mount)$/.test(callee.name)) {
      const isMount = callee.name === "mount";
      const prefix = isMount ? args[0] : optionOf(call, "url_prefix", "prefix");
      const child = scope.reference(args[isMount ? 1 : 0] ?? optionOf(call, "router", "app"));
      const replacesPrefix = callee.name === "register_blueprint" && !!prefix;
      if (child)
        scope.facts.mounts.push({ parent: router(), child, prefix: scope.template(prefix), replacesPrefix, line });
    } else if (/^(add_url_rule|add_api_route|add_resource)$/.test(callee.name)) {
      const [rule, view] =
        callee.name === "add_resource"
          ? [args[1], args[0]]
          : [
              args[0],
              optionOf(call, "view_func") ?? args[callee.name === "add_url_rule" ? 2 : 1] ?? optionOf(call, "endpoint"),
            ];
      const path = scope.template(rule);
      if (!view || view.kind === "text" || !path.some((part) => typeof part === "string")) return;
      const handler = scope.handler(scope.valueOf(view), line);
      scope.facts.routes.push({
        router: router(),
        methods: methodsOf(call, scope),
        path,
        line,
        handler,
        middleware: [],
      });
    } else if (callee.name === "add_middleware" && args[0]) {
      scope.facts.middleware.push({ name: labelOf(args[0]), framework: "FastAPI", line });
    }
  },
};

export const django: Recognizer = {
  assign(name, value, line, scope) {
    if (name === "MIDDLEWARE")
      scope.facts.middleware.push(...scope.texts(value).map((entry) => ({ name: entry, framework: "Django", line })));
    if (!/patterns$|_urls$/.test(name) || !scope.imports(/^(django|rest_framework)\b/)) return;
    const router = scope.bind(name, { kind: "router", framework: "Django", prefix: [] });
    urlPatterns(value, router, line, scope);
  },
  call({ callee, args: [prefix, view], line }, scope) {
    if (callee.kind !== "member" || callee.name !== "register" || prefix?.kind !== "text" || !view) return;
    const [router, handler] = [scope.reference(callee.object), scope.handler(view, line)];
    scope.facts.routes.push({
      router,
      methods: [],
      path: [prefix.value],
      line,
      handler,
      middleware: [],
      viewSet: true,
      doubtful: true,
    });
  },
};

function urlPatterns(code: Code, router: Reference, line: number, scope: FileContext): void {
  if (code.kind === "name" || code.kind === "member") {
    const child = scope.reference(code)?.replace(/\.urls$/, "");
    if (child && child !== router) scope.facts.mounts.push({ parent: router, child, prefix: [], line });
  } else if (code.kind === "call" && /^(path|re_path|url)$/.test(lastName(code) ?? "")) {
    urlPattern(code, router, scope);
  } else {
    for (const child of code.kind === "call" ? code.args : childrenOf(code)) urlPatterns(child, router, line, scope);
  }
}

function urlPattern(call: Call, router: Reference, scope: FileContext): void {
  const { line } = call;
  const [rule, view = optionOf(call, "view")] = call.args;
  const path = lastName(call) === "path" ? scope.template(rule) : [pathOfRegex(textOf(rule) ?? "")];
  if (view?.kind !== "call" || lastName(view) !== "include") {
    scope.facts.routes.push({
      framework: "Django",
      router,
      methods: [],
      path,
      line,
      handler: scope.handler(view, line),
      middleware: [],
    });
    return;
  }
  const child = scope.bind(`include@${line}:${call.column}`, { kind: "router", framework: "Django", prefix: [] });
  scope.facts.mounts.push({ parent: router, child, prefix: path, line });
  const [included] = view.args;
  const module = textOf(itemsOf(included)[0]);
  if (module) scope.bind(child, { kind: "import", module, name: "urlpatterns", line });
  else if (included) urlPatterns(included, child, line, scope);
}

function pathOfRegex(pattern: string): string {
  return pattern
    .replace(/\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)/g, "<$1>")
    .replace(/\([^()]*\)/g, "<value>")
    .replace(/^\^|\$$|\\Z$|\\|(?<=\/)\?/g, "");
}
