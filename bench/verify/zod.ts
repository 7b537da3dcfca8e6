import { spawnSync } from "node:child_process";
import { cpSync, existsSync, globSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";
import { sha256 } from "../../src/base/hash";
import { makeFolder, writeFiles } from "../../test/support/folders";
import { output, posix } from "../analysis/peers";
import { benchFolder } from "../support/benchmark";
import type { Mutant, Subject } from "./subject";

const version = "4.6.7";
const archiveHash = "84efd155bed93270286e793fc951be270b536cbd5b0eeb111f0fa3967201d698";
const modules = path.join(import.meta.dirname, "..", "..", "node_modules");

const pairs = [
  ["===", "!=="],
  ["==", "!="],
  ["<", ">="],
  [">", "<="],
  ["&&", "||"],
  ["+", "-"],
] as const;
const opposites = new Map<string, string>(pairs.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]));

function mutationOf(node: ts.Node): [ts.Node, string] | undefined {
  if (ts.isIfStatement(node)) return [node.expression, `!(${node.expression.getText()})`];
  if (ts.isConditionalExpression(node)) return [node.condition, `!(${node.condition.getText()})`];
  if (ts.isBinaryExpression(node) && opposites.has(node.operatorToken.getText()))
    return [node.operatorToken, opposites.get(node.operatorToken.getText())!];
  if (node.kind === ts.SyntaxKind.TrueKeyword) return [node, "false"];
  if (node.kind === ts.SyntaxKind.FalseKeyword) return [node, "true"];
  if (ts.isNumericLiteral(node)) return [node, String(Number(node.text) + 1)];
  if (ts.isReturnStatement(node) && node.expression) return [node, "return undefined as never;"];
  if (ts.isExpressionStatement(node) && ts.isCallExpression(node.expression) && !node.getText().startsWith("super"))
    return [node, "void 0;"];
  return undefined;
}

/** Declared functions with a body. A callback counts as part of the function around it. */
function functionsIn(root: string) {
  const files = globSync("src/v3/{*,helpers/*,locales/*}.ts", { cwd: root }).map(posix).sort();
  return files.flatMap((file) => {
    const source = ts.createSourceFile(file, readFileSync(path.join(root, file), "utf8"), ts.ScriptTarget.Latest, true);
    const found: { path: string; line: number; body: ts.Block; sites: Mutant[] }[] = [];
    const visit = (node: ts.Node, owner?: (typeof found)[number]) => {
      const body = ts.isFunctionLike(node) && "body" in node ? node.body : undefined;
      const isCallback = ts.isArrowFunction(node) && !ts.isVariableDeclaration(node.parent);
      if (body && ts.isBlock(body) && !isCallback) {
        const line = source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
        found.push({ path: file, line, body, sites: [] });
        return visit(body, found.at(-1));
      }
      const [place, text] = (owner && mutationOf(node)) ?? [];
      if (place)
        owner!.sites.push({ path: file, start: place.getStart(), end: place.end, text: text!, function: owner!.line });
      if (!ts.isTypeNode(node)) node.forEachChild((child) => void visit(child, owner));
    };
    visit(source);
    return found;
  });
}

function runVitest(root: string, args: string[], timeout: number) {
  const file = path.join(root, "truth.json");
  rmSync(file, { force: true });
  const command = [path.join(modules, "vitest", "vitest.mjs"), "run", "--pool=threads", "--maxWorkers=1", "--no-cache"];
  spawnSync(process.execPath, [...command, "--reporter=json", `--outputFile=${file}`, ...args], {
    cwd: root,
    stdio: "ignore",
    timeout,
    killSignal: "SIGKILL",
  });
  type Case = { ancestorTitles: string[]; title: string; status: string; meta: { ran?: string[] } };
  const files: { name: string; assertionResults: Case[] }[] = existsSync(file)
    ? JSON.parse(readFileSync(file, "utf8")).testResults
    : [];
  const nameOf = (file: string, { ancestorTitles, title }: Case) =>
    `${posix(path.relative(root, file))}::${[...ancestorTitles, title].join(" ")}`;
  const cases = files.flatMap(({ name, assertionResults }) =>
    assertionResults.map((it) => ({ ...it, test: nameOf(name, it) })),
  );
  return [...Map.groupBy(cases, ({ test }) => test)];
}

const counter = `import { afterEach, beforeEach } from "vitest";
let onLoad;
globalThis.ran = new Set();
beforeEach(() => { onLoad ??= [...ran]; ran.clear(); });
afterEach(({ task }) => { task.meta.ran = [...onLoad, ...ran]; });
`;

export const zodSubject: Subject = {
  name: `zod ${version} v3`,
  copy() {
    const folder = benchFolder("verify");
    if (!existsSync(path.join(folder, "package"))) {
      const archive = output("npm", ["pack", `zod@${version}`, "--silent"], folder).trim();
      if (sha256(readFileSync(path.join(folder, archive))) !== archiveHash)
        throw new Error(`${archive} has another hash than the pinned one.`);
      output("tar", ["xzf", archive], folder);
    }
    const root = makeFolder();
    const isKept = (file: string) => !/benchmarks$|language-server/.test(file);
    cpSync(path.join(folder, "package/src/v3"), path.join(root, "src/v3"), { recursive: true, filter: isKept });
    symlinkSync(modules, path.join(root, "node_modules"), "junction");
    writeFiles(root, {
      ".gitignore": "node_modules\n",
      "package.json": JSON.stringify({ type: "module", scripts: { test: "vitest run" } }),
      "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { "zod/v3": ["./src/v3/index.ts"] } } }),
      "vitest.config.js": `export default { resolve: { alias: { "zod/v3": import.meta.dirname + "/src/v3/index.ts" } } };`,
    });
    return root;
  },
  sites: (root) => functionsIn(root).flatMap(({ sites }) => sites),
  runAll(root) {
    // Sharing modules between files makes a run several times faster, and this suite passes either way.
    const tests = runVitest(root, ["--no-isolate"], 240_000);
    if (!tests.length) return null;
    return Object.fromEntries(tests.map(([test, cases]) => [test, cases.some(({ status }) => status === "failed")]));
  },
  testsByFunction(root) {
    const originals = new Map<string, string>();
    for (const { path: file, line, body } of functionsIn(root).sort((a, b) => b.body.pos - a.body.pos)) {
      const text = readFileSync(path.join(root, file), "utf8");
      if (!originals.has(file)) originals.set(file, text);
      const at = body.getStart() + 1;
      writeFileSync(path.join(root, file), `${text.slice(0, at)}ran.add("${file}:${line}");${text.slice(at)}`);
    }
    const config = `import base from "./vitest.config.js"; export default { ...base, test: { setupFiles: "./counter.js" } };`;
    writeFiles(root, { "counter.js": counter, "counting.config.js": config });
    const tests = runVitest(root, ["--config=counting.config.js"], 600_000);
    writeFiles(root, Object.fromEntries(originals));
    const hits = tests.flatMap(([, cases]) => [...new Set(cases.flatMap(({ meta }) => meta.ran ?? []))]);
    return Object.fromEntries([...Map.groupBy(hits, (hit) => hit)].map(([hit, { length }]) => [hit, length]));
  },
};
