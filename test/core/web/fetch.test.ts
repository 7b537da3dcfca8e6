import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { htmlToMarkdown } from "../../../src/services/web/markdown";
import { splitPages } from "../../../src/services/web/paging";
import { openCore } from "../../support/core";
import { redirectTo, reply, startSite } from "./site";

test("keeps text, links, code and tables, and drops scripts and menus", () => {
  const html = `<html><head><title>Guide</title><style>p{}</style></head><body><nav><a href="/">Home</a></nav><script>x()</script>
    <p>Use <a href="../api#run">run_all</a>.</p><pre><code class="language-ts">a(\`\`\`);\n</code></pre>
    <table><thead><tr><th>Key</th><th>Use</th></tr></thead><tbody><tr><td>a|b</td><td><p>one</p></td></tr></tbody></table>`;
  expect(htmlToMarkdown(html, "http://docs.test/guide/start")).toBe(
    "# Guide\n\nUse [run_all](http://docs.test/api#run).\n\n````ts\na(```);\n````\n\n| Key | Use |\n| - | - |\n| a\\|b | one |",
  );
});

test("pages join up to the whole text, and none is too long or splits a character", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\n", "😀", "é"), maxLength: 200, size: "max" });
  const holds = (whole: string, size: number) => {
    const pages = splitPages(whole, size);
    return pages.join("") === whole && pages.every((page) => page.length <= size && page.isWellFormed());
  };
  await fc.assert(fc.property(text, fc.integer({ min: 2, max: 30 }), holds), { seed: 1 });
});

test("pages through one download, and asks once for the host", async () => {
  const site = await startSite({
    "/": Array.from({ length: 2000 }, (_, index) => `<p>Paragraph ${index}</p>`).join(""),
  });
  const { call, approvals } = await openCore();
  expect((await call("web_fetch", { url: site.url })).text).toMatch(
    /Paragraph 0\n[^]*\[Page 1 of 2\. Pass page=2 for more\.\]$/,
  );
  expect((await call("web_fetch", { url: site.url, page: 2 })).text).toMatch(/Paragraph 1999\n\n\[Page 2 of 2\.\]$/);
  expect((await call("web_fetch", { url: site.url, page: 3 })).text).toContain("There is no page 3");
  expect([site.requests.length, approvals.length]).toEqual([1, 1]);
});

test("a redirect to another host asks, and a no sends nothing there", async () => {
  const target = await startSite({ "/": "inner" });
  const site = await startSite({ "/": redirectTo(target.otherName) });
  let allow = false;
  const approve = async ({ title }: any): Promise<any> => ({
    choice: allow || !title.includes("localhost") ? "once" : "deny",
  });
  const { call } = await openCore({ user: { approve } });
  expect((await call("web_fetch", { url: site.url })).outcome).toBe("denied");
  expect(target.requests).toEqual([]);
  allow = true;
  expect((await call("web_fetch", { url: site.url })).text).toBe(`${target.otherName}/\n\ninner`);
});

test("reads other encodings, compressed bodies and plain text", async () => {
  const site = await startSite({
    "/latin": reply(200, "text/html", Buffer.from('<meta charset="windows-1252"><p>cr\xe8me</p>', "latin1")),
    "/zip": reply(200, "application/json", gzipSync('{"a": "<b>"}'), { "content-encoding": "gzip" }),
  });
  const { call } = await openCore();
  expect((await call("web_fetch", { url: `${site.url}/latin` })).data.content).toBe("crème");
  expect((await call("web_fetch", { url: `${site.url}/zip` })).data.content).toBe('{"a": "<b>"}');
});

test("stops at 5 MB, counted after decompression", async () => {
  const site = await startSite({
    "/": reply(200, "text/plain", gzipSync("line\n".repeat(4_000_000)), { "content-encoding": "gzip" }),
  });
  const result = await (await openCore()).call("web_fetch", { url: site.url });
  expect(result.text).toContain("Only its first 5 MB were read");
  expect(result.data.pages).toBe(Math.ceil((5 * 1024 * 1024) / 16_000));
});

test("a body that never ends meets the time limit", async () => {
  const site = await startSite({ "/": (response) => response.writeHead(200).write("a start") });
  const { call } = await openCore({ settings: { "web.fetchTimeout": 300 } });
  expect((await call("web_fetch", { url: site.url })).text).toContain("did not finish answering within 0.3 s");
});

test("says what went wrong", async () => {
  const site = await startSite({
    "/pdf": reply(200, "application/pdf", "%PDF"),
    "/loop": redirectTo("/loop"),
    "/ftp": redirectTo("ftp://localhost/"),
  });
  const { call } = await openCore();
  const failure = async (path: string) => {
    const { isError, text } = await call("web_fetch", { url: site.url + path });
    return isError ? text : "no error";
  };
  expect(await failure("/gone")).toContain("answered HTTP 404");
  expect(await failure("/pdf")).toContain("is not text (application/pdf)");
  expect(await failure("/loop")).toContain("redirects more than 10 times");
  expect(await failure("/ftp")).toContain("Only http and https");
  await site.close();
  expect(await failure("/")).toContain(`Nothing is listening at 127.0.0.1:${site.port}`);
  expect((await call("open_web_preview", { url: site.url })).text).toContain("needs the editor");
});
