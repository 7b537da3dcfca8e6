/** @module-tag integration */
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../../support/core";
import { git, tempFolder } from "../../support/folders";
import { mochaShop, nodeShop, openShop, pythonShop } from "./projects";

const verdicts = ({ functions }: any) => Object.fromEntries(functions.map((it: any) => [it.symbol, it.verdict]));

test("the command checks a branch, prints one object, and exits with 1 only if something broke", async () => {
  const { root, home, replace } = await openShop(nodeShop);
  git(root, "checkout", "-qb", "work");
  replace("a + b", "a * b");
  git(root, "commit", "-qam", "Multiply");
  const verify = (...args: string[]) => runCli(["verify", ...args], { root, home });

  const { stdout, code } = await verify("--base", "main", "--json");
  expect([code, JSON.parse(stdout).functions]).toMatchObject([
    1,
    [{ symbol: "total", path: "src/shop.mjs", verdict: "broke", tests: [nodeShop.test("total")] }],
  ]);
  expect(await verify()).toMatchObject({ code: 0, stdout: expect.stringContaining("Nothing to check") });
  expect(await verify("--base", "nowhere")).toMatchObject({ code: 2, stderr: expect.stringContaining("no branch") });
});

test("once measured, only the tests that run the change are run, and red or flaky ones are not its fault", async () => {
  const marker = path.join(tempFolder(), "tried");
  const flaky = `import os, shop
def test_flaky():
    is_first = shop.total(0, 0) is not None and "b + a" in open(shop.__file__).read() and not os.path.exists(${JSON.stringify(marker)})
    if is_first: open(${JSON.stringify(marker)}, "w").close()
    assert not is_first
def test_red(): assert shop.total(1, 1) == 3
`;
  const { call, replace } = await openShop(pythonShop, { files: { "tests/test_more.py": flaky } });
  expect((await call("verify", { all: true })).data).toMatchObject({ verdict: "passed", testsRun: 5 });
  replace("a + b", "b + a");
  expect((await call("verify")).data).toMatchObject({
    ...{ verdict: "passed", broke: [], testsRun: 3, testsTotal: 5 },
    functions: [{ symbol: "total", verdict: "passed", tests: [pythonShop.test("total")] }],
    flaky: [{ test: "tests/test_more.py::test_flaky" }],
    alreadyFailing: [{ test: "tests/test_more.py::test_red" }],
  });
});

test("a recorded test is still followed: by line in a change, into new callees, and after an undo", async () => {
  const child = `import subprocess, sys\ndef test_child(): subprocess.run([sys.executable, "-c", ""])\n`;
  const { call, replace, core } = await openShop(pythonShop, { files: { "tests/test_child.py": child } });
  const doubtful = async () => {
    const { result } = await core.index.call("selectTests", { changes: [] }, { signal: new AbortController().signal });
    return result.unmeasuredFiles;
  };
  await call("verify", { all: true });
  const [plain, indirect] = ["return a + b", `if a > 99:\n        a = 0\n    return a + b * globals()["spa" + "re"]()`];
  replace(plain, indirect);
  expect((await call("verify")).data).toMatchObject({
    testsRun: 1,
    functions: [{ symbol: "total", verdict: "passed", unreachedLines: [3] }],
  });
  replace(indirect, plain);
  expect(await doubtful()).toEqual(["tests/test_child.py"]);

  replace(plain, indirect);
  git(core.workspace.root, "commit", "-qam", "Call spare by its name");
  replace("return 1\n", "return 2\n");
  expect((await call("verify")).data).toMatchObject({ broke: [{ test: pythonShop.test("total") }] });
});

test("code that makes a test's parameters selects that test, also after a run that left the test out", async () => {
  const cases = `import shop
def pytest_generate_tests(metafunc):
    if "spare" in metafunc.fixturenames: metafunc.parametrize("spare", [shop.spare()], ids=["only"])
def test_sum(): assert shop.total(1, 1) == 2
class TestSpare:
    def test_spare(self, spare): assert spare == 1
`;
  const { call, replace } = await openShop(pythonShop, { files: { "tests/test_cases.py": cases } });
  await call("verify", { all: true });
  replace("a + b", "b + a");
  expect((await call("verify")).data).toMatchObject({ verdict: "passed", testsRun: 2 });
  replace("b + a", "a + b");
  replace("return 1", "return 2");
  expect((await call("verify")).data).toMatchObject({
    testsRun: 1,
    functions: [{ symbol: "spare", verdict: "broke", tests: ["tests/test_cases.py::TestSpare::test_spare[only]"] }],
  });
});

test("the base is the base, also where an editable install leads to the working tree", async () => {
  const root = tempFolder();
  const env = { PYTHONPATH: path.join(root, "src") };
  const { call, replace } = await openShop(pythonShop, { root, env, mode: "auto", files: { "pytest.ini": "" } });
  replace("def spare():", "def spare(:");
  const { data, text } = await call("verify");
  expect(data.broke, text).toMatchObject([
    { test: pythonShop.testFile, message: expect.stringMatching(/SyntaxError/) },
  ]);
  expect(existsSync(path.join(root, ".pytest_cache"))).toBe(false);
});

