/** @module-tag integration */
import { realpathSync, symlinkSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runners } from "../../../src/services/testing/detect";
import { openCore } from "../../support/core";
import type { Files } from "../../support/folders";

interface Project {
  framework: string;
  files: Files;
  /** The file with one test that passes, one that is skipped, and `fails`, which finds 2 where it expects 3. */
  file: string;
  line: number;
  /** The name that picks the test that passes. */
  passing?: string;
}

const manifest = (content: object) => ({ "package.json": JSON.stringify(content) });
const jestStyle =
  'describe("sum", () => {\n  it("adds (1+1)", () => {});\n  it.skip("later", () => {});\n  it("fails", () => {\n    CHECK;\n  });\n});\n';
const script = (framework: string, file: string, head: string, check: string, content: object): Project => ({
  ...{ framework, file, line: 6, passing: "adds (1+1)" },
  files: { ...manifest(content), [file]: `${head}\n${jestStyle.replace("CHECK", check)}` },
});
const assertion = 'require("node:assert").strictEqual(1 + 1, 3)';
const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

const projects: Project[] = [
  script("vitest", "src/sum.test.js", "", "expect(1 + 1).toBe(3)", { scripts: { test: "vitest --globals" } }),
  script("jest", "src/sum.test.js", "", "expect(1 + 1).toBe(3)", { devDependencies: { jest: "*" } }),
  script("mocha", "spec/sum.js", "", assertion, { scripts: { test: "mocha -R dot --exit 'spec/*.js'" } }),
  script("node:test", "test/sum.test.js", 'const { describe, it } = require("node:test");', assertion, {}),
  {
    ...{ framework: "pytest", file: "tests/test_sum.py", line: 6 },
    files: {
      "pytest.ini": "",
      "tests/test_sum.py":
        "import pytest\ndef test_adds(): pass\n@pytest.mark.skip\ndef test_later(): pass\ndef test_fails():\n    assert 2 == 3\n",
    },
  },
  {
    ...{ framework: "go", file: "calc/sum_test.go", line: 6, passing: "TestSum/adds" },
    files: {
      "go.mod": "module example.com/shop\ngo 1.20\n",
      "calc/sum_test.go":
        'package calc\nimport "testing"\nfunc TestSum(t *testing.T) {\nt.Run("adds", func(t *testing.T) {})\nt.Run("later", func(t *testing.T) { t.Skip() })\nt.Run("fails", func(t *testing.T) { t.Errorf("got 2, want 3") })\n}\n',
    },
  },
  {
    ...{ framework: "cargo", file: "src/lib.rs", line: 4 },
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      ".gitignore": "target",
      "src/lib.rs":
        "#[test] fn adds() {}\n#[test] #[ignore] fn later() {}\n#[test] fn fails() {\n    assert_eq!(1 + 1, 3);\n}\n",
    },
  },
  {
    ...{ framework: "maven", file: "src/test/java/shop/SumTest.java", line: 6 },
    files: {
      ".mvn/jvm.config": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target><forkCount>0</forkCount></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
        <build><plugins>${plugin("compiler", "3.13.0")}${plugin("surefire", "3.2.5")}</plugins></build></project>`,
      "src/test/java/shop/SumTest.java":
        "package shop;\nimport org.junit.*;\npublic class SumTest {\n@Test public void adds() {}\n@Test @Ignore public void later() {}\n@Test public void fails() { Assert.assertEquals(3, 1 + 1); }\n}\n",
    },
  },
];

async function open(files: Files, settings?: Record<string, unknown>) {
  const app = await openCore({ files, settings, mode: "full" });
  symlinkSync(
    realpathSync(path.join(import.meta.dirname, "../../../node_modules")),
    path.join(app.root, "node_modules"),
    "junction",
  );
  return app;
}

test.each(projects)(
  "$framework is detected and read, and neither no tests nor a compile error is a pass",
  async (project) => {
    const { framework, files, file, line, passing = "adds" } = project;
    const { call, write } = await open(files);

    const all = await call("run_tests");
    expect(all.data, all.text).toMatchObject({ framework, success: false, passed: 1, failed: 1, skipped: 1, total: 3 });
    expect(all.data.failures).toMatchObject([
      { testName: expect.stringContaining("fails"), file, line, message: expect.stringMatching(/2[^]*3|3[^]*2/) },
    ]);
    if (framework !== "go") expect(all.data.failures[0]).toMatchObject({ expected: "3", actual: "2" });
    expect(all.text).toContain(`${file}:${line}`);

    const one = await call("run_tests", { testPath: file, testName: passing });
    expect(one.data, one.text).toMatchObject({ success: true, passed: 1, failed: 0 });

    const none = await call("run_tests", { testName: "nothing" });
    expect(none, none.text).toMatchObject({
      isError: true,
      data: { success: false, passed: 0 },
      text: expect.stringContaining("No tests ran"),
    });

    write({ [file]: `${String(files[file])}\nbroken syntax )\n` });
    const broken = await call("run_tests");
    expect(broken, broken.text).toMatchObject({ isError: true, data: { success: false, passed: 0 } });
    expect(broken.text).toContain(file);
  },
);

describe("detection", () => {
  test("takes the nearest project that fits testPath", async () => {
    const { call } = await open({
      ...manifest({ devDependencies: { vitest: "*" } }),
      "api/pytest.ini": "",
      "api/test_a.py": "def test_a(): pass\ndef test_b(): pass",
    });
    expect((await call("run_tests", { testPath: "api/test_a.py::test_b" })).data).toMatchObject({
      framework: "pytest",
      total: 1,
      success: true,
    });
  });

  test("falls back on npm test, and yields to the user's own command", async () => {
    const files = manifest({ scripts: { test: "echo fine" } });
    expect((await (await open(files)).call("run_tests")).data).toMatchObject({
      framework: "npm",
      success: true,
      parseWarning: expect.any(String),
    });
    const own = await open(files, { testCommand: "echo No tests found" });
    expect((await own.call("run_tests")).data).toMatchObject({ framework: "custom", success: false });
  });

  test("says what is missing", async () => {
    const { call, write } = await openCore({ mode: "full" });
    expect((await call("run_tests")).text).toContain("No test runner was found");
    expect((await call("run_tests", { testPath: "gone.test.ts" })).text).toContain("does not exist");
    write(manifest({ devDependencies: { jest: "*" } }));
    expect((await call("run_tests")).text).toContain("jest is not installed");
  });
});

test("no damaged report or output is read as a test that passed, or gives a failure without a name", async () => {
  const piece = fc.constantFrom(
    ...[
      "{",
      "}",
      "[",
      "]",
      '"',
      ":",
      ",",
      "\n",
      "null",
      '"testResults"',
      '"stats"',
      '{"Action":"fail","Test":"T"}\n',
      '{"Action":"fail","Package":"p"}\n',
    ],
    ...[
      "<testsuite>",
      "</testsuite>",
      '<testcase name="a"><failure/></testcase>',
      "<failure>",
      "failures:\n",
      "    a\n",
      "---- a stdout ----\n",
    ],
    ...[
      "panicked at a.rs:1:1:\n",
      "error: x\n --> a.rs:1:1",
      "[ERROR] A.java:[1,1] x",
      "a.go:1:1: x",
      "test result: ",
      "\0",
      "é",
    ],
  );
  let read = 0;
  const isSound = (pieces: string[]) => {
    for (const runner of runners) {
      let report;
      try {
        report = runner.read({
          folder: import.meta.dirname,
          output: pieces.join(""),
          report: pieces.join(""),
          startedAt: 0,
        });
      } catch (error) {
        // Text that is no report is refused by its parser, never by a slip of ours.
        expect(error).not.toBeInstanceOf(TypeError);
      }
      expect(report?.passed ?? 0).toBe(0);
      for (const failure of report?.failures ?? [])
        expect(failure).toMatchObject({ testName: expect.stringMatching(/./), message: expect.any(String) });
      read += report?.failures.length ?? 0;
    }
  };
  await fc.assert(fc.property(fc.array(piece, { maxLength: 12 }), isSound), { seed: 4, numRuns: 300 });
  expect(read).toBeGreaterThan(20);
});
