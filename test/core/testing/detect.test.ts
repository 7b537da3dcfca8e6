import { chmodSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { planTests } from "../../../src/services/testing/detect";
import { Workspace } from "../../../src/workspace/workspace";
import { tempFolder } from "../../support/folders";

const python = process.platform === "win32" ? ".venv/Scripts/python.exe" : ".venv/bin/python";

async function plan(testPath: string, others: string[]) {
  const root = tempFolder(Object.fromEntries([testPath, ...others].map((file) => [file, ""])));
  if (others.includes(python)) chmodSync(path.join(root, python), 0o755);
  const workspace = new Workspace([{ name: "project", path: root }], tempFolder());
  const { cwd, argv } = await planTests(workspace, { testPath }, {});
  return { folder: workspace.locate(cwd)!.relative, program: argv[0], root: workspace.root };
}

test.each([
  ["tests/unit/test_a.py", ["pyproject.toml"], ""],
  ["tests/unit/test_a.py", [], ""],
  ["tests/unit/test_a.py", ["pyproject.toml", "tests/requirements.txt"], ""],
  ["api/checks/test_a.py", ["api/requirements.txt"], "api"],
  ["api/tests/unit/test_a.py", [], "api"],
  ["tests/plugin/test_a.py", ["pyproject.toml", "tests/plugin/pytest.ini"], "tests/plugin"],
  ["scripts/test_a.py", ["go.mod"], "scripts"],
])("%s beside %j runs in %j", async (testPath, others, folder) => {
  expect(await plan(testPath, others)).toMatchObject({ folder });
});

test("a package of a monorepo uses the virtual environment at its top", async () => {
  const { folder, program, root } = await plan("api/tests/test_a.py", [python, "api/pyproject.toml"]);
  expect([folder, program]).toEqual(["api", path.join(root, python)]);
});

test("a project with no configuration is known by the tests in its subfolders", async () => {
  const root = tempFolder({ "app.py": "", "tests/unit/test_a.py": "" });
  const workspace = new Workspace([{ name: "project", path: root }], tempFolder());
  expect(await planTests(workspace, {}, {})).toMatchObject({ framework: "pytest", cwd: workspace.root });
});