test("a base that loads the working tree's code all the same is not compared", async () => {
  const root = tempFolder();
  const source = JSON.stringify(path.join(root, pythonShop.source));
  const files = {
    [pythonShop.testFile]: `import runpy\ndef test_it(): assert runpy.run_path(${source})["spare"]() == 1\n`,
  };
  const { call, replace } = await openShop(pythonShop, { root, files });
  replace("return 1\n", "return 2\n");
  expect((await call("verify", { all: true })).data).toMatchObject({
    verdict: "not checked",
    notChecked: [expect.stringContaining("loaded src/shop.py from the working tree")],
  });
});

test("the base is the base, also for a package that node_modules links to", async () => {
  const root = tempFolder();
  mkdirSync(path.join(root, "test/node_modules"), { recursive: true });
  symlinkSync(path.join(root, "src"), path.join(root, "test/node_modules/shop"), "junction");
  const linked = String(nodeShop.files[nodeShop.testFile]).replace("../src/shop.mjs", "shop/shop.mjs");
  const { call, replace } = await openShop(nodeShop, { root, files: { [nodeShop.testFile]: linked } });
  replace("a + b", "a - b");
  expect(verdicts((await call("verify")).data)).toEqual({ total: "broke" });
});

test("a new test that fails without the change proves it, and a changed constant counts for its readers", async () => {
  const source = `LIMIT = 3\n${pythonShop.files[pythonShop.source]}def limit(): return LIMIT\n`;
  const files = {
    [pythonShop.source]: source,
    "tests/test_limit.py": "import shop\ndef test_it(): assert shop.limit() == 3\n",
  };
  const { call, replace, write } = await openShop(pythonShop, { files });
  replace("return 1", "return 2");
  replace("LIMIT = 3", "LIMIT = 4");
  write({ "tests/test_spare.py": "import shop\ndef test_spare(): assert shop.spare() == 2\n" });
  const { data } = await call("verify");
  expect(verdicts(data)).toEqual({ LIMIT: "broke", spare: "fixed" });
  expect(data.newTests).toEqual([{ test: "tests/test_spare.py::test_spare", passesWithoutChange: false }]);
});

test.each([
  { why: /No test runner/, shop: { ...nodeShop, files: { "src/shop.mjs": nodeShop.files["src/shop.mjs"]! } } },
  { why: /mocha gives no coverage/, shop: mochaShop },
  { why: /did not finish/, shop: nodeShop, to: "(() => { for (;;); })()", settings: { testTimeout: 1500 } },
  { why: /The base does not build/, shop: nodeShop, from: "a + + )" },
])("not checked, and never a pass: $why", async ({ why, shop, from = "a + b", to = "b + a", settings }) => {
  const files = { [shop.source]: String(shop.files[shop.source]).replace("a + b", from) };
  const { call, replace } = await openShop(shop, { files, settings });
  replace(from, to);
  const { data, isError } = await call("verify");
  expect([data.verdict, verdicts(data).total, isError]).toEqual(["not checked", "not checked", true]);
  expect(data.notChecked.join()).toMatch(why);
});

test("a function is not changed by one that is added beside it", async () => {
  const { call, replace } = await openShop(nodeShop);
  replace("return 41;\n}\n", "return 41;\n}\n\nfunction taxed(n) {\n  return n;\n}\n");
  expect(verdicts((await call("verify")).data)).toEqual({ taxed: "unreached" });
});

test("a test that cannot run in the copy of the base does not excuse a breakage", async () => {
  const needsGit =
    'import os, shop\ndef test_total():\n    assert os.path.exists(".git")\n    assert shop.total(2, 3) == 5\n';
  const { call, replace } = await openShop(pythonShop, { files: { [pythonShop.testFile]: needsGit } });
  await call("verify", { all: true });
  replace("a + b", "a - b");
  expect((await call("verify")).data).toMatchObject({ verdict: "not checked", alreadyFailing: [] });
});

test("--all measures the packages of a monorepo, whose own script gives no coverage", async () => {
  const inPackage = Object.entries(nodeShop.files).map(([file, text]) => [`shop/${file}`, text]);
  const files = {
    ...Object.fromEntries(inPackage),
    "package.json": JSON.stringify({ scripts: { test: "echo done" } }),
  };
  const { call } = await openShop({ ...nodeShop, files });
  await call("verify", { all: true });
  const { data } = await call("analyze_code", { mode: "test_impact", target: "shop/src/shop.mjs:label" });
  expect(data.items).toMatchObject([{ name: "shop label", basis: "ran" }]);
});

test("a runner without coverage still shows what broke", async () => {
  const { call, replace } = await openShop(mochaShop);
  replace("a + b", "a - b");
  const { data } = await call("verify");
  expect([verdicts(data), data.broke.length, data.alreadyFailing.length]).toEqual([{ total: "broke" }, 1, 1]);
});

test("new errors of the language server are listed, and old ones are not", async () => {
  const files = { "tsconfig.json": "{}", "a.ts": 'export const old: number = "";\nexport const fresh = 1;\n' };
  const { call, replace } = await openShop(nodeShop, {
    files,
    settings: { "language.editCheckTimeout": 60_000 },
    trustWorkspace: true,
  });
  replace("fresh = 1", "fresh: string = 1", "a.ts");
  const { data, text } = await call("verify");
  expect(data.diagnostics, text).toMatchObject([{ path: "a.ts", line: 2 }]);
});
