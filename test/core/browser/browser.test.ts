/** @module-tag integration */
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ensureChromium } from "../../../scripts/bootstrap/test-tools.mjs";
import { AgentBrowser } from "../../../src/services/browser/browser";
import { browserCandidates } from "../../../src/services/browser/find-browser";
import { AddressRule } from "../../../src/services/web/addresses";
import { openCore, startCore, type TestCore } from "../../support/core";
import { redirectTo, startSite } from "../web/site";

let core: TestCore;
let refusedHost = "";
beforeAll(async () => {
  core = await startCore({
    settings: { "browser.executablePath": ensureChromium(), "browser.timeout": 60_000 },
    user: { approve: async ({ title }) => ({ choice: refusedHost && title.includes(refusedHost) ? "deny" : "once" }) },
  });
});
afterAll(() => core.close());

const act = (action: string, args: object = {}) => core.call("browser", { action, ...args });
const refOf = ({ text }: { text: string }, label: string) => new RegExp(`"${label}".*?\\[ref=(\\w+)\\]`).exec(text)![1];

/** What a page does after an action is reported with that action or a later one. */
async function reports(first: { text: string }, pattern: RegExp) {
  let seen = first.text;
  await expect
    .poll(async () => (pattern.test(seen) ? seen : (seen += (await act("tab_list")).text)), { timeout: 60_000 })
    .toMatch(pattern);
}

test("fills in a form by its references", async () => {
  const site = await startSite({
    "/": `<title>Order</title><form action="/done" method="post"><label>Name <input name="name"></label>
      <label>Size <select name="size"><option>S<option value="l">Large</select></label>
      <button onmouseover="tip.hidden = false">Send</button></form><p id="tip" hidden>Free delivery</p>`,
    "/done": "<h1>Thanks</h1>",
  });
  const page = await act("navigate", { url: site.url });
  expect(page.text).toContain(`Order <${site.url}/>`);
  await act("type", { ref: refOf(page, "Name"), text: "Zoë" });
  await act("press_key", { key: "!" });
  await act("selectOption", { ref: refOf(page, "Size"), value: "Large" });
  expect((await act("hover", { ref: refOf(page, "Send") })).text).toContain("Free delivery");
  await act("click", { ref: refOf(page, "Send") });
  expect((await act("wait", { text: "Thanks" })).text).toContain('heading "Thanks"');
  expect(site.requests.find(({ url }) => url === "/done")!.body).toBe("name=Zo%C3%AB%21&size=l");
  expect((await act("click", { ref: refOf(page, "Send") })).text).toContain("is not on the page any more");
});

test("is resized, and reports an image that a dev server answers with a page", async () => {
  const site = await startSite({
    "/": `<style>@media (max-width: 400px) { p { display: none } }</style><p>Wide</p><img src="/logo.png" alt="Logo">
      <img src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E">`,
    "/logo.png": "<!doctype html>",
  });
  const page = await act("navigate", { url: site.url });
  expect(page.text.match(/Wide|Failed image.*/g)).toEqual([
    "Wide",
    `Failed image: ${site.url}/logo.png is not an image.`,
  ]);
  expect((await act("resize", { width: 375 })).text).not.toMatch(/Wide|Failed/);
  expect((await act("screenshot")).text).toContain("375×800");
  await act("resize", { width: 1280 });
});

test("moves through history and tabs", async () => {
  const site = await startSite({
    "/a": '<title>A</title><a href="/b" target="_blank">Open</a>',
    "/b": "<title>B</title>b",
  });
  await act("navigate", { url: `${site.url}/b` });
  const first = await act("navigate", { url: `${site.url}/a` });
  await act("click", { ref: refOf(first, "Open") });
  await expect
    .poll(async () => (await act("tab_list")).text, { timeout: 60_000 })
    .toMatch(/^1\. A .*\n2\. B .*\(current\)$/);
  expect((await act("tab_switch", { index: 1 })).text).toContain("(tab 1 of 2)");
  expect((await act("goBack")).data.url).toBe(`${site.url}/b`);
  expect((await act("go_forward")).data.url).toBe(`${site.url}/a`);
  expect((await act("go_forward")).text).toContain("goes no further");
  expect((await act("tab_new", { url: `${site.url}/b` })).text).toContain("(tab 3 of 3)");
  expect((await act("tab_switch", { index: 4 })).text).toContain("There is no tab 4");
  await act("tab_close");
  expect((await act("tab_close", { index: 2 })).text).toMatch(/^1\. A [^\n]*$/);
});

