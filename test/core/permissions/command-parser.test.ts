import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { Clock } from "../../../src/permissions/commands/limits";
import { parseCommand } from "../../../src/permissions/commands/parse";
import { commandLine } from "../../../src/permissions/commands/quoting";
import { withinTime } from "../../../src/permissions/time-limit";
import { makeFolder, removeFolder, tempFolder } from "../../support/folders";
import { decider } from "./support";

const home = makeFolder({ ".ssh/id_rsa": "key" });
const root = makeFolder({ ".env": "SECRET=1", ".git/HEAD": "", "src/a.ts": "" });
afterAll(() => [home, root].forEach(removeFolder));
const decide = decider(root, home);
const runs = Number(process.env.FUZZ_RUNS ?? 3000);

test("reads back any quoted arguments", async () => {
  const words = fc.array(
    fc.string({ unit: "grapheme" }).filter((word) => !word.includes("\0")),
    { maxLength: 4 },
  );
  const readsBack = async (args: string[]) => {
    const { parts } = await parseCommand(commandLine(["program", ...args]), root, home);
    expect(parts[0]?.args.map(({ text }) => text)).toEqual(args);
  };
  await fc.assert(fc.asyncProperty(words, readsBack), { seed: 1, numRuns: 300 });
});

test("lets nothing through as a mere echo that makes a real shell do more", { tags: ["integration"] }, async () => {
  const folder = tempFolder();
  const decideThere = decider(folder, home);
  const piece = fc.constantFrom(
    ...[
      " ",
      " ",
      "\n",
      "\t",
      "\r",
      "\\",
      "\\\n",
      "\\ ",
      ";",
      "&",
      "&&",
      "|",
      "#",
      "'",
      '"',
      "`",
      "$",
      "$(",
      "${a",
      ":-",
      "$'",
      "(",
      ")",
    ],
    ...[
      "{",
      "}",
      "[",
      "]",
      "<(",
      "<<E",
      "<<'E'",
      "<<-E",
      "\nE\n",
      "<<<",
      "2>&1",
      "=",
      "!",
      "a",
      "$a",
      "echo ",
      "é",
      "\u00a0",
    ],
  );
  const around = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
  const payload = fc.constantFrom(
    "touch marker",
    ";touch marker",
    "\ntouch marker\n",
    "$(touch marker)",
    "`touch marker`",
    ">marker",
  );
  let allowed = 0;
  const isHarmless = async (before: string, hidden: string, after: string) => {
    const command = `echo ${before}${hidden}${after}`;
    if ((await decideThere(command, { mode: "ask", allowed: ["echo"] })).kind !== "allow") return;
    allowed++;
    for (const shell of ["bash", "sh"])
      expect(spawnSync(shell, ["-c", command], { cwd: folder, stdio: "ignore" }).error).toBeUndefined();
    expect(existsSync(path.join(folder, "marker")), JSON.stringify(command)).toBe(false);
  };
  await fc.assert(fc.asyncProperty(around, payload, around, isHarmless), {
    seed: 2,
    numRuns: runs,
    endOnFailure: true,
  });
  expect(allowed).toBeGreaterThan(50);
});

test.each([
  ["a long chain", "echo a && ".repeat(9000) + "echo"],
  ["deep nesting", "$(".repeat(20_000) + "a" + ")".repeat(20_000)],
  ["a long line", `echo ${"a ".repeat(45_000)}`],
  ["a long word", `echo ${"a".repeat(100_000)}`],
  ["a run of dollars", `for f in src/**/*.ts; do sed -i 's/a/b/' ${"$ ".repeat(20_000)}`],
  ["a pipeline whose error would take all of the parser's memory", "a|".repeat(20_000)],
  ["a variable that is repeated", `a=${"x".repeat(4000)}; eval ${"$a".repeat(300)}`],
  ["actions inside actions", `find ${"-exec find ".repeat(2000)}`],
])("refuses %s", async (_name, command) => {
  await expect(decide(command)).rejects.toThrow(/too complex: it passes the limit of/);
  expect(await decide("echo next")).toMatchObject({ kind: "sandbox" });
});

test.each([
  ["dollars", `echo ${"$ ".repeat(5000)}`, "sandbox"],
  ["stars", `rm -rf src/${"*".repeat(60)}x`, "ask"],
  ["an option's letters", `echo | sh -${"c".repeat(90_000)}1`, "sandbox"],
  ["here-documents that never end", `echo '${'<<"E"\n\n\n'.repeat(1000)}`, "ask"],
  ["folders in a path", `cat ${"a/".repeat(40_000)}`, "sandbox"],
  ["lines in a here-document", `cat > x <<'E'\n${"| a | b |\n".repeat(9000)}E`, "sandbox"],
])("judges a long run of %s", async (_name, command, kind) => {
  expect(await decide(command)).toMatchObject({ kind });
});

test("follows a folder whose name doubles at every step", async () => {
  expect(await decide(`${"cd $PWD$PWD; ".repeat(40)}rm -rf /`, { mode: "full" })).toMatchObject({ kind: "deny" });
});

test("time that passes while the processor is elsewhere refuses no command", async () => {
  let now = performance.now();
  const leaping = vi.spyOn(performance, "now").mockImplementation(() => (now += 60_000));
  onTestFinished(() => leaping.mockRestore());
  expect(await decide("ls src/*.ts")).toMatchObject({ kind: "sandbox" });
});

test("work that was kept waiting is begun again, but not for ever", () => {
  const stall = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  let tries = 0;
  expect(withinTime(200, () => (tries++ ? "done" : stall()))).toEqual({ value: "done" });
  expect(withinTime(10, stall)).toBeUndefined();
});

test("a command is charged for its own steps, and for nothing between them", () => {
  const work = () => withinTime(50, () => /(a+)+$/.test(`${"a".repeat(99)}!`));
  const clock = new Clock();
  work();
  expect(clock.elapsed).toBe(0);
  clock.count(work);
  expect(clock.elapsed).toBeGreaterThan(0);
});

test("work that never ends is cut off, and its own errors pass", () => {
  expect(withinTime(20, () => /(a+)+$/.test(`${"a".repeat(99)}!`))).toBeUndefined();
  expect(() => withinTime(60_000, () => JSON.parse("{"))).toThrow(SyntaxError);
});
