import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeEach, describe, expect, test } from "vitest";
import { git, writeFiles } from "../support/folders";
import { call } from "../support/model-server";
import { answered, button, eventually, freshChat, heldStep, lastAsked, useChat } from "./support/chat";

const mcpServer = path.join(import.meta.dirname, "..", "support", "mcp-server.mjs");
const shared = useChat((model) => ({
  git: true,
  files: {
    "src/greeting.txt": "Hello\nfrom the sample\n",
    "notes.txt": "",
    "unstaged.txt": "",
    "broken.json": '{ "a": 1 "b": 2 }\n',
    ".agents/skills/count/SKILL.md":
      "---\nname: count\ndescription: Counts to three.\n---\nRun scripts/count.js and report.\n",
    ".agents/skills/count/scripts/count.js": 'console.log([1, 2, 3].join("-"));\n',
  },
  codebuddy: {
    ...model.settings(),
    spendingCap: 1,
    "mcp.servers": {
      good: { command: process.execPath, args: [mcpServer] },
      late: { command: process.execPath, args: ["late.mjs"] },
    },
    "model.images": "on",
    "model.prices": { scripted: { input: 10, output: 10 }, other: { input: 1, output: 1 } },
  },
}));
beforeEach(() => freshChat(shared.editor));

const create = (filePath: string) => call("edit_file", { filePath, mode: "overwrite", content: "made\n" });
const run = (script: string) => call("run_terminal_command", { command: `node -e "${script}"` });
const exists = (file: string) => existsSync(path.join(shared.editor.folder, file));
const accept = () =>
  button(shared.editor, /^Accept( all)?$/)
    .first()
    .click();

