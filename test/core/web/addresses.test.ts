import * as fc from "fast-check";
import { expect, test } from "vitest";
import { AddressRule, parseWebUrl, refusalOf } from "../../../src/services/web/addresses";
import { download } from "../../../src/services/web/download";
import { redirectTo, startSite } from "./site";

// Nothing in this file connects anywhere but to its own loopback servers.
const settings = (listed: string[] = []): any => ({ get: () => listed });

test.each(["127.0.0.1", "127.8.9.1", "::1", "::ffff:127.0.0.1", "93.184.216.34", "2606:4700::1111"])(
  "allows %s",
  (address) => {
    expect(refusalOf(address, address, [])).toBeUndefined();
  },
);

test.each([
  ["10.1.2.3", "private"],
  ["172.16.0.1", "private"],
  ["192.168.1.1", "private"],
  ["100.64.0.1", "private"],
  ["fd00::1", "private"],
  ["::ffff:10.0.0.1", "private"],
  ["64:ff9b::a00:1", "private"],
  ["169.254.1.1", "link-local"],
  ["fe80::1", "link-local"],
  ["0.0.0.0", "Use localhost"],
])("refuses %s", (address, why) => {
  expect(refusalOf("site.test", address, [])).toContain(why);
});

test("the setting lists names, wildcards, addresses and ranges, and no more", () => {
  const allows = (entry: string) => refusalOf("Wiki.corp.test.", "10.1.2.3", [entry]) === undefined;
  expect(["wiki.corp.test", "*.corp.test", "10.1.2.3", "10.0.0.0/8"].filter(allows)).toHaveLength(4);
  expect(["corp.test", "*.p.test", "10.1.2.4", "10.2.0.0/16", "fd00::/8", "", "*"].filter(allows)).toEqual([]);
});

test("a private address is refused however it is spelled", async () => {
  const rule = new AddressRule(settings());
  const byte = fc.integer({ min: 0, max: 255 });
  const spellings = fc.tuple(byte, byte, byte).chain(([b, c, d]) => {
    const number = 10 * 2 ** 24 + b * 2 ** 16 + c * 256 + d;
    return fc.constantFrom(
      `10.${b}.${c}.${d}`,
      `${number}`,
      `0x${number.toString(16)}`,
      `012.${b}.${c}.${d}`,
      `[::ffff:10.${b}.${c}.${d}]`,
    );
  });
  await fc.assert(
    fc.property(spellings, (host) => void expect(() => rule.checkUrl(`http://${host}/`)).toThrow("private address")),
    { seed: 1 },
  );
});

test("takes only http and https, up to 8192 characters, and a dev server without its scheme", () => {
  for (const url of [
    "file:///notes.txt",
    "javascript:1",
    "data:text/html,a",
    "ftp://a.test",
    "view-source:http://a.test",
  ]) {
    expect(() => parseWebUrl(url)).toThrow("Only http and https");
  }
  expect(() => parseWebUrl(`http://a.test/${"a".repeat(8192)}`)).toThrow("8192");
  expect(() => parseWebUrl("just words")).toThrow("is not a URL");
  expect(parseWebUrl("localhost:3000/a").href).toBe("http://localhost:3000/a");
});

test("a name is refused if any of its addresses is private", async () => {
  const rule = new AddressRule(settings(), async () =>
    ["127.0.0.1", "192.168.0.9"].map((address) => ({ address, family: 4 })),
  );
  await expect(rule.pin("mixed.test")).rejects.toThrow("mixed.test leads to 192.168.0.9, a private address");
});

const options = (rule: AddressRule) => ({
  rule,
  timeoutMs: 60_000,
  signal: new AbortController().signal,
  approve: async () => {},
});

test("connects to the address that was checked, without resolving the name again", async () => {
  const site = await startSite({ "/": "here" });
  const asked: string[] = [];
  const rule = new AddressRule(settings(), async (name) => (asked.push(name), [{ address: "127.0.0.1", family: 4 }]));
  const { body } = await download(new URL(`http://pinned.test:${site.port}/`), options(rule));
  expect([String(body), asked, site.requests[0].headers.host]).toEqual([
    "here",
    ["pinned.test"],
    `pinned.test:${site.port}`,
  ]);
});

test("the rule is applied again after a redirect", async () => {
  const target = await startSite({ "/": "inner" });
  const site = await startSite({ "/": redirectTo(target.otherName) });
  const rule = new AddressRule(settings(), undefined, (name) =>
    name === "localhost" ? "localhost is off limits" : undefined,
  );
  await expect(download(new URL(site.url), options(rule))).rejects.toThrow("off limits");
  expect(target.requests).toEqual([]);
});
