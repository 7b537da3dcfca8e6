import { anywhere, httpMethod, type Template } from "../shared/bridges/facts";
import { decoratorOf, FileContext } from "../shared/bridges/file-context";
import type { Recognizer } from "../shared/bridges/rules";
import { childrenOf, lastName, type Call, type ClassCode, type Code, type Routine } from "../shared/program/model";

const framework = "ASP.NET";

const attributes = ({ decorators }: { decorators: Code[] }, name: RegExp): Call[] =>
  decorators.flatMap((it) => (it.kind === "call" && name.test(lastName(it) ?? "") ? it : []));

/** Controllers, by their attributes or by convention, and minimal APIs. */
export const aspNet: Recognizer = {
  routine(routine, scope) {
    const owner = scope.classes.at(-1);
    if (!owner?.methods.includes(routine)) return;
    const isController = owner.name.endsWith("Controller") || decoratorOf(owner, /^(Api)?Controller$/);
    if (isController && decoratorOf(routine, /^public$/) && !decoratorOf(routine, /^(NonAction|static|override)$/))
      action(owner, routine, scope);
  },
  call(call, scope) {
    const { callee, args, line } = call;
    if (callee.kind !== "member") return;
    const verb = /^Map(Get|Post|Put|Patch|Delete|Methods|)$/.exec(callee.name)?.[1];
    const router = scope.reference(callee.object);
    if (verb === undefined) {
      // `api.MapOrders()` is an extension method that declares routes on its first parameter.
      if (/^Map(?!Group$)/.test(callee.name))
        scope.facts.mounts.push({ parent: router, child: `${anywhere}${callee.name}.0`, prefix: [], line });
      return;
    }
    if (args.length < 2) return;
    const methods = (verb === "Methods" ? childrenOf(args[1]!).flatMap((it) => scope.texts(it)) : [verb]).flatMap(
      (it) => httpMethod(it) ?? [],
    );
    const path = scope.template(args[0]).map(withoutConstraints);
    scope.facts.routes.push({
      framework,
      router,
      methods,
      path,
      line,
      handler: scope.handler(args.at(-1), line),
      middleware: [],
    });
  },
};

function action(owner: ClassCode, routine: Routine, scope: FileContext): void {
  const verbs = attributes(routine, /^Http(Get|Post|Put|Patch|Delete|Head|Options)$/);
  const methodsOf = (calls: Call[]): string[] => calls.map((call) => httpMethod(lastName(call)!.slice("Http".length))!);
  const bare = verbs.filter(({ args }) => !args.length);
  const routes = attributes(routine, /^Route$/);
  const own: [methods: string[], template: Code | undefined][] = [
    ...verbs
      .filter((it) => !bare.includes(it))
      .map((it): [string[], Code | undefined] => [methodsOf([it]), it.args[0]]),
    ...routes.map((it): [string[], Code | undefined] => [methodsOf(bare), it.args[0]]),
  ];
  if (!routes.length && (bare.length || !verbs.length)) own.push([methodsOf(bare), undefined]);
  const prefixes = attributes(owner, /^Route(Prefix)?$/).map(({ args }) => scope.template(args[0]));
  const names: Record<string, string> = {
    controller: owner.name.replace(/Controller$/, ""),
    action: routine.name!.replace(/Async$/, ""),
  };
  const middleware = [owner, routine].flatMap((it) =>
    attributes(it, /^Authorize$|Filter$/).map((call) => lastName(call)!),
  );
  for (const [methods, code] of own) {
    const template = scope.template(code);
    const isRooted = typeof template[0] === "string" && /^~?\//.test(template[0]);
    for (const prefix of isRooted ? [[]] : prefixes.length ? prefixes : [code ? [] : ["[controller]/[action]"]]) {
      const path = [...prefix, "/", ...template].map(withoutConstraints).map((part) =>
        // Routes match in any letter case, and clients write them in lower case.
        typeof part === "string"
          ? part.replace(/^~/, "").replace(/\[(controller|action)\]/g, (_, name: string) => names[name]!.toLowerCase())
          : part,
      );
      scope.facts.routes.push({
        framework,
        methods,
        path,
        line: routine.line,
        handler: { line: routine.line, name: routine.name },
        middleware,
      });
    }
  }
}

/** `{id:int?}` as `{id?}`, and `{**rest}` as `{rest*}`. */
function withoutConstraints(part: Template[number]): Template[number] {
  if (typeof part !== "string") return part;
  return part.replace(/\{(\**)(\w+)([^{}]*)\}/g, (_, stars: string, name: string, rest: string) =>
    stars ? `*${name}` : `:${name}${/\?$|=/.test(rest) ? "?" : ""}`,
  );
}
