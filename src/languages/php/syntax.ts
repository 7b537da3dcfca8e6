import { escapeRegExp } from "../../base/regexp";
import type { QuerySyntax } from "../shared/queried/syntax";
import { Op, Term } from "../shared/terms/terms";
import queries from "./queries.scm";
import { resolution } from "./resolution";

export const syntax: QuerySyntax = {
  queries,
  documentedType(comment, role, name) {
    const tag = { variable: "var", parameter: "param", result: "return" }[role];
    const after = role === "parameter" ? String.raw`\s+&?(?:\.\.\.)?${escapeRegExp(name)}\b` : "";
    return new RegExp(String.raw`@${tag}\s+((?:[^\s<*]|<[^>]*>)+)${after}`, "d").exec(comment);
  },
  hasSeveralNamespaces: true,
  self: ["$this"],
  ownClass: ["self", "static"],
  base: ["parent"],
  imports(text) {
    if (!/^use\b/i.test(text))
      return [...text.matchAll(/["']([^"']*\.(?:php|inc))["']/g)].map(([, specifier]) => ({ specifier }));
    const [, prefix = "", items = ""] = /^use\s+(?:(?:function|const)\s+)?(?:([^{]*)\{)?([^};]*)/i.exec(text) ?? [];
    return [...items.matchAll(/([\w\\]+)(?:\s+as\s+(\w+))?/g)].map(([, name, alias]) => {
      const parts = (prefix.trim() + name).split("\\").filter(Boolean);
      return { specifier: parts.slice(0, -1).join("."), path: parts.slice(-1), as: alias ?? parts.at(-1) };
    });
  },
  qualifier: (path) =>
    path[0] === ""
      ? new Term(
          Op.Import,
          path
            .splice(0, path.length - 1)
            .slice(1)
            .join("."),
        )
      : undefined,
  isExported: (prefix) => !/\bprivate\b/.test(prefix),
  isTest: (prefix, { name }, isTestFile) => isTestFile && (name.startsWith("test") || prefix.includes("#[Test")),
  rules: resolution,
};
