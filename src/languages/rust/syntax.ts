import type { Imported, QuerySyntax } from "../shared/queried/syntax";
import { Op, Term } from "../shared/terms/terms";
import { conditionalsIn } from "./conditions";
import { markDeclaredTypes } from "./declared-types";
import { withMacrosOpened } from "./macros";
import queries from "./queries.scm";
import { resolution } from "./resolution";

export const syntax: QuerySyntax = {
  queries,
  prepare: withMacrosOpened,
  conditionals: conditionalsIn,
  addMarks: markDeclaredTypes,
  operatorMethod: (operator) => ({ "+": "add", "-": "sub", "*": "mul", "/": "div" })[operator],
  types: {
    transparent:
      /^(Box|Rc|Arc|Cow|Pin|Ref|RefMut|MutexGuard|RwLock(Read|Write)Guard|ManuallyDrop|Lazy(Lock|Cell)?|Future|SmallVec)$/,
  },
  self: ["self"],
  ownClass: ["Self"],
  imports(text, modules) {
    const declared = /\bmod\s+(\w+)\s*;/.exec(text)?.[1];
    const file = /^#\[path\s*=\s*"(.*?)"/.exec(text)?.[1];
    if (declared)
      return [{ specifier: file ? `path ${file}` : `mod ${[...modules, declared].join("/")}`, as: declared }];
    const tokens = text
      .replace(/\/\/.*/g, "")
      .replace(/^[^]*?\buse\b/, "")
      .match(/\w+|[{},*]/g);
    return useTree(tokens ?? [], []).map((imported) => ({ ...imported, isPrivate: text.startsWith("use") }));
  },
  qualifier(path, modules) {
    if (path[0] === "crate") return new Term(Op.Import, path.shift());
    if (path[0] === "self" && path.length > 1) path.shift();
    else if (path[0] !== "super") return undefined;
    let depth = modules.length;
    for (; path[0] === "super" && depth; depth--) path.shift();
    return modules[depth - 1] ?? new Term(Op.Import, path[0] === "super" ? path.shift() : "self");
  },
  isExported: (prefix) => /\bpub\b/.test(prefix),
  isTest: (prefix) => /#\[(\w+::)?(test|rstest|bench)\b/.test(prefix),

  rules: resolution,
};

/** Takes one tree of a `use` declaration off the front of its tokens. */
function useTree(tokens: string[], prefix: string[]): Imported[] {
  const path = [...prefix];
  while (tokens[0] && /^\w/.test(tokens[0]) && tokens[0] !== "as") path.push(tokens.shift()!);
  if (tokens[0] === "*") return [{ path, as: tokens.shift()! }];
  if (tokens[0] === "{") {
    const items: Imported[] = [];
    while (tokens.length && tokens.shift() !== "}") if (tokens.at(0) !== "}") items.push(...useTree(tokens, path));
    return items;
  }
  if (path.at(-1) === "self") path.pop();
  const as = tokens[0] === "as" ? tokens.splice(0, 2)[1] : path.at(-1);
  return path.length > 1 || as !== path[0] ? [{ path, as }] : [];
}
