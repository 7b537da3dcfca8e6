import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openEditor } from "../test/e2e/support/editor";
import { startCore } from "../test/support/core";
import { initRepository, makeFolder, removeFolder, writeFiles } from "../test/support/folders";
import { overwrite, startModelServer } from "../test/support/model-server";
import { median, milliseconds, paired, ratioRow, type Benchmark, type Row } from "./support/benchmark";

const FILES = 20_000;
const source = (lines: number, name: string) =>
  Array.from({ length: lines }, (_, i) => `export const ${name}${i} = compute("${name}", ${i}) + offset;\n`);

async function checkpointRows(): Promise<Row[]> {
  const root = makeFolder({ ".gitignore": "dist/\n*.log\n" });
  const fileAt = (n: number) => `packages/p${n % 40}/m${n % 1000}/f${n}.ts`;
  for (let n = 0; n < FILES; n++) writeFiles(root, { [fileAt(n)]: source(10, `f${n}_`).join("") });
  initRepository(root);
  const status = () => execFileSync("git", ["status", "--porcelain"], { cwd: root });
  // Git reads files again for as long as they are as new as its index.
  await sleep(1500);
  status();
  const { core, caller, close } = await startCore({ root });
  try {
    const idle = () => core.checkpoints.track(caller(), { sandboxed: false }, async () => undefined);
    const first = await milliseconds(idle);
    const [unchanged, statusUnchanged] = await paired(31, idle, status);
    const write = async () => appendFileSync(path.join(root, fileAt(7)), `// ${randomUUID()}\n`);
    const [oneFile, statusOneFile] = await paired(
      31,
      () => core.checkpoints.track(caller(), { sandboxed: false }, write),
      status,
    );
    if ((await core.checkpoints.list()).length !== 31) throw new Error("A checkpoint missed its change.");
    return [
      ratioRow("Checkpoint of a command that changes nothing", unchanged, statusUnchanged, "ms", 2),
      ratioRow("Checkpoint of a command that changes a file", oneFile, statusOneFile, "ms", 2),
      ratioRow("The first checkpoint in a workspace, which reads every file", first, statusUnchanged, "ms"),
    ];
  } finally {
    await close();
    removeFolder(root);
  }
}

/** Runs in the webview: from the card's first appearance to the frame after its first rows. */
const watchPaints = `{
  window.paints = [];
  let start;
  new MutationObserver(() => {
    if (!start && document.querySelector(".review.review-title")) start = performance.now();
    if (!start || !document.querySelector(".review.waiting .diff-row")) return;
    const from = start;
    start = undefined;
    requestAnimationFrame(() => setTimeout(() => window.paints.push(performance.now() - from)));
  }).observe(document.body, { childList: true, subtree: true });
}`;

async function paintRow(): Promise<Row> {
  const sizes = [50, 5000];
  // Of each 35 lines 25 change, which is 50 lines of diff.
  const before = (size: number) => source((size / 50) * 35, "value");
  const after = (size: number) =>
    before(size).map((line, i) => (i % 35 < 25 ? line.replace("offset", "margin") : line));
  const model = await startModelServer();
  const files = Object.fromEntries(sizes.map((size) => [`f${size}.ts`, before(size).join("")]));
  const editor = await openEditor({ files, codebuddy: model.settings() });
  try {
    const body = (await editor.openSidebar()).locator("body");
    await body.evaluate(watchPaints);
    const times = sizes.map((): number[] => []);
    for (let round = 0; round < 8; round++) {
      for (const [index, size] of sizes.entries()) {
        model.play([overwrite(`f${size}.ts`, after(size).join("")), "Left as it is."]);
        await editor.send("Rename the offset");
        let time: number | undefined;
        for (let tries = 0; time === undefined; tries++) {
          if (tries === 100) throw new Error("The review did not appear.");
          await sleep(300);
          time = await body.evaluate<number | undefined>("window.paints.pop()");
        }
        if (round > 0) times[index]!.push(time);
        await editor.sidebar.getByRole("button", { name: "Reject all" }).click();
        await editor.sidebar.getByText("Left as it is.").waitFor();
        await editor.page.locator(".part.sidebar").getByRole("button", { name: "New Chat", exact: true }).click();
        await editor.sidebar.getByText("What shall we work on?").waitFor();
      }
    }
    return ratioRow(
      "First paint of a 5,000-line diff, against one of 50 lines",
      median(times[1]!),
      median(times[0]!),
      "ms",
      2,
    );
  } finally {
    await editor.close();
    await model.close();
  }
}

export default {
  title: "Checkpoints and diff review",
  method: `
A checkpoint is all the work around one command: the scan before it, the scan after it, and storing what changed. The
tree is a generated git repository of 20,000 files in 1,000 folders. The baseline is \`git status --porcelain\` there, with
a warm index. The two take turns, and each figure is the median of 31 runs.

First paint is measured in the chat of a real VS Code, from the moment the review card appears to the frame after its
first highlighted rows. That includes reading the change from the store, diffing it and sending it to the webview. Each
figure is the median of 7 reviews.`,
  run: async () => ({ rows: [...(await checkpointRows()), await paintRow()] }),
} satisfies Benchmark;
