import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import type { FrameLocator, Page } from "playwright-core";
import { root } from "../../../scripts/bootstrap/programs.mjs";
import { initRepository, makeFolder, removeFolder, type Files } from "../../support/folders";
import { launch, type Launched, type LaunchOptions } from "./launch";

export interface EditorOptions extends LaunchOptions {
  /** What a new, temporary folder holds. It is removed on `close`. */
  files?: Files;
  /** Makes that folder a repository with everything committed. */
  git?: boolean;
  /** Opens that folder through a link, as everything under /tmp is on macOS. */
  linked?: boolean;
  /** An existing folder to open instead. */
  folder?: string;
  /** A `.code-workspace` file in the folder to open, or `false` for an empty window. */
  workspace?: string | false;
}

/** Opens real VS Code, with CodeBuddy as built in dist/. Share one in a file: `beforeAll`, and `close` in `afterAll`. */
export async function openEditor(options: EditorOptions = {}) {
  const real = options.folder ?? makeFolder(options.files);
  const folder = options.linked ? `${real}-link` : real;
  if (options.linked) symlinkSync(real, folder, "junction");
  const removeOwnFolder = () => void (options.folder ?? [folder, real].forEach(removeFolder));
  let launched: Launched | undefined;
  try {
    if (options.git) initRepository(folder);
    launched = await launch(options);
    const editor = new Editor(launched, folder, removeOwnFolder);
    await editor.open(options.workspace);
    return editor;
  } catch (error) {
    await launched?.close();
    removeOwnFolder();
    throw error;
  }
}

export class Editor {
  readonly page: Page;
  /** This editor's CODEBUDDY_HOME. */
  readonly home: string;
  /** The chat's page. Call `openSidebar` first. */
  readonly sidebar: FrameLocator;
  /** The page of a webview panel in the editor area. */
  readonly panel: FrameLocator;

  constructor(
    private readonly launched: Launched,
    readonly folder: string,
    private readonly afterClose: () => void,
  ) {
    this.page = launched.page;
    this.home = launched.home;
    const view = '[src*="purpose=webviewView"]';
    this.sidebar = this.page.frameLocator(`iframe.webview.ready${view}`).frameLocator("#active-frame");
    this.panel = this.page.frameLocator(`iframe.webview.ready:not(${view})`).frameLocator("#active-frame");
  }

  /** Loads the window: on the folder, on a workspace file in it, or with `false` on nothing. */
  async open(workspace?: string | false) {
    const query: Record<string, string> =
      workspace === undefined
        ? { folder: this.folder }
        : workspace
          ? { workspace: path.join(this.folder, workspace) }
          : { ew: "true" };
    await this.page.goto(`${this.launched.url}/?${new URLSearchParams(query)}`);
    await this.activityIcon.waitFor();
  }

  private get activityIcon() {
    return this.page.locator(".activitybar").getByRole("tab", { name: /^CodeBuddy/ });
  }

  get composer() {
    return this.sidebar.getByRole("combobox", { name: "Message" });
  }

  async showContainer() {
    if ((await this.activityIcon.getAttribute("aria-expanded")) !== "true") await this.activityIcon.click();
    // Left on the icon, the pointer would bring up a tooltip over the view.
    await this.page.mouse.move(0, 0);
  }

  async openSidebar() {
    await this.showContainer();
    await this.composer.waitFor();
    return this.sidebar;
  }

  async send(text: string) {
    await this.composer.fill(text);
    await this.composer.press("Enter");
  }

  /** Allows the request that waits in the chat, once. */
  async approve() {
    await this.sidebar.getByRole("button", { name: "Allow", exact: true }).first().click();
  }

  /** Waits until no turn runs. Wait for something that the turn shows first, or it may not have begun. */
  async idle() {
    await this.sidebar.locator('[data-activity="idle"]').waitFor();
  }

  /** Runs a command by its title in the palette, such as "CodeBuddy: New Chat". */
  async command(title: string) {
    await this.quickOpen(`>${title}`, title);
  }

  /** Opens a file by its path in the folder, at a line if one is given. */
  async openFile(file: string, line?: number) {
    const name = path.basename(file);
    await this.quickOpen(path.join(this.folder, file) + (line ? `:${line}` : ""), name);
    await this.page.locator(`.editor-group-container.active .monaco-editor[data-uri$="${name}"]`).first().waitFor();
  }

  /** Chooses a row of the quick pick that is open. */
  async pick(label: string) {
    await this.row(label).click();
  }

  async setTheme(theme: "dark" | "light") {
    const name = theme === "dark" ? "Dark Modern" : "Light Modern";
    await this.command("Preferences: Color Theme");
    await this.page.getByPlaceholder(/Select Color Theme/).fill(name);
    await this.pick(name);
    await this.page.locator(`.monaco-workbench.${theme === "dark" ? "vs-dark" : "vs"}`).waitFor();
  }

  /** Drags the side bar's edge. It starts 300 pixels wide. */
  async setSidebarWidth(width: number) {
    const box = (await this.page.locator(".part.sidebar").boundingBox())!;
    await this.page.mouse.move(box.x + box.width, box.y + 10);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, box.y + 10, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Saves artifacts/screenshots/NAME.png, and gives its path. */
  async screenshot(name: string, part: "window" | "sidebar" = "window") {
    const file = path.join(root, "artifacts", "screenshots", `${name}.png`);
    const clip = part === "sidebar" ? await this.page.locator(".part.sidebar").boundingBox() : undefined;
    await this.page.screenshot({ path: file, clip: clip ?? undefined });
    return file;
  }

  read(file: string) {
    return readFileSync(path.join(this.folder, file), "utf8");
  }

  log() {
    return this.launched.log();
  }

  /** Kills the editor's processes, and opens the folder again. */
  async crash() {
    await this.launched.crash();
    await this.open();
  }

  async close() {
    await this.launched.close();
    this.afterClose();
  }

  private row(label: string) {
    return this.page.locator(".quick-input-list .monaco-list-row").filter({ hasText: label }).first();
  }

  /** The list is read once when it opens, and a starting extension may close it, so this tries until the row is there. */
  private async quickOpen(query: string, label: string) {
    const input = this.page.locator(".quick-input-box input");
    for (let tries = 1; ; tries++) {
      try {
        await this.page.keyboard.press("F1");
        await input.waitFor({ timeout: 5000 });
        // Typed, the text would land in an editor that takes the focus at that moment.
        await input.evaluate((box: HTMLInputElement, text) => {
          box.value = text;
          box.dispatchEvent(new Event("input", { bubbles: true }));
        }, query);
        const exact = this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first();
        await this.row(label).waitFor({ timeout: 5000 });
        return await ((await exact.count()) ? exact : this.row(label)).click({ timeout: 15_000 });
      } catch (error) {
        if (tries === 12) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }
}
