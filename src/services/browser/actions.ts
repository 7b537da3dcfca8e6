import { setTimeout as delay } from "node:timers/promises";
import { inspect } from "node:util";
import { ToolError } from "../../base/errors";
import { shorten } from "../../base/words";
import type { Image } from "../../protocol/transcript";
import { pageOf } from "../web/paging";
import type { BrowserSession } from "./session";

export interface ActionArgs {
  url?: URL;
  ref?: string;
  text?: string;
  value?: string;
  key?: string;
  expression?: string;
  time?: number;
  index?: number;
  page?: number;
  width?: number;
  height?: number;
  submit?: boolean;
  fullPage?: boolean;
  dismissDialogs?: boolean;
}

export interface ActionResult {
  text: string;
  image?: Image;
}

export interface Action {
  needs?: (keyof ActionArgs)[];
  takes?: (keyof ActionArgs)[];
  /** `args` holds all that `needs` names. */
  run(session: BrowserSession, args: ActionArgs, signal: AbortSignal): Promise<ActionResult | string> | string;
}

const snapshotPageSize = 10_000;
const largestImageSide = 7900;

/** Dev servers answer a missing image with their index page and status 200, so no request fails. */
async function reportBrokenImages(session: BrowserSession): Promise<void> {
  const broken = "[...document.images].filter((it) => it.complete && it.currentSrc && !it.naturalWidth).slice(0, 50)";
  const undecodable = `Promise.all(${broken}.map((it) => it.decode().then(() => [], () => [it.currentSrc])))`;
  const found = await session.limited(session.page.evaluate<string[][]>(undecodable)).catch(() => []);
  for (const url of new Set(found.flat())) session.log.reportImage(url);
}

/** References stay valid only while they are in the latest snapshot, so every change answers with a new one. */
async function snapshot(session: BrowserSession, page = 1): Promise<string> {
  const tab = session.page;
  const tree = (await tab.ariaSnapshot({ mode: "ai" })).replaceAll(" [cursor=pointer]", "");
  await reportBrokenImages(session);
  const { text, pages } = pageOf(tree, page, snapshotPageSize);
  const position = session.tabs.length > 1 ? ` (tab ${session.tabs.indexOf(tab) + 1} of ${session.tabs.length})` : "";
  const more = page < pages ? `\n[Page ${page} of ${pages}. Use snapshot with page=${page + 1} for more.]` : "";
  return `${await session.limited(tab.title())} <${shorten(tab.url(), 500)}>${position}\n${text.trimEnd() || "(The page is empty.)"}${more}`.trim();
}

function changing(
  change: (session: BrowserSession, args: ActionArgs, signal: AbortSignal) => Promise<unknown>,
): Action["run"] {
  return async (session, args, signal) => {
    await session.change(() => change(session, args, signal));
    return snapshot(session);
  };
}

async function tabList(session: BrowserSession): Promise<string> {
  const lines = session.tabs.map(async (tab, index) => {
    const title = await session.limited(tab.title()).catch(() => "(not answering)");
    return `${index + 1}. ${title} <${shorten(tab.url(), 200)}>${tab === session.page ? " (current)" : ""}`;
  });
  return (await Promise.all(lines)).join("\n") || "No tabs are open.";
}

function travel(direction: "goBack" | "goForward"): Action["run"] {
  return changing((session) =>
    session.navigation(async () => {
      const before = session.page.url();
      const response = await session.page[direction]({ waitUntil: "commit" });
      if (!response && session.page.url() === before)
        throw new ToolError("The tab's history goes no further that way.");
    }),
  );
}

async function screenshot(session: BrowserSession, { ref, fullPage }: ActionArgs): Promise<ActionResult> {
  const { page } = session;
  // Model providers refuse taller images.
  const clip = fullPage ? { x: 0, y: 0, width: largestImageSide, height: largestImageSide } : undefined;
  const png = ref ? await (await session.element(ref)).screenshot() : await page.screenshot({ fullPage, clip });
  return {
    text: `Screenshot of ${page.url()} (${png.readUInt32BE(16)}×${png.readUInt32BE(20)}).`,
    image: { mimeType: "image/png", data: png.toString("base64") },
  };
}

