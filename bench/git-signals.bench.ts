import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { GitHistory } from "../src/index/search/history/git-history";
import { never as signal } from "./search/project";
import { figure, median, milliseconds, ratioRow, type Benchmark } from "./support/benchmark";

const commits = 10_000;
const fileCount = 400;
const functionsInFile = 12;
const linesInFunction = 10;

/** A history for `git fast-import`, spread over the last 360 days. A few files get most of the changes. */
function generate() {
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const below = (n: number) => Math.floor(random() * n);
  const files = Array.from({ length: fileCount }, (_, n) => ({
    path: `src/part${n % 20}/file${n}.py`,
    lines: Array.from({ length: functionsInFile * linesInFunction }, (_, line) =>
      line % linesInFunction ? `    value_${line} = step(${n}, ${line})` : `def work_${n}_${line}():`,
    ),
  }));
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream: string[] = [];
  for (let n = 0; n < commits; n++) {
    const time = Math.floor(Date.now() / 1000 - 360 * 86_400 * (1 - n / commits));
    const message = random() < 0.25 ? `fix: AB-${n} a wrong value` : `Change a value (#${n})`;
    stream.push(
      `commit refs/heads/main\ncommitter Author ${below(12)} <a@example.com> ${time} +0000\n${data(message)}`,
    );
    const changed = n
      ? Array.from({ length: 1 + below(4) }, () => files[Math.floor(random() ** 2 * fileCount)]!)
      : files;
    for (const file of new Set(changed)) {
      if (n && n % 200 === 0) {
        stream.push(`D ${file.path}\n`);
        file.path = file.path.replace(".py", "x.py");
      }
      file.lines[below(functionsInFile) * linesInFunction + 1 + below(linesInFunction - 1)] = `    value = step(${n})`;
      stream.push(`M 100644 inline ${file.path}\n${data(`${file.lines.join("\n")}\n`)}`);
    }
  }
  return { stream: stream.join(""), paths: files.map((file) => file.path) };
}

export default {
  title: "Git signals",
  method: `
A generated history of ${commits.toLocaleString("en-US")} commits over 360 days, by 12 authors, in ${fileCount} files, with fixes and renames.
File signals are timed from an empty store until every file has them, against \`git log --numstat\` with its output thrown
away; each is the median of three runs. Chunk signals (six months of hunks, then ${fileCount * functionsInFile} functions followed back through
them) and blame fill in behind, and are timed once.`,
  async run() {
    const folder = mkdtempSync(path.join(os.tmpdir(), "codebuddy-bench-"));
    const root = path.join(folder, "repository");
    const git = (args: string[], input?: string) =>
      execFileSync("git", ["-C", root, ...args], { input, stdio: ["pipe", "ignore", "inherit"] });
    const { stream, paths } = generate();
    execFileSync("git", ["init", "-q", "-b", "main", root]);
    git(["fast-import", "--quiet"], stream);
    git(["reset", "-q", "--hard"]);
    git(["repack", "-adfq"]);

    const lines = functionsInFile * linesInFunction;
    const open = (store: string) =>
      new GitHistory({ root, generation: 1, paths: () => paths }, path.join(folder, store));
    const fileSignals = (history: GitHistory) =>
      milliseconds(async () => {
        await history.commits.finish(signal);
        if (!paths.every((file) => history.fileSignals(file, lines)?.commitCount))
          throw new Error("A file has no signals.");
      });
    const [ours, baseline] = [[] as number[], [] as number[]];
    for (let run = 0; run < 3; run++) {
      const history = open(`${run}.sqlite`);
      ours.push(await fileSignals(history));
      await history.close();
      baseline.push(await milliseconds(() => git(["log", "--numstat"])));
    }
    const log = median(baseline);

    const history = open("0.sqlite");
    const reopened = await fileSignals(history);
    git([
      "-c",
      "user.name=Author 0",
      "-c",
      "user.email=a@example.com",
      "commit",
      "-q",
      "--allow-empty",
      "-m",
      "One more",
    ]);
    const updated = await fileSignals(history);
    const chunks = await milliseconds(async () => {
      await history.hunks.finish(signal);
      for (const file of paths) {
        const signals = history.fileSignals(file, lines)!;
        for (let line = 1; line < lines; line += linesInFunction) {
          history.chunkSignals(file, [[line, line + linesInFunction - 1]], signals);
        }
      }
    });
    const blame = await milliseconds(() => history.blame.finish(signal));
    await history.close();
    rmSync(folder, { recursive: true, force: true });
    return {
      rows: [
        ratioRow("File signals, first pass", median(ours), log, "ms", 2),
        ratioRow("File signals in a new process, from the store", reopened, log, "ms"),
        ratioRow("File signals after one more commit", updated, log, "ms"),
        ratioRow("Chunk signals", chunks, log, "ms"),
        ratioRow(`Blame, ${figure(blame / fileCount, "ms")} a file`, blame, log, "ms"),
      ],
    };
  },
} satisfies Benchmark;
