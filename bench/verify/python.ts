import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { makeFolder } from "../../test/support/folders";
import { output, python, sourceDistribution, versions } from "../analysis/peers";
import type { Covered } from "../analysis/test-impact";
import type { Subject } from "./subject";

const here = (file: string) => path.join(import.meta.dirname, file);

/** The copy's own code comes before the installed package. */
export const pythonEnvironment = (root: string) => ({ PYTHONPATH: path.join(root, "src") });

export function pythonSubject(name: "flask" | "jinja2"): Subject {
  const run = (root: string, args: string[], cpuSeconds: number) => {
    const file = path.join(root, "truth.json");
    rmSync(file, { force: true });
    spawnSync(python(), ["-m", "pytest", "-q", "--tb=no", "-p", "truth_plugin", ...args], {
      cwd: root,
      stdio: "ignore",
      timeout: cpuSeconds * 20_000,
      killSignal: "SIGKILL",
      env: {
        ...process.env,
        PYTHONPATH: [path.join(root, "src"), root].join(path.delimiter),
        TRUTH_FILE: file,
        TRUTH_CPU_SECONDS: String(cpuSeconds),
        COVERAGE_CORE: "ctrace",
        PYTHONDONTWRITEBYTECODE: "",
      },
    });
    return existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as Record<string, boolean>) : null;
  };
  return {
    name: `${name} ${versions[name]}`,
    copy() {
      const root = makeFolder();
      for (const part of ["src", "tests", "pyproject.toml"])
        cpSync(path.join(sourceDistribution(name), part), path.join(root, part), { recursive: true });
      cpSync(here("truth_plugin.py"), path.join(root, "truth_plugin.py"));
      symlinkSync(path.dirname(path.dirname(python())), path.join(root, ".venv"), "junction");
      writeFileSync(path.join(root, ".gitignore"), ".venv\n__pycache__\n.pytest_cache\ntruth_plugin.py\n");
      return root;
    },
    sites: (root) => JSON.parse(output(python(), [here("mutation_sites.py"), "src"], root)),
    runAll: (root) => run(root, [], 15),
    testsByFunction(root) {
      const all = Object.keys(run(root, [`--cov=src/${name}`, "--cov-context=test", "--cov-report="], 200)!).length;
      const read = (): Covered[] =>
        JSON.parse(output(python(), [here("../analysis/tests_by_function.py"), ".coverage"], root));
      const byTests = read();
      writeFileSync(path.join(root, "load.py"), `import ${name}`);
      const args = [
        "-m",
        "coverage",
        "run",
        `--rcfile=${os.devNull}`,
        "--context=import",
        `--source=src/${name}`,
        "load.py",
      ];
      output(python(), args, root, [0], { ...process.env, ...pythonEnvironment(root) });
      const onImport = read().filter(({ tests }) => tests.length);
      return Object.fromEntries([
        ...byTests.map((it) => [`${it.path}:${it.line}`, it.tests.length]),
        ...onImport.map((it) => [`${it.path}:${it.line}`, all]),
      ]);
    },
  };
}