async function evaluate(session: BrowserSession, { expression }: ActionArgs): Promise<string> {
  let value: unknown;
  const run = async (): Promise<unknown> => {
    const handle = await session.page.evaluateHandle(expression!);
    // Models often write a function where an expression is asked for.
    return handle.evaluate((result: unknown) => (typeof result === "function" ? result() : result));
  };
  await session.change(async () => (value = await session.limited(run())));

  return shorten(
    typeof value === "string" ? JSON.stringify(value) : inspect(value, { depth: 5, breakLength: 120 }),
    snapshotPageSize,
  );
}

function lastLines(lines: string[], whenEmpty: string): string {
  const shown = lines.slice(-60);
  return [...(lines.length > shown.length ? [`[The last ${shown.length}:]`] : []), ...shown].join("\n") || whenEmpty;
}

export const actions = {
  navigate: { needs: ["url"], run: changing((session, { url }) => session.goTo(url!)) },
  snapshot: { takes: ["page"], run: (session, { page }) => snapshot(session, page) },
  screenshot: { takes: ["ref", "fullPage"], run: screenshot },
  resize: {
    needs: ["width"],
    takes: ["height"],
    run: changing(({ page }, { width, height }) =>
      page.setViewportSize({ width: width!, height: height ?? page.viewportSize()?.height ?? 800 }),
    ),
  },
  click: {
    needs: ["ref"],
    takes: ["dismissDialogs"],
    run: changing(async (session, { ref }) => (await session.element(ref!)).click({ noWaitAfter: true })),
  },
  hover: { needs: ["ref"], run: changing(async (session, { ref }) => (await session.element(ref!)).hover()) },
  type: {
    needs: ["ref", "text"],
    takes: ["submit"],
    run: changing(async (session, { ref, text, submit }) => {
      await (await session.element(ref!)).fill(text!);
      if (submit) await session.limited(session.page.keyboard.press("Enter"));
    }),
  },
  select_option: {
    needs: ["ref", "value"],
    run: changing(async (session, { ref, value }) => (await session.element(ref!)).selectOption(value!)),
  },
  press_key: {
    needs: ["key"],
    takes: ["dismissDialogs"],
    run: changing((session, { key }) => session.limited(session.page.keyboard.press(key!))),
  },
  evaluate: { needs: ["expression"], run: evaluate },
  wait: {
    takes: ["time", "text"],
    run: changing((session, { time, text }, signal) =>
      text
        ? session.page.getByText(text).filter({ visible: true }).first().waitFor({ timeout: time })
        : delay(time ?? 2000, undefined, { signal }),
    ),
  },
  reload: {
    run: changing((session) => session.navigation(() => session.page.reload({ waitUntil: "domcontentloaded" }))),
  },
  go_back: { run: travel("goBack") },
  go_forward: { run: travel("goForward") },
  tab_list: { run: tabList },
  tab_new: {
    takes: ["url"],
    run: changing(async (session, { url }) => {
      await session.newTab();
      if (url) await session.goTo(url);
    }),
  },
  tab_switch: {
    needs: ["index"],
    run: (session, { index }) => {
      session.switchTo(session.tab(index!));
      return snapshot(session);
    },
  },
  tab_close: {
    takes: ["index"],
    run: async (session, { index }) => {
      await (index === undefined ? session.page : session.tab(index)).close();
      return tabList(session);
    },
  },
  console: { run: ({ log }) => lastLines(log.console, "The console is empty.") },
  network: { run: ({ log }) => lastLines(log.network, "No requests were made.") },
  close: { run: (session) => session.close().then(() => "Closed the browser.") },
} satisfies Record<string, Action>;

export type ActionName = keyof typeof actions;
