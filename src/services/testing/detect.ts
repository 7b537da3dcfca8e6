import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { ToolError } from "../../base/errors";
import { relativeInside } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import { scriptFiles, scriptVariables } from "./node-project";
import { hasAny, upFrom } from "./project-files";
import { frameworks, type Framework, type Invocation, type Runner } from "./runner";
import { cargo } from "./runners/cargo";
import { go } from "./runners/go";
import { jest } from "./runners/jest";
import { maven } from "./runners/maven";
import { mocha } from "./runners/mocha";
import { importsNodeTest, nodeTest } from "./runners/node-test";
import { npm } from "./runners/npm";
import { pytest } from "./runners/pytest";
import { vitest } from "./runners/vitest";
import { parseTestId } from "./test-id";

/** In the order of detection. */
export const runners: readonly Runner[] = [vitest, jest, mocha, pytest, go, cargo, nodeTest, maven, npm];

export interface TestRequest {
  testPath?: string;
  testName?: string;
  framework?: Framework;
  args?: string[];
}

export interface TestPlan extends Invocation {
  framework: Framework;
  runner: Runner;
  cwd: string;
}

/** Finds the nearest project at or above `testPath`, and how to run or debug its tests. It runs nothing. */
export async function planTests(workspace: Workspace, request: TestRequest, env: NodeJS.ProcessEnv): Promise<TestPlan> {
  const { path: given = ".", name: named } = parseTestId(
    request.testPath || ".",
    (file) => !file.includes("\0") && existsSync(workspace.absolute(file)),
  );
  const place = workspace.resolve(given, "read");
  const stats = statSync(place.absolute, { throwIfNoEntry: false });
  if (!stats)
    throw new ToolError(`${given} does not exist.`, {
      advice: { model: "Give a test file or folder, or leave testPath out." },
    });
  const isFile = stats.isFile();
  const folders = upFrom(isFile ? path.dirname(place.absolute) : place.absolute).filter(
    (folder) => relativeInside(place.root.path, folder) !== undefined,
  );

  const candidates = request.framework
    ? runners.filter(({ framework }) => framework === request.framework)
    : runnersFor(isFile ? place.absolute : undefined);
  const found = folders
    .flatMap((folder) => candidates.map((runner) => ({ runner, folder })))
    .find(({ runner, folder }) => {
      // A folder of test files is not yet the project that they belong to.
      const isProject = runner !== nodeTest || folder === place.root.path || hasAny(folder, "package.json");
      return isProject && runner.recognises(folder);
    });
  const runner = found?.runner ?? (candidates.length === 1 ? candidates[0] : undefined);
  if (!runner) {
    throw new ToolError(`No test runner was found for ${place.display === "." ? "this folder" : place.display}.`, {
      advice: {
        model: `Give testPath inside the project or framework (${frameworks.join(", ")}), or use run_terminal_command.`,
        user: "Set codebuddy.testCommand to name one.",
      },
    });
  }

  const upTo = (folder: string): string[] => folders.slice(folders.indexOf(folder));
  const folder =
    (found && runner.projectAmong?.(upTo(found.folder))) ??
    found?.folder ??
    folders.find((each) => hasAny(each, "package.json") && runner.files.test("a.js")) ??
    place.root.path;
  const relative = relativeInside(folder, place.absolute)?.replace(/^(?=[-@])/, "./") || undefined;
  const name = request.testName || named;
  const variables = runner.files === scriptFiles && runner !== npm ? scriptVariables(folder, env) : {};
  const invocation = await runner.invocation({
    folder,
    enclosing: upTo(folder),
    path: relative,
    isFile,
    name,
    args: request.args ?? [],
    env: { ...env, ...variables },
  });
  return { ...invocation, env: { ...variables, ...invocation.env }, framework: runner.framework, runner, cwd: folder };
}

function runnersFor(file: string | undefined): readonly Runner[] {
  if (file && nodeTest.files.test(file) && importsNodeTest(file)) return [nodeTest];
  const fitting = runners.filter(({ files }) => file && files.test(file));
  return fitting.length ? fitting : runners;
}
