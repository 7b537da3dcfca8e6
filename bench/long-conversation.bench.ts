import { globSync, statSync } from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { openEditor, type Editor } from "../test/e2e/support/editor";
import { startCore } from "../test/support/core";
import { startModelServer, type ModelServer } from "../test/support/model-server";
import { median, ratioRow, type Benchmark } from "./support/benchmark";

const rounds = 9;
const lengths = { short: 20, long: 2000 };
const answer = (turn: number) =>
  `Answer ${turn} is in **src/cart.js:8**.\n\n\`\`\`js\nconst share = 1 - discount / 100;\n\`\`\``;
const streamed = "The cart adds up `price` times `count` for each item, and then takes off the discount.\n\n".repeat(
  60,
);

function bytesIn(folder: string) {
  return globSync("**/conversations/**", { cwd: folder })
    .map((file) => statSync(path.join(folder, file)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
}

/** Holds a conversation of that many messages through the real agent, and gives the bytes that it takes. */
async function converse(
  editor: Editor,
  model: ModelServer,
  settings: Record<string, unknown>,
  title: string,
  messages: number,
) {
  const before = bytesIn(editor.home);
  const { core, close } = await startCore({ root: editor.folder, home: editor.home, settings });
  const conversation = await (await core.conversations()).create();
  for (let turn = 1; turn <= messages / 2; turn++) {
    model.play([turn < messages / 2 ? answer(turn) : `The end of ${title}.`]);
    const end = await conversation.send({
      text: turn === 1 ? title : `Question ${turn}: where is the discount taken off?`,
    });
    if (end !== "done") throw new Error(`Turn ${turn} of ${title} ended as ${end}.`);
    model.requests.length = 0;
  }
  await close();
  return bytesIn(editor.home) - before;
}

/** Clicks, and gives the time until the frame in which a row in view holds `text`. It runs in the page, as source. */
function timeUntilShown(target: Locator, text: string) {
  const inPage = new Function(
    "target",
    "text",
    `const start = performance.now();
    const shown = () => [...document.querySelectorAll(".chat:not([inert]) article")].some((row) =>
      row.textContent.includes(text) && row.getBoundingClientRect().top < innerHeight && row.getBoundingClientRect().bottom > 0);
    target.click();
    return new Promise((resolve, reject) => {
      const check = () => shown() ? resolve(performance.now() - start)
        : performance.now() - start > 60000 ? reject(new Error(text + " was not shown.")) : requestAnimationFrame(check);
      check();
    });`,
  );
  return target.evaluate(inPage as () => Promise<number>, text);
}

async function openAndStream(editor: Editor, model: ModelServer, title: string, round: number) {
  await editor.send("/history");
  const entry = editor.sidebar.getByRole("listitem").getByRole("button", { name: new RegExp(`^${title}`) });
  const open = await timeUntilShown(entry, `The end of ${title}.`);
  const last = `Round ${round}. The end of ${title}.`;
  model.play([streamed + last]);
  await editor.composer.fill("And once more?");
  const stream = await timeUntilShown(editor.sidebar.getByRole("button", { name: "Send" }), last);
  await editor.idle();
  return { open, stream, rows: await editor.sidebar.getByRole("article").count() };
}

export default {
  title: "A long conversation",
  method: `
The real agent holds a conversation of 2,000 messages and one of 20 with a scripted model on loopback. In real VS Code
(code-server), each is then opened from the history and sent one more message, ${rounds} times; the window is loaded afresh
each time, so both are read from disk, after a third conversation has warmed the code up. Opening is timed from the click to
the frame that shows the last message. Streaming is timed from Send to the frame that shows the last of about 1,000
words, which the model sends with no pause; it includes sending the whole history. Times are medians.`,
  async run() {
    const model = await startModelServer();
    const settings = { ...model.settings(), "model.contextTokens": 1_000_000 };
    const editor = await openEditor({ files: { "README.md": "Sample\n" }, codebuddy: settings });
    try {
      await converse(editor, model, settings, "warm-up", 20);
      const bytes = { short: 0, long: 0 };
      for (const title of ["short", "long"] as const)
        bytes[title] = await converse(editor, model, settings, title, lengths[title]);
      const runs = { short: [] as Record<string, number>[], long: [] as Record<string, number>[] };
      for (let round = 0; round < rounds; round++) {
        await editor.open();
        await editor.openSidebar();
        await openAndStream(editor, model, "warm-up", round);
        for (const title of round % 2 ? (["long", "short"] as const) : (["short", "long"] as const)) {
          runs[title].push(await openAndStream(editor, model, title, round));
        }
        await editor.send("/new");
        await editor.sidebar.getByText("What shall we work on?").waitFor();
      }
      const both = (key: string) =>
        [median(runs.long.map((run) => run[key]!)), median(runs.short.map((run) => run[key]!))] as const;
      return {
        rows: [
          ratioRow("Opening 2,000 messages, against 20", ...both("open"), "ms", 2),
          ratioRow("Streaming an answer into them", ...both("stream"), "ms", 2),
          ratioRow("Rows in the page", ...both("rows"), ""),
          ratioRow("Storage for each message", bytes.long / lengths.long, bytes.short / lengths.short, "bytes", 1.1),
        ],
      };
    } finally {
      await editor.close();
      await model.close();
    }
  },
} satisfies Benchmark;
