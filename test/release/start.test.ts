import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root, toolsFolder } from "../../scripts/bootstrap/programs.mjs";
import { tempFolder } from "../support/folders";
import { cartProject } from "../e2e/support/cart";
import { copyCheckout } from "./checkout";
import { eventually } from "../e2e/support/chat";
import { Editor } from "../e2e/support/editor";
import { editorEnvironment, launchBrowser } from "../e2e/support/launch";

/** A clone that was never built. It borrows the installed packages and code-server, to save their download. */
function newClone() {
  const clone = copyCheckout(tempFolder());
  const packages = readdirSync(path.join(root, "node_modules")).filter((name) => !name.startsWith("."));
  const borrowed = [
    ...packages.map((name) => path.join("node_modules", name)),
    path.relative(root, path.join(toolsFolder, "code-server")),
  ];
  for (const folder of borrowed.filter((name) => existsSync(path.join(root, name)))) {
    mkdirSync(path.dirname(path.join(clone, folder)), { recursive: true });
    symlinkSync(path.join(root, folder), path.join(clone, folder), "junction");
  }
  writeFileSync(path.join(clone, "node_modules", ".package-lock.json"), "{}");
  return clone;
}

test("npm start takes a new clone to the chat, behind a password, and leaves no server behind", async () => {
  const [clone, folder, home] = [newClone(), tempFolder(cartProject), tempFolder()];
  const env = editorEnvironment(home, { INIT_CWD: path.dirname(folder) });
  const start = spawn(process.execPath, ["scripts/start.mjs", path.basename(folder), "--browser"], { cwd: clone, env });
  const ended = once(start, "exit");
  const stop = () => (start.kill("SIGINT"), ended);
  onTestFinished(async () => void (await stop()));
  let output = "";
  await new Promise((resolve, reject) => {
    for (const stream of [start.stdout, start.stderr])
      stream.on("data", (text) => (output += text).includes("Ctrl+C") && resolve(output));
    void ended.then(() => reject(new Error(output)));
  });
  const url = new URL(/running at (\S+)/.exec(output)![1]!);
  expect([url.hostname, url.searchParams.get("folder")]).toEqual(["127.0.0.1", folder]);

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(url.href);
  const config = readFileSync(/password is in (.+)/.exec(output)![1]!, "utf8");
  await page.locator("input[type=password]").fill(/password: "(\w+)"/.exec(config)![1]!);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /Yes, I trust/ }).click();
  const sidebar = await new Editor({ page, home } as never, folder, () => undefined).openSidebar();
  await sidebar.locator('[data-activity="idle"]').waitFor();

  await browser.close();
  await stop();
  await eventually(() => expect(fetch(url)).rejects.toThrow());
});
