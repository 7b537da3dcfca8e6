import { setTimeout as sleep } from "node:timers/promises";
import { openEditor, type Editor } from "../test/e2e/support/editor";
import { median, ratioRow, type Benchmark } from "./support/benchmark";
import { releasedBuild, releasedCommit } from "./support/released";

const rounds = 9;

/** Waits for the log's `round`-th line that matches, and gives its number. */
async function logged(editor: Editor, pattern: RegExp, round: number) {
  for (let tries = 0; tries < 600; tries++, await sleep(100)) {
    const found = [...editor.log().matchAll(pattern)][round];
    if (found) return Number(found[1]);
  }
  throw new Error(`The log has no line like ${pattern}.`);
}

async function activationTime(editor: Editor) {
  await editor.command("Developer: Show Running Extensions");
  const row = editor.page.locator(".runtime-extensions-editor .monaco-list-row").filter({ hasText: "CodeBuddy" });
  const milliseconds = Number(/(\d+)ms/.exec(await row.locator(".activation-time").innerText())![1]);
  await editor.command("View: Close All Editors");
  return milliseconds;
}

/** Loads the window anew, and leaves an empty page, so that it takes no time from the other editor. */
async function load(editor: Editor, round: number) {
  if (round > 0) await editor.open();
  const core = await logged(editor, /The core started in (\d+) ms/g, round);
  const own = await logged(editor, /Activated in ([\d.]+) ms/g, round);
  const byEditor = await activationTime(editor);
  await editor.openSidebar();
  const agent = await logged(editor, /The agent loaded in (\d+) ms/g, round);
  await editor.command("View: Show Explorer");
  await editor.page.goto("about:blank");
  return { own, byEditor, core, agent };
}

type Times = Awaited<ReturnType<typeof load>>;

export default {
  title: "Activation",
  method: `
A window of real VS Code (code-server) is loaded ${rounds} times, each with a new extension host, in turn with one that has commit
${releasedCommit}, and medians are taken. Activation is the time that the extension's code runs, when it is loaded and in \`activate\`.
The core (tools, index client, hovers) loads in the background after that, and the agent when the chat is first shown. These
three are from CodeBuddy's log. VS Code's own figure, from **Show Running Extensions**, is given too. It also covers the
editor's finding and reading of the file while other extensions are starting, and varies widely.`,
  async run() {
    const options = { files: { "README.md": "Sample\n" }, viewport: { width: 1280, height: 1400 } };
    const builds = [{}, { vsix: false as const, extensions: [releasedBuild()] }];
    const editors: Editor[] = [];
    const times: [Times[], Times[]] = [[], []];
    try {
      for (let round = 0; round < rounds; round++)
        for (const [at, build] of builds.entries())
          times[at]!.push(await load((editors[at] ??= await openEditor({ ...options, ...build })), round));
    } finally {
      for (const editor of editors) await editor.close();
    }
    const all = (key: keyof Times) => times.map((loads) => loads.map((each) => each[key]));
    const medians = (key: keyof Times) => all(key).map(median) as [number, number];
    const [ours, released] = all("own").map((list) => list.join(", "));
    return {
      rows: [
        ratioRow("Activation, against loading the agent", medians("own")[0], medians("agent")[0], "ms", 0.1),
        ratioRow(`Activation, against ${releasedCommit}`, ...medians("own"), "ms", 1),
        ratioRow("The same by VS Code's own figure", ...medians("byEditor"), "ms"),
        ratioRow(`The core, against ${releasedCommit}`, ...medians("core"), "ms"),
        ratioRow(`The agent, against ${releasedCommit}`, ...medians("agent"), "ms"),
      ],
      more: `Activation in each round: ${ours} ms, against ${released} ms.`,
    };
  },
} satisfies Benchmark;
