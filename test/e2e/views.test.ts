import { once } from "node:events";
import { renameSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { openCore } from "../support/core";
import { git, writeFiles } from "../support/folders";
import { call } from "../support/model-server";
import { cartProject } from "./support/cart";
import { answered, button, eventually, freshChat, heldStep, lastAsked, useChat } from "./support/chat";

const stages = "intake parsing pricing taxes billing ledger exports mailing reports archive audit cleanup".split(" ");
const pipeline = stages.map((stage, at) => [
  `packages/commerce-platform/services/${stage}/index.js`,
  `${stages[at + 1] ? `import "../${stages[at + 1]}/index.js";\nimport "./rules.js";\n` : ""}export function ${stage}() {}\n`,
]);
const rules = stages.map((stage) => [
  `packages/commerce-platform/services/${stage}/rules.js`,
  "export const rules = [];\n",
]);
const workingCart = cartProject["src/cart.js"].replace("1 - discount", "1 - discount / 100");

const shared = useChat((model) => ({
  git: true,
  files: {
    ...{ ...cartProject, "src/cart.js": workingCart },
    ...Object.fromEntries([...pipeline, ...rules]),
    "src/rates.js": "export function rate() {\n  return 2;\n}\nexport function doubled() {\n  return 2 * rate();\n}\n",
    "src/fees.js": "export function fee() {\n  return 1;\n}\n",
    Makefile: "all:\n\techo built\n",
    "my notes/to do.md": "one\ntwo\n",
  },
  codebuddy: model.settings(),
}));
beforeEach(() => freshChat(shared.editor));

const ask = call("ask_user", { question: "Which currency?" });
const plan = () => shared.editor.sidebar.getByRole("region", { name: "Plan" });
const notification = (text: string) => shared.editor.page.locator(".notification-toast").getByText(text).first();

async function leaveAndComeBack() {
  const { editor } = shared;
  await editor.page
    .locator(".activitybar")
    .getByRole("tab", { name: /^Explorer/ })
    .click();
  await editor.page.locator(".explorer-folders-view").waitFor();
  await editor.openSidebar();
}

describe("what was typed survives", () => {
  test("an answer, an edited message and an edited plan, in another view and another tab", async () => {
    const { editor, model } = shared;
    model.play([ask, "# Plan\n1. Add a fee"]);
    await editor.send("/plan Add a fee");
    const answer = editor.sidebar.getByLabel("Your answer");
    await answer.fill("Euro");
    await leaveAndComeBack();
    expect(await answer.inputValue()).toBe("Euro");
    await answer.press("Enter");
    await button(plan(), "Edit").click();
    expect(model.requests.at(-1)!.lastResult).toContain("Euro");
    await plan().getByRole("textbox").fill("1. Add a small fee");
    await button(editor, "Edit and run again").press("Enter");
    await editor.sidebar.getByLabel("Edited message").fill("Add two fees");

    await freshChat(editor);
    await editor.sidebar
      .getByRole("navigation", { name: "Open conversations" })
      .getByTitle("Add a fee", { exact: true })
      .click();
    await leaveAndComeBack();
    expect(await editor.sidebar.getByLabel("Edited message").inputValue()).toBe("Add two fees");
    expect(await plan().getByRole("textbox").inputValue()).toBe("1. Add a small fee");
    await button(plan(), "Keep planning").press("Enter");
    await plan().getByText("not approved").waitFor();
    await plan().getByRole("listitem").getByText("Add a small fee").waitFor();
    expect(await editor.composer.evaluate((box) => box === document.activeElement)).toBe(true);
  });

  test("a memory that is half written, when its screen is closed", async () => {
    const { editor } = shared;
    await editor.send("/memory");
    await button(editor, "Add a memory").click();
    await editor.sidebar.getByLabel("What to remember").fill("Prices are in cents");
    await button(editor, "Back to the chat").click();
    await editor.send("/memory");
    expect(await editor.sidebar.getByLabel("What to remember").inputValue()).toBe("Prices are in cents");
    await button(editor, "Back to the chat").click();
  });
});

test("a plan outlasts a question about it, and an undo takes back its approval and the checklist", async () => {
  const { editor, model } = shared;
  const tasks = call("manage_tasks", { action: "add", tasks: [{ content: "Add it", status: "completed" }] });
  model.play(["1. Raise RATE", "It is the tax rate.", tasks, "Done.", "Done again."]);
  await editor.send("/plan Raise the rate");
  await button(plan(), "Edit").click();
  await plan().getByRole("textbox").fill("1. Lower RATE");
  await editor.send("what does RATE mean?");
  await answered(editor, "It is the tax rate.");
  expect(lastAsked(model)).toContain("1. Lower RATE");
  await button(plan(), "Approve and run").click();
  await answered(editor, "Done.");
  await button(editor, "Tasks 1/1").waitFor();
  await editor.send("/undo");
  await button(editor, "Redo").waitFor();
  await button(editor, "Tasks 1/1").waitFor({ state: "detached" });
  await button(plan(), "Approve and run").click();
  await answered(editor, "Done again.");
  expect(JSON.stringify(model.requests.at(-1)!.messages)).toContain("1. Lower RATE");
});

test("the chat follows a turn that another window runs", async () => {
  const { editor, model } = shared;
  const step = heldStep();
  model.play(["Hello.", step.step]);
  await editor.send("Shared work");
  await answered(editor, "Hello.");
  const { core } = await openCore({ root: editor.folder, home: editor.home, settings: model.settings() });
  const conversations = await core.conversations();
  const [{ id }] = await conversations.list("Shared work");
  void (await conversations.open(id)).send({ text: "From elsewhere" });
  const notice = editor.sidebar.getByRole("feed").getByText("running in another window");
  await notice.waitFor();
  step.answer("Answered there.");
  await answered(editor, "Answered there.");
  await notice.waitFor({ state: "detached" });
});

test("a Stop holds what was steered, and the message box answers a question", async () => {
  const { editor, model } = shared;
  const first = heldStep();
  model.play([first.step, ask, ({ lastResult }) => `Got: ${lastResult}`]);
  await editor.send("Tidy up");
  await first.reached;
  await editor.composer.fill("delete everything");
  await editor.composer.press("Control+Enter");
  const queue = editor.sidebar.getByRole("list", { name: "Queued messages" });
  await queue.getByText("steering").waitFor();
  await editor.composer.press("Escape");
  await editor.send("Never mind");
  await editor.sidebar.getByLabel("Your answer").waitFor();
  await editor.send("Yen");
  await answered(editor, "Got: The user answered: Yen");
  await queue.getByText("not sent").waitFor();
  expect(JSON.stringify(model.requests.at(-1)!.messages)).not.toContain("delete everything");
});

describe("nothing is silent", () => {
  test("a job is listed with its own terminal and Stop, and full mode shows in the status bar", async () => {
    const { editor, model } = shared;
    const command = `node -e "console.log('serving', 6 * 7); setInterval(() => {}, 1000)"`;
    model.play([
      call("run_terminal_command", { command, background: true }),
      call("run_terminal_command", { command: "echo other" }),
      "It runs.",
    ]);
    await editor.send("/yolo Serve it");
    await answered(editor, "It runs.");
    const fullMode = editor.page.locator(".statusbar").getByText("Full mode");
    await fullMode.waitFor();
    await editor.command("CodeBuddy: Show Terminal");
    onTestFinished(() => editor.command("View: Toggle Panel Visibility"));
    await editor.page.locator(".terminal-wrapper.active").getByText("serving 42").waitFor();
    await editor.page
      .locator(".part.panel")
      .getByText(/^\s*node -e.* \(CodeBuddy\)/)
      .first()
      .waitFor();
    await editor.screenshot("views-jobs");
    const jobs = editor.sidebar.getByRole("list", { name: "Running jobs" });
    await button(jobs, /^Stop node/).click();
    await jobs.waitFor({ state: "detached" });
    await editor.send("/yolo");
    await fullMode.waitFor({ state: "hidden" });
  });

  test("Compact, Stop and Redo say why they did nothing", async () => {
    const { editor } = shared;
    await editor.send("/compact");
    await editor.sidebar.getByRole("alert").getByText("nothing to compact").waitFor();
    await editor.composer.fill("");
    await editor.page
      .locator(".activitybar")
      .getByRole("tab", { name: /^Explorer/ })
      .click();
    await editor.command("CodeBuddy: Stop");
    await notification("nothing to stop").waitFor();
    await editor.command("CodeBuddy: Redo Last Undone Turn");
    await editor.sidebar.getByText(/nothing to redo/i).waitFor();
    await editor.command("Notifications: Clear All Notifications");
  });

  test("a preview loads its page, and one that cannot is an error", async () => {
    const { editor, model } = shared;
    const server = createServer(({ url }, response) =>
      response.setHeader("content-type", "text/html").end(`<h1>At ${url}</h1>`),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => editor.command("View: Close All Editors"));
    const preview = call("open_web_preview", {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/shop?page=2`,
    });
    model.play([preview, "Shown.", preview, ({ lastResult }) => lastResult]);
    await editor.send("/yolo Show it");
    await editor.panel.frameLocator("iframe").getByText("At /shop?page=2").waitFor();
    await answered(editor, "Shown.");
    server.close().closeAllConnections();
    await editor.send("Again");
    await answered(editor, "Nothing is listening");
  });
});

test("diagrams, links and code blocks in an answer can be read and used", async () => {
  const { editor, model } = shared;
  const diagrams = [
    "graph TD;\nCart-->Tax;\nCart-->|then|Fee;",
    "sequenceDiagram\nShop->>Bank: charge\nBank-->>Shop: paid",
  ];
  const fenced = diagrams.map((source) => `\`\`\`mermaid\n${source}\n\`\`\``).join("\n\n");
  model.play([
    `See Makefile:2 and my notes/to do.md:1, not host:8080 or db.internal:5432.\n\n${fenced}\n\n\`\`\`sh\nmake all\n\`\`\``,
  ]);
  await editor.send("Explain");
  await answered(editor, "make all");
  const pictures = editor.sidebar.getByRole("img", { name: /^Diagram/ });
  await pictures.nth(1).waitFor();
  const svg = decodeURIComponent((await pictures.first().getAttribute("src"))!);
  for (const label of ["Cart", "Tax", "Fee", "then"]) expect(svg).toContain(`>${label}<`);
  await eventually(async () =>
    expect(await editor.sidebar.getByRole("link").allInnerTexts()).toEqual(["Makefile:2", "my notes/to do.md:1"]),
  );
  await editor.sidebar.getByText("make all").hover();
  // A click fails if another button covers this one.
  await button(editor, "Copy code").click();
  await editor.screenshot("views-answer", "sidebar");
  await editor.sidebar.getByRole("link", { name: "my notes/to do.md:1" }).click();
  await editor.page.locator(".tab.active").getByText("to do.md").waitFor();
});

describe("the graph panel", () => {
  beforeEach(() => shared.editor.command("View: Close All Editors"));
  const title = (text: string) => shared.editor.panel.getByRole("heading", { name: text });
  const node = (name: string) => button(shared.editor.panel.locator(".graph-body"), name);
  async function showAt(file: string, line: number) {
    await shared.editor.openFile(file, line);
    await shared.editor.command("CodeBuddy: Show in Graph");
  }

  test("follows a renamed file, and drops a filter with its subject", async () => {
    const { editor } = shared;
    await showAt("src/rates.js", 2);
    await node("doubled").waitFor();
    renameSync(path.join(editor.folder, "src/rates.js"), path.join(editor.folder, "src/tariffs.js"));
    await editor.panel.locator(".graph-heading").getByText("tariffs.js").first().waitFor();
    await editor.panel.getByRole("group", { name: "Links" }).getByRole("button").first().click();
    await node("doubled").waitFor({ state: "detached" });
    await button(editor.panel.locator(".graph-bar"), "Impact").click();
    await node("doubled").waitFor();
  });

  test("drops a test result after an edit, and a change after its commit", async () => {
    const { editor } = shared;
    git(editor.folder, "add", "-A");
    git(editor.folder, "commit", "--allow-empty", "-m", "Start clean");
    await showAt("src/cart.js", 8);
    await editor.panel.getByRole("button", { name: "Run the tests" }).click();
    await editor.panel.getByText("2 passed").waitFor();
    writeFiles(editor.folder, { "src/cart.js": cartProject["src/cart.js"] });
    await editor.panel.getByText("Files have changed since the last run").waitFor();
    await button(editor.panel.locator(".graph-bar"), "Changes").click();
    await editor.panel.getByText(/^1 changed symbol/).waitFor();
    git(editor.folder, "commit", "-am", "Break the discount");
    await editor.panel.getByText(/^0 changed symbols/).waitFor();
  });

  test("shows every module, by the part of its path that differs", async () => {
    const { editor } = shared;
    await editor.openFile("src/fees.js");
    await editor.command("CodeBuddy: Show Module Graph");
    await editor.panel.locator(".graph-name").getByText("cleanup/").waitFor();
    await editor.screenshot("views-modules");
    await eventually(async () => {
      const unreadable = await editor.panel.locator(".graph-name .ellipsis").evaluateAll((labels) => {
        const frame = document.querySelector(".graph-body")!.getBoundingClientRect();
        return labels.flatMap((label) => {
          const { left, right, top, bottom } = label.getBoundingClientRect();
          const isInside = left >= frame.left && right <= frame.right && top >= frame.top && bottom <= frame.bottom;
          return isInside && label.scrollWidth <= label.clientWidth ? [] : [label.textContent];
        });
      });
      expect(unreadable).toEqual([]);
    });
    expect((await editor.panel.getByRole("searchbox").boundingBox())!.width).toBeGreaterThan(120);
  });

  test("is back after a reload, as is the turn that was cut off, with Continue", async () => {
    const { editor, model } = shared;
    const step = heldStep();
    model.play([step.step, "Went on."]);
    await editor.send("Work on it");
    await step.reached;
    await editor.composer.fill("A draft");
    await showAt("src/fees.js", 2);
    await title("fee").waitFor();
    // The command saves the window's state first, which loading the address again leaves to chance.
    await Promise.all([editor.page.waitForEvent("load"), editor.command("Developer: Reload Window")]);
    await editor.openSidebar();
    await editor.sidebar.getByRole("feed").getByText("This turn was interrupted").waitFor();
    await title("fee").waitFor();
    expect(await editor.composer.inputValue()).toBe("A draft");
    await editor.screenshot("views-restart");
    await button(editor, "Continue").click();
    await answered(editor, "Went on.");
  });
});
