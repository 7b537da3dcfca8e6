import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import type { Ran } from "./contract";
import { settings, write } from "./output";

/** Go measures blocks, not functions, so each block that ran stands as one, with the unrun lines of its file. */
function readProfile(profile: string, moduleFolder: string): Ran {
  const module = /^module\s+"?([^\s"]+)/m.exec(readFileSync(path.join(moduleFolder, "go.mod"), "utf8"))?.[1] ?? "";
  const files = new Map<string, { starts: number[]; run: Set<number>; unrun: Set<number> }>();
  for (const [, name = "", start, end, times] of profile.matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/gm)) {
    if (!files.has(name)) files.set(name, { starts: [], run: new Set(), unrun: new Set() });
    const { starts, run, unrun } = files.get(name)!;
    if (times !== "0") starts.push(Number(start));
    for (let line = Number(start); line <= Number(end); line++) (times === "0" ? unrun : run).add(line);
  }
  const ran: Ran = {};
  for (const [name, { starts, run, unrun }] of files) {
    const missed = [...unrun].filter((line) => !run.has(line));
    const blocks = starts.map((start, at) => [start, at ? [] : missed]);
    if (blocks.length) ran[path.join(moduleFolder, name.slice(module.length))] = Object.fromEntries(blocks);
  }
  return ran;
}

/** Stands between `go test -exec` and a package's test program, and runs each test by itself for its own profile. */
export function runGoTests([moduleFolder = "", program = "", ...given]: string[]): void {
  const args = given.filter((arg) => !/^-test\.(v|run|gocoverdir|coverprofile|testlogfile)=/.test(arg));
  const run = (...more: string[]): { output: string; isWell: boolean } => {
    const { stdout, stderr, status } = spawnSync(program, [...args, ...more], { encoding: "utf8", maxBuffer: 2 ** 28 });
    return { output: stdout + stderr, isWell: status === 0 };
  };
  const listed = run("-test.list=^(Test|Example|Fuzz)");
  if (!listed.isWell)
    return write({
      kind: "test",
      file: process.cwd(),
      name: "",
      status: "failed",
      message: listed.output.slice(0, 2000),
    });
  const sources = readdirSync(".").filter((name) => name.endsWith("_test.go"));
  const texts = sources.map((file) => ({ file: path.resolve(file), text: readFileSync(file, "utf8") }));
  const profile = path.join(settings.output, `${process.pid}.profile`);
  for (const name of new Set(listed.output.match(/^(Test|Example|Fuzz)\S*$/gm))) {
    const file = texts.find(({ text }) => text.includes(`func ${name}(`))?.file ?? process.cwd();
    const chosen = Object.keys(settings.tests).length ? settings.tests[file] : null;
    if (chosen !== null && !chosen?.includes(name)) continue;
    write({ kind: "start", file, name });
    const measuring = settings.measures ? [`-test.coverprofile=${profile}`] : [];
    const { output, isWell } = run("-test.v", `-test.run=^${name}$`, ...measuring);
    const status = !isWell ? "failed" : output.includes(`--- SKIP: ${name} `) ? "skipped" : "passed";
    const message = output.replace(/^\s*(=== |--- (PASS|SKIP)|FAIL$|coverage: ).*\n|^goroutine \d+[^]*/gm, "");
    // A test that panics leaves no profile.
    const ran = existsSync(profile) ? readProfile(readFileSync(profile, "utf8"), moduleFolder) : undefined;
    rmSync(profile, { force: true });
    write({ kind: "test", file, name, status, message: isWell ? "" : message.slice(0, 2000), ran });
  }
}