describe("writing a message", () => {
  test("a mention is completed, and goes to the model with a pasted image", async () => {
    const { editor, model } = shared;
    model.play(["Seen."]);
    await editor.composer.fill("Translate @gree");
    await editor.sidebar.getByRole("option", { name: "greeting.txt" }).waitFor();
    await editor.composer.press("Tab");
    expect(await editor.composer.inputValue()).toBe("Translate @src/greeting.txt ");
    await editor.composer.evaluate(async (box) => {
      const canvas = new OffscreenCanvas(8, 8);
      canvas.getContext("2d");
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([await canvas.convertToBlob()], "shot.png", { type: "image/png" }));
      box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
    await button(editor, "Remove image").waitFor();
    await editor.composer.press("Enter");
    await answered(editor, "Seen.");
    expect(lastAsked(model)).toContain("from the sample");
    expect(JSON.stringify(model.requests.at(-1)!.body)).toContain("data:image/png;base64,");
  });

  test("a steering message reaches the running turn, and a queued one waits for the next", async () => {
    const { editor, model } = shared;
    const first = heldStep();
    model.play([
      first.step,
      () => `Steered: ${lastAsked(model).includes("Use tabs")}`,
      () => `Next: ${lastAsked(model).includes("Then document")}`,
    ]);
    await editor.send("Format it");
    await first.reached;
    await editor.send("Then document it");
    await editor.sidebar.getByRole("list", { name: "Queued messages" }).getByText("Then document it").waitFor();
    await editor.composer.fill("Use tabs");
    await editor.composer.press("Control+Enter");
    await editor.sidebar.getByRole("list", { name: "Queued messages" }).getByText("steering").waitFor();
    first.answer(call("list_files"));
    await answered(editor, "Next: true");
    await answered(editor, "Steered: true");
    expect(JSON.stringify(model.requests.at(-2)!.messages)).not.toContain("Then document");
  });

  test("a skill is a slash command, and its script asks before it runs", async () => {
    const { editor, model } = shared;
    model.play([
      call("run_skill_script", { skill: "count", script: "scripts/count.js" }),
      ({ lastResult }) => `Got ${/1-2-3/.exec(lastResult)}`,
    ]);
    await editor.composer.fill("/cou");
    await editor.sidebar.getByRole("option", { name: "Counts to three" }).click();
    await editor.composer.press("Enter");
    await editor.approve();
    await answered(editor, "Got 1-2-3");
    expect(lastAsked(model)).toContain("Run scripts/count.js and report.");
  });
});

describe("a turn", () => {
  test("an answer is highlighted and drawn, and its HTML and images stay inert", async () => {
    const { editor, model } = shared;
    const code = "```js\nconst a = 1;\n```\n\n```mermaid\ngraph TD\n  A --> B\n```";
    const text = `<b id="raw">x</b> ![logo](${model.origin}/logo.png) [run](command:codebuddy.toggleYolo)\n\n${code}\n\nDone.`;
    model.play([{ reasoning: "Pondering.", text }]);
    await editor.send("Show me");
    await answered(editor, "Done.");
    await editor.sidebar.getByRole("img", { name: /^Diagram/ }).waitFor();
    await button(editor, /^Thought/).waitFor();
    expect(await editor.sidebar.locator(".hljs-keyword").allInnerTexts()).toEqual(["const"]);
    expect(await editor.sidebar.locator('#raw, img[src^="http"], [href^="command"]').count()).toBe(0);
  });

  test("a command's output shows while it runs, and Stop ends it", async () => {
    const { editor, model } = shared;
    model.play([run("console.log('pid', process.pid); setInterval(() => {}, 1000)")]);
    await editor.send("Serve");
    await editor.approve();
    const pid = Number(
      /pid (\d+)/.exec(await editor.sidebar.locator(".output.live", { hasText: /pid \d/ }).innerText())![1],
    );
    await button(editor, "Stop").click();
    await editor.idle();
    await eventually(() => expect(() => process.kill(pid, 0)).toThrow());
  });

  test("plan mode only reads, and the edited plan is what is carried out", async () => {
    const { editor, model } = shared;
    model.play([
      create("planned.txt"),
      "1. Make planned.txt",
      () => `Following: ${lastAsked(model).includes("2. Say please")}`,
    ]);
    await editor.send("/plan Add a file");
    const plan = editor.sidebar.getByRole("region", { name: "Plan" });
    await button(plan, "Edit").click();
    expect(exists("planned.txt")).toBe(false);
    await plan.getByRole("textbox").fill("1. Make planned.txt\n2. Say please");
    await button(plan, "Approve and run").click();
    await answered(editor, "Following: true");
    expect(await button(editor, "Plan").getAttribute("aria-pressed")).toBe("false");
  });

  test("the spending cap pauses and asks, and the meter shows the cost", async () => {
    const { editor, model } = shared;
    model.play([{ ...call("list_files"), usage: { input: 100, output: 149_900 } }, "Went on."]);
    await editor.send("Spend");
    const question = editor.sidebar.getByRole("region", { name: "Question" });
    await question.getByText("$1.50").waitFor();
    expect(model.requests.at(-1)!.results).toEqual([]);
    await question.getByRole("button").first().click();
    await answered(editor, "Went on.");
    await button(editor, /^Context .* \$1\.50 used/).click();
    await editor.sidebar.getByRole("region", { name: "Context" }).getByText("Tools", { exact: true }).waitFor();
  });

  test("a reload in mid-stream or mid-approval brings back the text and the request, once", async () => {
    const { editor, model } = shared;
    const reload = async () => {
      await editor.composer.evaluate((box) => box.classList.add("before-reload"));
      await editor.command("Developer: Reload Webviews");
      await eventually(async () =>
        expect(await editor.composer.getAttribute("class", { timeout: 2000 })).not.toContain("before-reload"),
      );
    };
    model.play([{ text: "Half an answer", breakOff: "stall" }, run("0"), "Ran."]);
    await editor.send("Talk");
    await editor.sidebar.getByText("Half an answer").waitFor();
    await editor.composer.fill("Run it");
    await reload();
    expect(await editor.sidebar.getByRole("article", { name: "CodeBuddy" }).innerText()).toBe("Half an answer");
    await button(editor, "Stop").click();
    await editor.idle();
    await editor.composer.press("Enter");
    await button(editor, "Allow").waitFor();
    await reload();
    await button(editor, "Allow").click();
    await answered(editor, "Ran.");
    expect(lastAsked(model)).toContain("Run it");
  });

  test("typing goes on undisturbed while an edit and an approval arrive", async () => {
    const { editor, model } = shared;
    const [edit, command] = [heldStep(), heldStep()];
    model.play([edit.step, command.step, "Denied, then."]);
    await editor.send("Work");
    await editor.openFile("notes.txt");
    edit.answer(create("typed-past.txt"));
    await editor.page.keyboard.type("one\n");
    await button(editor, /^Accept( all)?$/)
      .first()
      .waitFor();
    await editor.page.keyboard.type("a y \n");
    await editor.page.keyboard.press("Control+S");
    await eventually(() => expect(editor.read("notes.txt")).toBe("one\na y \n"));
    expect(exists("typed-past.txt")).toBe(false);

    await accept();
    await editor.composer.click();
    command.answer(run("0"));
    await button(editor, "Allow").waitFor();
    await editor.page.keyboard.type("\n\n y");
    expect(await editor.composer.inputValue()).toBe(" y");
    await editor.composer.fill("");
    await editor.sidebar.getByLabel("Reason for denying").fill("Not today");
    await editor.page.keyboard.press("Enter");
    await answered(editor, "Denied, then.");
    expect(model.requests.at(-1)!.lastResult).toContain("Not today");
  });

  test("a message is restored, redone, then edited and run again", async () => {
    const { editor, model } = shared;
    model.play([create("first.txt"), "Made the first.", create("second.txt"), "Made the second."]);
    await editor.send("/yolo Make the first");
    await answered(editor, "Made the first.");
    await button(editor, "Restore to before this message").click();
    await button(editor, "Files and conversation").click();
    await editor.sidebar.getByText("What shall we work on?").waitFor();
    expect(exists("first.txt")).toBe(false);
    await button(editor, "Redo").click();
    await eventually(() => expect(exists("first.txt")).toBe(true));

    await button(editor, "Edit and run again").click();
    await editor.sidebar.getByLabel("Edited message").fill("Make the second");
    await button(editor, "Run again").click();
    await answered(editor, "Made the second.");
    expect([exists("first.txt"), exists("second.txt")]).toEqual([false, true]);
    expect(JSON.stringify(model.requests.at(-1)!.messages)).not.toContain("Make the first");
  });
});

describe("several conversations", () => {
  test("a hidden one says that it needs an answer, and its rule can be removed later", async () => {
    const { editor, model } = shared;
    const hidden = heldStep();
    model.play([hidden.step, "Meanwhile.", "Checked."]);
    await editor.send("Check the package");
    await hidden.reached;
    await editor.send("/new Something else");
    await answered(editor, "Meanwhile.");
    hidden.answer(call("run_terminal_command", { command: "git tag sample" }));
    await editor.page.locator(".notifications-toasts").getByRole("button", { name: "Show" }).click();
    await button(editor, /^Always allow/).click();
    await answered(editor, "Checked.");
    await editor.send("/permissions");
    await button(editor, /^Remove the rule git tag/).click();
    await editor.sidebar.getByText("Nothing yet.").waitFor();
  });

  test("one in a worktree leaves the files alone, and comes back as one review", async () => {
    const { editor, model } = shared;
    model.play([create("apart/a.txt"), create("apart/b.txt"), "Made apart."]);
    await editor.sidebar.getByLabel("Approval mode").selectOption("auto");
    await editor.send("/worktree Make two files");
    await answered(editor, "Made apart.");
    expect(exists("apart")).toBe(false);
    await button(editor, "Bring back").click();
    await accept();
    await eventually(() => expect([exists("apart/a.txt"), exists("apart/b.txt")]).toEqual([true, true]));
  });

  test("a long one opens at its end with few rows in the page, and scrolls back to its start", async () => {
    const { editor, model } = shared;
    model.play([
      { calls: Array.from({ length: 130 }, (_, step) => ({ name: "think", args: { thought: `Step ${step}` } })) },
      "Thought through.",
    ]);
    await editor.send("Think at length");
    await answered(editor, "Thought through.");
    await freshChat(editor);
    await button(editor, /^Think at length/).click();
    await answered(editor, "Thought through.");
    const feed = editor.sidebar.getByRole("feed");
    expect(await feed.getByRole("article").count()).toBeLessThan(45);
    await eventually(async () => {
      await feed.evaluate((list) => list.scrollTo(0, 0));
      expect(await feed.getByText("Think at length").count()).toBe(1);
    });
    expect(await feed.getByRole("article").count()).toBeLessThan(45);
    await button(editor, "Go to the end").click();
    await answered(editor, "Thought through.");
  });

  /** Has a conversation that no other test has had, and finds it in the history. */
  async function findInHistory() {
    const { editor, model } = shared;
    const name = `quokka${Date.now()}`;
    model.play([`Call it ${name}.`]);
    await editor.send("Name an animal");
    await answered(editor, name);
    await editor.send("/history");
    await editor.sidebar.getByLabel("Search conversations").fill(name);
    const entries = editor.sidebar.getByRole("region", { name: "Conversations" }).getByRole("listitem");
    await eventually(async () => expect(await entries.count()).toBe(1));
    const press = async (label: string) => (await entries.hover(), button(editor, label).click());
    const retitle = async (from: string, to: string) => {
      await press(`Rename ${from}`);
      await editor.sidebar.getByLabel("New title").fill(to);
    };
    return { name, entries, press, retitle };
  }

  test("the history finds, renames, exports and deletes one, and keeps the focus meanwhile", async () => {
    const { editor } = shared;
    const { name, press, retitle } = await findInHistory();
    await retitle("Name an animal", name);
    await editor.page.keyboard.press("Enter");
    await press(`Export ${name}`);
    await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    const exported = editor.page.locator(`.monaco-editor[data-uri$="${name}.md"]`);
    await exported.getByText("Call").waitFor();
    expect(editor.read(`${name}.md`)).toContain(`Call it ${name}.`);
    expect(await exported.locator(":focus").count()).toBe(0);
    await press(`Delete ${name}`);
    await button(editor, "Delete for good").click();
    await editor.sidebar.getByText("No conversation matches.").waitFor();
  });

  test("a title being typed is kept when the focus leaves, and dropped by Escape", async () => {
    const { editor } = shared;
    const { entries, retitle } = await findInHistory();
    await retitle("Name an animal", "Dropped");
    await editor.page.keyboard.press("Escape");
    await retitle("Name an animal", "Kept");
    await editor.page.keyboard.press("F1");
    await entries.getByText("Kept").waitFor();
    await editor.page.keyboard.press("Escape");
  });
});

describe("screens", () => {
  test("a memory is added, edited and deleted, and the model is told it meanwhile", async () => {
    const { editor, model } = shared;
    await editor.send("/memory");
    await button(editor, "Add a memory").click();
    await editor.sidebar.getByLabel("Title").fill("Indent");
    await editor.sidebar.getByLabel("What to remember").fill("Two spaces");
    await button(editor, "Save").click();
    await button(editor, "Edit Indent").click();
    await editor.sidebar.getByLabel("What to remember").fill("Three spaces");
    await button(editor, "Save").click();
    await button(editor, "Edit Indent").waitFor();
    await button(editor, "Back to the chat").click();
    model.play([({ system }) => `Known: ${system.includes("Three spaces")}`]);
    await editor.send("How do I indent?");
    await answered(editor, "Known: true");
    await editor.send("/memory");
    await button(editor, "Delete Indent").click();
    await button(editor, "Delete for good").click();
    await editor.sidebar.getByText("Nothing is remembered yet").waitFor();
    expect(JSON.parse(editor.read(".codebuddy/memory.json"))).toEqual([]);
  });

  test("MCP servers show their tools or their error, and one that failed can be restarted", async () => {
    const { editor } = shared;
    await editor.send("/mcp");
    const [good, late] = ["good", "late"].map((name) => editor.sidebar.getByRole("region", { name, exact: true }));
    await good!.getByText(/^\d+ tools?$/).click();
    await good!.locator("dt", { hasText: "echo" }).waitFor();
    await late!.getByText("failed", { exact: true }).waitFor();
    expect(await late!.innerText()).toContain("late.mjs");
    writeFiles(editor.folder, { "late.mjs": `import ${JSON.stringify(pathToFileURL(mcpServer))};` });
    await button(editor, "Restart late").click();
    await late!.getByText("ready", { exact: true }).waitFor();
  });
});

describe("the palette", () => {
  test("Explain sends the selected lines, and Add to Chat mentions them", async () => {
    const { editor, model } = shared;
    model.play(["It greets."]);
    await editor.openFile("src/greeting.txt", 2);
    await editor.page.keyboard.press("Shift+End");
    await editor.command("CodeBuddy: Explain");
    await answered(editor, "It greets.");
    expect(lastAsked(model)).toContain("lines 2-2 of 2:\n2\tfrom the sample");
    await editor.command("CodeBuddy: Add to Chat");
    await eventually(async () => expect(await editor.composer.inputValue()).toBe("@src/greeting.txt:2 "));
    await editor.composer.fill("");
  });

  test("each other action starts its own turn, on the file when nothing is selected", async () => {
    const { editor, model } = shared;
    await editor.openFile("notes.txt");
    for (const [title, asked] of Object.entries({
      Refactor: "Refactor @notes.txt",
      Optimize: "Make @notes.txt faster",
      Document: "Document @notes.txt",
      "Write Tests": "Write tests for @notes.txt",
      "Review Selection": "Review @notes.txt",
      "Review Branch": "Review this branch",
      "Draw Diagram": "Draw a diagram of @notes.txt",
    })) {
      model.play([`Did ${title}.`]);
      await editor.command(`CodeBuddy: ${title}`);
      await answered(editor, `Did ${title}.`);
      expect(lastAsked(model)).toContain(asked);
    }
  });

  test("Inline Edit, by its keys, ends in a review", async () => {
    const { editor, model } = shared;
    model.play([
      call("edit_file", { filePath: "src/greeting.txt", mode: "replace", search: "Hello", replace: "Hola" }),
      "Translated.",
    ]);
    await editor.openFile("src/greeting.txt", 1);
    for (const key of ["Shift+End", "Control+K", "i"]) await editor.page.keyboard.press(key);
    await editor.page.getByPlaceholder("What should change?").fill("In Spanish");
    await editor.page.keyboard.press("Enter");
    await accept();
    await answered(editor, "Translated.");
    expect(lastAsked(model)).toContain("@src/greeting.txt:1 and nothing else: In Spanish");
    await eventually(() => expect(editor.read("src/greeting.txt")).toBe("Hola\nfrom the sample\n"));
  });

  test("a problem has a quick fix", async () => {
    const { editor, model } = shared;
    model.play(["A comma is missing."]);
    await editor.openFile("broken.json");
    await editor.page.locator(".squiggly-error").waitFor();
    await editor.page.keyboard.press("F8");
    await editor.page.locator(".marker-widget").getByText("Expected comma").waitFor();
    await editor.page.keyboard.press("Control+.");
    await editor.page.locator(".action-widget").getByText("Fix with CodeBuddy").waitFor();
    await editor.page.keyboard.press("Enter");
    await answered(editor, "A comma is missing.");
    expect(lastAsked(model)).toContain("line 1: Expected comma");
  });

  test("Generate Commit Message describes what is staged, in the source control box", async () => {
    const { editor, model } = shared;
    writeFiles(editor.folder, { "staged.txt": "in the commit\n", "unstaged.txt": "left out\n" });
    git(editor.folder, "add", "staged.txt");
    model.play(["Add the staged file"]);
    await editor.page
      .locator(".activitybar")
      .getByRole("tab", { name: /^Source Control/ })
      .click();
    await editor.page.locator(".scm-editor").first().waitFor();
    await editor.command("CodeBuddy: Generate Commit Message");
    await editor.page.locator(".scm-editor").getByText("Add the staged file").waitFor();
    expect(lastAsked(model)).toContain("+in the commit");
    expect(lastAsked(model)).not.toContain("+left out");
    await freshChat(editor);
    await editor.send("/history");
    await editor.sidebar.getByLabel("Search conversations").fill("Write a commit message");
    await editor.sidebar.getByText("No conversation matches.").waitFor();
    await button(editor, "Back to the chat").click();
  });
});

test("the model that is picked gets the next message", async () => {
  const { editor, model } = shared;
  const pick = async (name: string) => {
    await button(editor, /^Model:/).click();
    await editor.pick("Another model");
    await editor.page.getByText("the model's name").waitFor();
    await editor.page.locator(".quick-input-box input").fill(name);
    await editor.page.keyboard.press("Enter");
    await button(editor, `Model: ${name}`).waitFor();
  };
  await pick("other");
  model.play([({ body }) => `This is ${body.model}.`]);
  await editor.send("Who is there?");
  await answered(editor, "This is other.");
  await pick("scripted");
});