test("reports console errors, failed requests and dialogs once, and keeps them in the logs", async () => {
  const site = await startSite({
    "/": `<button onclick="console.log('saving'); fetch('/api'); confirm('Sure?') && missing()">Save</button>`,
  });
  const page = await act("navigate", { url: site.url });
  const clicked = await act("click", { ref: refOf(page, "Save") });
  await reports(
    clicked,
    /^(?=[^]*Uncaught ReferenceError: missing is not defined)(?=[^]*Failed request: GET \S+\/api → 404)(?=[^]*accepted: Sure\?)/,
  );
  expect((await act("snapshot")).data.problems).toEqual([]);
  expect((await act("console")).text).toMatch(/\[log\] saving[^]*\[error\] Uncaught ReferenceError/);
  expect((await act("network")).text).toContain(`GET ${site.url}/ → 200`);
});

test("takes screenshots, and evaluates only after asking", async () => {
  const site = await startSite({ "/": '<div style="height: 9000px">Tall</div>' });
  await act("navigate", { url: site.url });
  const { images, text } = await act("screenshot");
  expect(text).toContain("1280×800");
  expect(Buffer.from(images![0].data, "base64").toString("latin1", 1, 4)).toBe("PNG");
  expect((await act("screenshot", { fullPage: true })).text).toContain("1280×7900");
  expect((await act("evaluate", { expression: "({ sum: 1 + 1 })" })).text).toBe("{ sum: 2 }");
  expect(core.approvals.at(-1)).toEqual({
    tool: "browser",
    title: "Run code in the browser?",
    subject: "({ sum: 1 + 1 })",
  });
  expect((await act("evaluate", { expression: "async () => document.body.innerText" })).text).toBe('"Tall"');
  expect(await act("evaluate", { expression: "nope()" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("nope is not defined"),
  });
});

test("a redirect, a link or a new tab to another host needs approval", async () => {
  const target = await startSite({ "/": "<h1>Inner</h1>" });
  const site = await startSite({
    "/away": redirectTo(target.otherName),
    "/": `<a href="/away">Link</a> <a href="${target.otherName}" target="_blank">Tab</a>`,
  });
  refusedHost = "localhost";
  onTestFinished(() => void (refusedHost = ""));
  expect((await act("navigate", { url: `${site.url}/away` })).outcome).toBe("denied");
  const page = await act("navigate", { url: site.url });
  for (const label of ["Link", "Tab"]) await reports(await act("click", { ref: refOf(page, label) }), /not approved/i);
  expect(target.requests).toEqual([]);
  refusedHost = "";
  expect((await act("navigate", { url: `${site.url}/away` })).text).toContain('heading "Inner"');
});

test("the rule on addresses covers frames, images, fetches and WebSockets", async () => {
  const target = await startSite({ "/": "inner" });
  let connections = 0;
  target.server.on("connection", () => connections++);
  const site = await startSite({
    "/": `<iframe src="${target.otherName}"></iframe><img src="${target.otherName}/a.png"><script>
      const socket = new Promise((done) => (new WebSocket("ws://localhost:${target.port}").onclose = done));
      const loaded = new Promise((done) => (onload = done));
      Promise.allSettled([fetch("${target.otherName}/data"), socket, loaded]).then(() => (document.title = "Finished"));</script>`,
  });
  // Loopback under one name stands in for a private address.
  const rule = new AddressRule(core.host.settings, undefined, (name) =>
    name === "127.0.0.1" ? undefined : `${name} is off limits`,
  );
  const browser = new AgentBrowser(core.host, core.core.shell, rule);
  onTestFinished(() => browser.dispose());
  const visit = async (session: any) => {
    await session.goTo(new URL(site.url));
    await session.page.waitForFunction("document.title === 'Finished'");
    return session.log.takeNews();
  };
  const news = await browser.use(visit, async () => ({ sandboxed: false }), new AbortController().signal);
  expect(news).toContain(`Failed request: GET ${target.otherName}/data → localhost is off limits`);
  expect(connections).toBe(0);
});

test("says what is wrong with a call", async () => {
  const site = await startSite({});
  await site.close();
  expect((await act("navigate", { url: site.url })).text).toContain(`Nothing is listening at 127.0.0.1:${site.port}`);
  expect((await act("navigate", { url: "file:///notes.txt" })).outcome).toBe("denied");
  expect((await act("type", { ref: "e1" })).text).toContain("needs text");
  expect((await act("snapshot", { key: "a" })).text).toContain("does not take key");
  expect((await act("click", { ref: "#save" })).text).toContain("is not a reference");
  expect((await act("close")).text).toContain("Closed the browser.");
  expect((await act("snapshot")).text).toContain("Use the navigate action first");
});

test("without a browser, says how to get one", async () => {
  const { call } = await openCore({ settings: { "browser.executablePath": "no-such-browser" } });
  expect((await call("browser", { action: "tab_new" })).text).toContain(
    "codebuddy.browser.executablePath names no-such-browser",
  );
});

test("knows where Windows and macOS keep their browsers", () => {
  expect(browserCandidates("win32", { "ProgramFiles(x86)": "C:\\PF" }, "")).toContain(
    "C:\\PF\\Microsoft\\Edge\\Application\\msedge.exe",
  );
  expect(browserCandidates("darwin", {}, "/Users/a")).toContain(
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  );
});
