import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { realModelFolder } from "../support/embedding-model";
import { git, initRepository, makeFolder, removeFolder, writeFiles } from "../support/folders";
import { shop } from "../core/search/support";
import { openEditor, type Editor } from "./support/editor";

const patiently = { timeout: 90_000 };
const order =
  "export function orderTotal(lines: { price: number }[]) {\n  return lines.reduce((sum, line) => sum + line.price, 0);\n}\n";
let folder: string;
let editor: Editor;

beforeAll(async () => {
  folder = initRepository(makeFolder({ ...shop, "src/order.ts": order }));
  for (const delay of [150, 200, 250, 300]) {
    writeFiles(folder, { "src/net.ts": shop["src/net.ts"].replace("100", String(delay)) });
    git(folder, "commit", "-qam", "fix: wait longer");
  }
  const codebuddy = { "search.embeddings.model": await realModelFolder() };
  editor = await openEditor({ folder, codebuddy, env: { CODEBUDDY_EMBEDDINGS: "local" } });
  // The first answer may come before the vectors do, so the query is typed until it is understood.
  const input = await openSearch();
  let spaces = "";
  const retype = async () => {
    const rows = (await editor.page.locator(".quick-input-list .monaco-list-row").allInnerTexts()).join();
    if (!rows.includes("hash_password")) await input.fill(`encrypt login credentials${(spaces += " ")}`);
    expect(rows).toContain("hash_password");
  };
  await vi.waitFor(retype, { ...patiently, interval: 1000 });
  await closeEverything();
});

afterEach(() => closeEverything());

afterAll(async () => {
  await editor?.close();
  removeFolder(folder);
});

const firstRow = () => editor.page.locator('.quick-input-list .monaco-list-row[data-index="0"]').innerText();
const tabs = () => editor.page.locator(".tabs-container .tab .label-name").allInnerTexts();
const activeTab = () => editor.page.locator(".tabs-container .tab.active .label-name").innerText();

async function openSearch() {
  await editor.command("CodeBuddy: Search by Meaning");
  const input = editor.page.getByPlaceholder("Describe what the code does");
  await input.waitFor();
  return input;
}

async function searchFor(query: string, expected: string) {
  const input = await openSearch();
  await input.fill(query);
  await expect.poll(firstRow, patiently).toContain(expected);
  return input;
}

/** A preview shows the same file and may show the same line, so the choice is made only once its tab is kept. */
async function waitUntilOpened(file: string, line: number) {
  await editor.page.locator(".tabs-container .tab.active .monaco-icon-label:not(.italic)").getByText(file).waitFor();
  await editor.page.locator(".editor-group-container.active .monaco-editor.focused").waitFor();
  await editor.page.getByText(`Ln ${line}, Col 1`).waitFor();
}

async function closeEverything() {
  await editor.page.keyboard.press("Escape");
  await editor.command("View: Close All Editors");
  await editor.page.locator(".tabs-container .tab").first().waitFor({ state: "hidden" });
}

test("Search by Meaning previews the result in focus, and opens it or puts the editor back", async () => {
  await editor.openFile("src/order.ts");
  await searchFor("encrypt login credentials", "hash_password");
  await expect.poll(activeTab, patiently).toBe("passwords.py");
  await editor.screenshot("search-by-meaning");
  await editor.page.keyboard.press("Escape");
  await expect.poll(tabs, patiently).toEqual(["order.ts"]);
  await editor.page.locator('.monaco-editor.focused[data-uri$="order.ts"]').waitFor();

  await searchFor("encrypt login credentials", "hash_password");
  await editor.page.keyboard.press("Enter");
  await waitUntilOpened("passwords.py", 3);
  expect(await activeTab()).toBe("passwords.py");
});

test("Enter straight after typing opens the new query's result", async () => {
  const input = await searchFor("encrypt login credentials", "hash_password");
  await expect.poll(activeTab, patiently).toBe("passwords.py");
  await editor.page.keyboard.press("ControlOrMeta+A");
  await editor.page.keyboard.type("totalPrice\n");
  await input.waitFor({ state: "hidden" });
  await waitUntilOpened("cart.ts", 10);
  await expect.poll(tabs, patiently).toEqual(["cart.ts"]);
});

test("a pasted stack trace leads to the function that failed", async () => {
  const trace = `TypeError: Cannot read properties of undefined (reading 'price')
    at ShoppingCart.totalPrice (/srv/shop/src/cart.ts:11:55)
    at checkout (/srv/shop/src/cart.ts:16:56)
    at async main (/srv/shop/node_modules/runner/index.js:4:3)`;
  await editor.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await openSearch();
  await editor.page.evaluate((text) => navigator.clipboard.writeText(text), trace);
  await editor.page.keyboard.press("ControlOrMeta+V");
  await expect.poll(firstRow, patiently).toMatch(/ShoppingCart#totalPrice[^]*innermost frame/);
  await editor.screenshot("search-stack-trace");
  await editor.page.keyboard.press("Enter");
  await waitUntilOpened("cart.ts", 10);
  expect(await activeTab()).toBe("cart.ts");
});

test("Find Similar Code lists what is like the selection, and not the selection itself", async () => {
  await editor.openFile("src/order.ts");
  await editor.command("Select All");
  await editor.command("CodeBuddy: Find Similar Code");
  await expect.poll(firstRow, patiently).toMatch(/ShoppingCart#totalPrice[^]*% alike/);
  expect(await editor.page.locator(".quick-input-list").innerText()).not.toContain("orderTotal");
  await editor.screenshot("find-similar");
  await editor.page.keyboard.press("Escape");
  await expect.poll(activeTab, patiently).toBe("order.ts");
});

test.each(["Refresh Hotspots", "Rank Hotspots By…"])(
  "%s reveals the view, where the function that keeps being fixed is first",
  async (command) => {
    await editor.command("View: Show Explorer");
    await editor.command(`CodeBuddy: ${command}`);
    if (command.startsWith("Rank")) await editor.pick("Danger");
    const first = editor.page.locator(".part.sidebar").getByRole("treeitem").first();
    await expect.poll(() => first.innerText(), patiently).toMatch(/withBackoff[^]*5 commits/);
    await first.click();
    await expect.poll(activeTab, patiently).toBe("net.ts");
    await editor.screenshot("hotspots");
  },
);
