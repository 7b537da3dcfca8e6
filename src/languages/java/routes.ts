import { httpMethod, type Template } from "../shared/bridges/facts";
import { decoratorOf, FileContext } from "../shared/bridges/file-context";
import type { Recognizer } from "../shared/bridges/rules";
import { itemsOf, lastName, optionOf, type Call } from "../shared/program/model";

function mappedPaths(mapping: Call | undefined, scope: FileContext): Template[] {
  const paths = itemsOf(mapping && (mapping.args[0] ?? optionOf(mapping, "value", "path")));
  return paths.length ? paths.map((path) => scope.template(path)) : [[]];
}

export const spring: Recognizer = {
  class({ name, line, bases }, scope) {
    const isFilter = /^(Filter|OncePerRequestFilter|GenericFilterBean|HandlerInterceptor|WebFilter)$/;
    if (scope.imports(/springframework|servlet/) && bases.some((base) => isFilter.test(lastName(base) ?? "")))
      scope.facts.middleware.push({ name, framework: "Spring", line });
  },
  routine(routine, scope) {
    const mapping = decoratorOf(routine, /^(Get|Post|Put|Patch|Delete|Request)(Mapping|Exchange)$/);
    if (!mapping) return;
    const owner = scope.classes.at(-1);
    const verbs = [lastName(mapping)?.replace(/Mapping|Exchange/, ""), ...scope.texts(optionOf(mapping, "method"))];
    const methods = verbs.flatMap((name) => httpMethod(name) ?? []);
    const feign = decoratorOf(owner, /^FeignClient$/);
    const base = scope.template(feign && optionOf(feign, "path"));
    for (const prefix of mappedPaths(decoratorOf(owner, /^(RequestMapping|HttpExchange)$/), scope))
      for (const own of mappedPaths(mapping, scope)) {
        const path = ["/", ...base, ...prefix, "/", ...own];
        const handler = { line: routine.line, name: routine.name };
        if (feign || lastName(mapping)?.endsWith("Exchange"))
          scope.facts.requests.push({
            callee: "",
            known: true,
            method: methods[0],
            url: path,
            args: [],
            line: routine.line,
          });
        else
          scope.facts.routes.push({ framework: "Spring", methods, path, line: mapping.line, handler, middleware: [] });
      }
  },
};
