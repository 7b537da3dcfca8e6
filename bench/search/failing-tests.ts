import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { IndexedProject } from "../../src/index/graph/extension";
import { benchFolder } from "../support/benchmark";
import { sample } from "./queries";
import type { ChangedFunction, Task } from "./tasks";

const module = "github.com/spf13/pflag@v1.0.6";
const maxTasks = 80;
const opposites: Record<string, string> = { "==": "!=", "!=": "==", "<": ">=", ">": "<=", "&&": "||", "||": "&&" };
const operator = / (==|!=|<|>|&&|\|\|) /;

export function pflag() {
  const root = path.join(benchFolder("failing-tests"), "pflag");
  if (existsSync(root)) return root;
  const download = execFileSync("go", ["mod", "download", "-json", module], { cwd: benchFolder("failing-tests") });
  cpSync(JSON.parse(download.toString()).Dir, root, { recursive: true });
  for (const file of [".", ...globSync("**", { cwd: root })]) chmodSync(path.join(root, file), 0o755);
  execFileSync("git", ["init", "-q"], { cwd: root });
  return root;
}

/** Turns one operator of a function into its opposite, and takes what `go test` then prints as the query. */
export function failingTests({ root, db }: IndexedProject): Task[] {
  const stored = `${root}.json`;
  if (existsSync(stored)) return JSON.parse(readFileSync(stored, "utf8"));
  const functions = db.all<ChangedFunction>(`
    SELECT path AS file, name, start_line AS startLine, end_line AS endLine FROM nodes JOIN files ON files.id = file_id
    WHERE label IN ('Function', 'Method') AND NOT files.is_test`);
  const tasks: Task[] = [];
  for (const changed of sample(functions, Infinity)) {
    const file = path.join(root, changed.file);
    const original = readFileSync(file, "utf8");
    const lines = original.split("\n");
    const at = lines.findIndex((line, i) => i >= changed.startLine && i < changed.endLine && operator.test(line));
    if (at < 0 || tasks.length === maxTasks) continue;
    writeFileSync(
      file,
      lines
        .with(
          at,
          lines[at]!.replace(operator, (_, it) => ` ${opposites[it]} `),
        )
        .join("\n"),
    );
    const { stdout } = spawnSync("go", ["test", "-vet=off", "-timeout=10s", "."], { cwd: root, encoding: "utf8" });
    writeFileSync(file, original);
    const id = `${changed.file}:${at + 1}`;
    if (stdout.includes("--- FAIL")) tasks.push({ id, issue: stdout, files: [changed.file], functions: [changed] });
  }
  writeFileSync(stored, JSON.stringify(tasks));
  return tasks;
}
