import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { ensureSandbox } from "../scripts/bootstrap/test-tools.mjs";
import { auditRecords, testEnvironment } from "../test/support/core";
import { git, initRepository, makeFolder, removeFolder, writeFiles } from "../test/support/folders";
import { call, startModelServer } from "../test/support/model-server";
import { median, ratioRow, type Benchmark } from "./support/benchmark";
import { releasedBuild, releasedCommit } from "./support/released";

const [FILES, ROUNDS, REPEATS] = [20_000, 3, 5];
const fileAt = (n: number) => `packages/p${n % 40}/m${n % 1000}/f${n}.ts`;

/** One turn's commands. The first is a kind of its own. */
const kinds: [name: string, command: (n: number) => string, atMost?: number][] = [
  ["A sandboxed command that changes nothing", (n) => `echo ${n}`, 1],
  ["One that changes a file", (n) => `echo ${n} >> ${fileAt(7)}`, 1],
  ["One that rewrites 500 files", (n) => `sed -i "s|;|; // ${n}|" packages/p1/*/*.ts`],
  ["One that writes 2,000 files of build output", (n) => `mkdir -p dist/${n} && cp -r packages/p[2-5] dist/${n}`],
];

/** The milliseconds that each command's call took, by the audit log. */
async function timeCommands(build: string, root: string): Promise<number[]> {
  const commands = ["true", ...kinds.flatMap(([, command]) => Array.from({ length: REPEATS }, (_, n) => command(n)))];
  const model = await startModelServer([
    ...commands.map((command) => call("run_terminal_command", { command })),
    "Done.",
  ]);
  const home = makeFolder();
  try {
    const args = [path.join(build, "dist", "cli.js"), "run", "Go", "--approval", "auto", ...model.flags()];
    await promisify(execFile)(process.execPath, args, { cwd: root, env: testEnvironment(home) });
    const records = auditRecords(root);
    const failed = records.find(({ outcome }) => outcome !== "ok");
    if (failed || records.length !== commands.length)
      throw new Error(`A command did not run: ${JSON.stringify(failed)}`);
    return records.map(({ durationMs }) => durationMs);
  } finally {
    await model.close();
    removeFolder(home);
    for (const name of [".codebuddy", "dist"]) rmSync(path.join(root, name), { recursive: true, force: true });
    git(root, "checkout", "-q", ".");
  }
}

export default {
  title: "Commands in the sandbox",
  method: `A scripted model has \`codebuddy run --approval auto\` run commands in a generated git repository of 20,000 files in 1,000 folders. The time is that of the whole tool call, with the gate, the sandbox and all that undo needs, as the audit log has it. The baseline is the release ${releasedCommit}, which scanned the tree before and after each command. The two take turns ${ROUNDS} times, each with a new data folder, and each figure is the median of ${ROUNDS * REPEATS} commands (${ROUNDS} for the first).`,
  async run() {
    ensureSandbox();
    const builds = [path.join(import.meta.dirname, ".."), releasedBuild()];
    const root = makeFolder({ ".gitignore": "dist/\n" });
    try {
      for (let n = 0; n < FILES; n++) writeFiles(root, { [fileAt(n)]: `export const value${n} = ${n};\n`.repeat(20) });
      initRepository(root);
      const times: number[][][] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, build] of builds.entries()) {
          // Files as new as this are read again by every scan.
          await sleep(1000);
          times[index]!.push(await timeCommands(build, root));
        }
      }
      const both = (from: number, count: number) =>
        times.map((runs) => median(runs.flatMap((run) => run.slice(from, from + count)))) as [number, number];
      return {
        rows: [
          ...kinds.map(([name, , atMost], index) =>
            ratioRow(name, ...both(1 + index * REPEATS, REPEATS), "ms", atMost),
          ),
          ratioRow("The first command in a workspace", ...both(0, 1), "ms", 1),
        ],
      };
    } finally {
      removeFolder(root);
    }
  },
} satisfies Benchmark;
