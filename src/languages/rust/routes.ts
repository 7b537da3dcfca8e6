import { httpMethod } from "../shared/bridges/facts";
import { labelOf } from "../shared/bridges/file-context";
import type { BridgeRules, Recognizer } from "../shared/bridges/rules";
import { lastName, textOf, type Code } from "../shared/program/model";

/** Axum and actix-web. */
const routers: Recognizer = {
  // `#[get("/items")]`. The function stands for a router of one route, so that `.service(items)` mounts it.
  routine(routine, scope) {
    for (const attribute of routine.decorators) {
      const verb = lastName(attribute) ?? "";
      if (attribute.kind !== "call" || !textOf(attribute.args[0]) || (!httpMethod(verb) && verb !== "route")) continue;
      scope.facts.routes.push({
        framework: "actix-web",
        router: scope.keyOf(routine),
        methods: [verb, ...attribute.args.map(textOf)].flatMap((it) => httpMethod(it) ?? []),
        path: scope.template(attribute.args[0]),
        line: attribute.line,
        handler: { line: routine.line, name: routine.name },
        middleware: [],
      });
    }
  },
  call(call, scope) {
    const { callee, args, line } = call;
    const last = args.at(-1);
    if (callee.kind !== "member" || !last) return;
    const router = (): string | undefined => scope.reference(callee.object);
    const path = args.length > 1 ? scope.template(args[0]) : [];
    if (callee.name === "route") {
      for (const [methods, handler, framework] of endpointsOf(last))
        scope.facts.routes.push({
          framework,
          router: router(),
          methods,
          path,
          line,
          handler: scope.handler(handler, line),
          middleware: [],
        });
    } else if (callee.name === "to" && lastName(callee.object) === "resource") {
      scope.facts.routes.push({
        router: router(),
        methods: [],
        path,
        line,
        handler: scope.handler(last, line),
        middleware: [],
      });
    } else if (/^(nest|merge|service|configure)$/.test(callee.name)) {
      scope.facts.mounts.push({ parent: router(), child: scope.reference(last) ?? "", prefix: path, line });
    } else if (/^(layer|route_layer|wrap)$/.test(callee.name)) {
      scope.facts.mounts.push({ parent: router(), child: "", prefix: [], line, middleware: labelOf(last) });
    }
  },
};

/** `get(list).post(create)`, or `web::get().to(list)`. */
function endpointsOf(code: Code): [methods: string[], handler: Code, framework: string][] {
  if (code.kind !== "call") return [];
  const name = lastName(code) ?? "";
  const receiver = code.callee.kind === "member" ? code.callee.object : undefined;
  const before = receiver ? endpointsOf(receiver) : [];
  const [handler] = code.args;
  if (handler && name === "to") return [[[httpMethod(lastName(receiver)) ?? []].flat(), handler, "actix-web"]];
  return handler && (httpMethod(name) || name === "any")
    ? [...before, [[httpMethod(name) ?? []].flat(), handler, "Axum"]]
    : before;
}

export const bridges: BridgeRules = {
  hasClue: (source) => /\b(axum|actix_web)\b|\bRouter::|\bweb::|#\[(get|post|put|patch|delete)\(/.test(source),
  recognizers: [routers],
  routers: [
    [/(^|\.)Router\.new$/, "Axum"],
    [/(^|\.)App\.new$|^(actix_web\.)?(web\.)?(scope|resource)$/, "actix-web"],
  ],
  prefixedRouters: /(scope|resource)$/,
  chains:
    /^(route|nest|nest_service|merge|layer|route_layer|with_state|fallback\w*|service|configure|wrap|app_data|guard|name|default_service|clone)$/,
};
