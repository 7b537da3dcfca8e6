import { globSync } from "node:fs";
import path from "node:path";
import { escapeRegExp } from "../../../base/regexp";
import { environmentPython, findProgram } from "../../../workspace/programs";
import { readJunit, type FailedCase } from "../junit";
import { hasAny, textOf } from "../project-files";
import type { Failure, Runner } from "../runner";

function describe({ name, classname, file, line, message, trace }: FailedCase, folder: string): Failure {
  const frames = [...trace.matchAll(/^(?:E\s+File ")?(\S.{0,500}?\.py)(?::|", line )(\d+)/gm)];
  const frame = frames.findLast(([, place = ""]) => !/site-packages|[\\/]lib[\\/]python/i.test(place));
  const place = frame?.[1] ?? file;
  const explanation = trace
    .match(/^E .*$/gm)
    ?.map((text) => text.replace(/^E {1,7}/, ""))
    .join("\n");
  const compared = /^(?:AssertionError: )?assert (.+?) == (.+)$/m.exec(message.slice(0, 2000));
  const owner = /(?:^|\.)([A-Z]\w*)$/.exec(classname)?.[1];
  return {
    testName: owner ? `${owner}::${name}` : name,
    file: place && path.resolve(folder, place),
    // The report counts a test's own line from 0.
    line: frame ? Number(frame[2]) : line ? Number(line) + 1 : undefined,
    message: explanation ?? message,
    actual: compared?.[1],
    expected: compared?.[2],
  };
}

const testFolder = /^tests?$/;
const configuration = ["pytest.ini", "pyproject.toml", "setup.py"];
const projectFiles = [...configuration, "setup.cfg", "tox.ini", "requirements.txt", ".venv", "venv"];

/** `folders` lead from it up to the workspace's folder. One with a configuration of its own is a project wherever it is. */
function isInTests(folder: string, folders: string[]): boolean {
  const names = folders.slice(folders.indexOf(folder), -1).map((each) => path.basename(each));
  return !hasAny(folder, ...configuration) && names.some((name) => testFolder.test(name));
}

function hasLooseTests(folder: string): boolean {
  // Among a JavaScript project's tests, a deeper Python file is a fixture.
  const deeper = hasAny(folder, "package.json") ? [] : ["{test,tests}/{*,*/*}/test_*.py"];
  return globSync(["{test_*,*_test,conftest}.py", "{test,tests}/test_*.py", ...deeper], { cwd: folder }).length > 0;
}

export const pytest: Runner = {
  framework: "pytest",
  files: /\.py$/,
  recognises: (folder) =>
    hasAny(folder, ...configuration) ||
    /pytest/.test(textOf(folder, "setup.cfg") + textOf(folder, "tox.ini")) ||
    // Loose test files count only where no other kind of project claims the folder.
    (!hasAny(folder, "go.mod", "Cargo.toml", "pom.xml", "__init__.py") &&
      !testFolder.test(path.basename(folder)) &&
      hasLooseTests(folder)),
  // A folder such as tests/unit has loose test files too.
  projectAmong: (folders) =>
    folders.find((folder) => hasAny(folder, ...projectFiles) && !isInTests(folder, folders)) ??
    folders.find((folder) => !isInTests(folder, folders)),
  invocation({ folder, enclosing, path: chosen, isFile, name, args, env }) {
    const own = environmentPython(enclosing, env);
    const python = own ?? (process.platform !== "win32" && findProgram("python3", env) ? "python3" : "python");
    const installed = findProgram("pytest", env);
    // As with pipx: pytest is installed, and not for the Python on PATH.
    const apart = !own && installed && path.dirname(installed) !== path.dirname(findProgram(python, env) ?? "");
    // `-k` cannot take every character of a parameter's id.
    const isId =
      isFile &&
      name &&
      /\[.*\]$/.test(name) &&
      (name.includes("::") ||
        new RegExp(`^(async )?def ${escapeRegExp(name.split("[")[0] ?? "")}\\(`, "m").test(
          textOf(folder, chosen ?? ""),
        ));
    const selected = [
      ...(chosen ? [isId ? `${chosen}::${name}` : chosen] : []),
      ...(name && !isId ? ["-k", name.replaceAll("::", " and ")] : []),
      ...args,
    ];
    return {
      argv: [...(apart ? ["pytest"] : [python, "-m", "pytest"]), ...selected],
      // Python takes a file that was edited within a second, to the same length, for unchanged.
      env: { PYTHONDONTWRITEBYTECODE: "1" },
      debug: { runtime: "python", python, module: "pytest", args: selected },
    };
  },
  withReport: (argv, file) => [...argv, `--junitxml=${file}`, "-o", "junit_family=xunit1"],
  read: ({ report, folder }) => (report ? readJunit([report], (failed) => describe(failed, folder)) : undefined),
};
