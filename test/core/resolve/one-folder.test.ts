import { globSync, readFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { languages } from "../../../src/languages/registry";

const source = path.join(import.meta.dirname, "..", "..", "..", "src");
const shared = globSync(
  [
    "languages/{*,shared/**/*}.ts",
    "index/{graph,analysis,insight,process}/**/*.ts",
    "tools/{graph,analysis,index}/*.ts",
  ],
  { cwd: source },
).filter((file) => path.basename(file) !== "registry.ts");

/** The strings, patterns and import paths of a file. Comments may give examples. */
function literalsOf(file: string) {
  const found: string[] = [];
  const visit = (node: ts.Node) => {
    if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node) || ts.isRegularExpressionLiteral(node))
      found.push(node.text);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, readFileSync(path.join(source, file), "utf8"), ts.ScriptTarget.Latest));
  return found;
}

// These are also the names of an output format, a kind of weakness, a column and a program.
const ids = languages.map(({ id }) => id).filter((id) => !["markdown", "html", "c", "bash"].includes(id));
const extensions = languages.flatMap((it) => it.extensions.map((extension) => extension.slice(1)));
const naming = new RegExp(
  String.raw`(^|[/'(|])(${ids.join("|")})($|[/')|])|(^|[\w*]\\?|\\)\.\(?(${extensions.filter((it) => it.length > 1).join("|")})($|[$|)?])`,
);

test.each(["python", "../go/syntax", ".rs", String.raw`/\.(py|sh)$/`, "language IN ('tsx')"])(
  "%s names a language",
  (text) => {
    expect(text).toMatch(naming);
  },
);

test("shared code names no language and no language's extension", () => {
  expect(shared.length).toBeGreaterThan(100);
  const found = shared.flatMap((file) =>
    literalsOf(file).flatMap((text) => (naming.test(text) ? `${file}: ${text}` : [])),
  );
  expect(found).toEqual([]);
});

test("an extension belongs to one language", () => {
  expect(extensions).toEqual([...new Set(extensions)]);
});
