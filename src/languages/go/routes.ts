import { httpMethod } from "../shared/bridges/facts";
import { labelOf, type FileContext } from "../shared/bridges/file-context";
import { passRouter } from "../shared/bridges/routers";
import type { Recognizer } from "../shared/bridges/rules";
import { lastName, type Call, type Code } from "../shared/program/model";

/** net/http, and the routers that follow it: chi, Gin, Echo and gorilla/mux. */
export const goRouters: Recognizer = {
  routine({ name, line, parameters, declares }, scope) {
    if (declares && name && parameters.length === 1 && /^http\.Handler(Func)?$/.test(parameters[0]?.type ?? ""))
      scope.facts.middleware.push({ name, framework: "net/http", line });
  },
  call(call, scope) {
    const { callee, args, line } = call;
    if (callee.kind !== "member") return passRouter(call, scope);
    const [first, second] = args;
    const parent = scope.reference(callee.object);
    if (callee.name === "Methods" && callee.object.kind === "call") {
      const route = scope.facts.routes.at(-1);
      const verbs = args
        .flatMap((arg) => scope.texts(arg))
        .flatMap((name) => httpMethod(name.replace("Method", "")) ?? []);
      if (route?.line === callee.object.line) route.methods = verbs;
    } else if (callee.name === "Use") {
      for (const arg of args)
        scope.facts.mounts.push({ parent, child: "", prefix: [], line, middleware: labelOf(arg) });
    } else if (second && /^(Mount|Route)$/.test(callee.name)) {
      scope.facts.mounts.push({ parent, child: scope.reference(second) ?? "", prefix: scope.template(first), line });
    } else if (second && (/^(Handle|HandleFunc|Any)$/.test(callee.name) || httpMethod(callee.name))) {
      goRoute(call, callee.name, callee.object, scope);
    } else passRouter(call, scope);
  },
};

function goRoute({ args, line }: Call, verb: string, receiver: Code, scope: FileContext): void {
  const isStandard = verb.startsWith("Handle");
  if (!isStandard && lastName(receiver) === "http") return;
  const router = scope.reference(receiver);
  const [head, ...tail] = scope.template(args[0]);
  const [, method, start] = (typeof head === "string" && /^(?:([A-Z]+)\s+)?(.*)$/s.exec(head)) || [];
  const path = [start ?? head ?? "", ...tail];
  const middleware: string[] = [];
  let handler = args.at(-1);
  while (handler?.kind === "call" && lastName(handler) !== "StripPrefix" && isWrapper(handler)) {
    if (lastName(handler) !== "HandlerFunc") middleware.push(labelOf(handler.callee));
    handler = handler.args.at(-1);
  }
  if (handler?.kind === "call" && lastName(handler) === "StripPrefix") {
    const child = scope.reference(handler.args[1]) ?? "";
    scope.facts.mounts.push({ parent: router, child, prefix: scope.template(handler.args[0]), line });
    return;
  }
  scope.facts.routes.push({
    framework: isStandard ? "net/http" : undefined,
    router,
    methods: [httpMethod(method ?? verb) ?? []].flat(),
    path,
    line,
    handler: scope.handler(handler?.kind === "call" ? handler.callee : handler, line),
    middleware,
    doubtful: !start?.startsWith("/") || (!isStandard && !scope.imports(/go-chi|gin-gonic|labstack|gofiber/)),
  });
}

/** `logged(list)` wraps a handler, where `listUsers(db)` makes one. */
function isWrapper(call: Call): boolean {
  const inner = call.args.at(-1);
  return (
    !!inner &&
    inner.kind !== "text" &&
    !/^(db|store|repo|cfg|config|logger|log|svc|service|ctx|s)$/i.test(lastName(inner) ?? "")
  );
}
