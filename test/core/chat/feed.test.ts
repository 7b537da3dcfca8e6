import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Emitter } from "../../../src/base/events";
import { TranscriptFeed } from "../../../src/editor/chat/transcript-feed";
import { applyUpdates } from "../../../webview-ui/src/chat/transcript/feed";
import { layOut } from "../../../webview-ui/src/chat/transcript/rows";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const said = (id: string, more = {}): any => ({
  id,
  turnId: "t",
  kind: "assistant",
  agent: "main",
  text: id,
  reasoning: "",
  streaming: true,
  ...more,
});
const tool = (id: string, more = {}): any => ({
  id,
  turnId: "t",
  kind: "tool",
  agent: "main",
  name: "task",
  args: {},
  status: "ok",
  text: "",
  ...more,
});
const approval = (id: string, more = {}): any => ({ id, turnId: "t", kind: "approval", status: "waiting", ...more });
const many = (length: number) => Array.from({ length }, (_, index) => said(`old${index}`));

/** A conversation that changes its items in place, and a page that gets its messages as JSON. */
function connect(items: any[]) {
  const events = new Emitter<any>();
  const source = { items, state: { id: "c" } as any, onEvent: events.event };
  const wire: string[] = [];
  let page: ReturnType<typeof applyUpdates>;
  const start = () =>
    new TranscriptFeed(source, { display: (label) => ({ icon: "tools", label, subject: "" }) }, (updates) => {
      wire.push(JSON.stringify(updates));
      page = applyUpdates(page, JSON.parse(wire.at(-1)!));
    });
  let feed = start();
  return {
    wire,
    shown: () => (vi.runAllTimers(), page!),
    add: (item: any) => (items.push(item), events.fire({ type: "item", item })),
    replace: (index: number, item: any) => events.fire({ type: "item", item: (items[index] = item) }),
    append: (item: any, text: string) => (
      (item.text += text),
      events.fire({ type: "delta", id: item.id, field: "text", text })
    ),
    truncate: (length: number) => ((items.length = length), events.fire({ type: "reset" })),
    earlier: () => feed.earlier(),
    reload: () => (feed.dispose(), (page = undefined), (feed = start())),
  };
}

test("streaming into 5,000 messages sends only the new text", () => {
  const chat = connect(many(5000));
  expect(chat.shown()).toMatchObject({ hidden: 4960, items: { length: 40 } });
  const reply = said("new", { text: "" });
  chat.add(reply);
  for (const word of ["one ", "two ", "three"]) chat.append(reply, word);
  expect(chat.shown().items.at(-1)).toMatchObject({ text: "one two three" });
  expect(chat.wire).toHaveLength(2);
  expect(chat.wire[1]!.length).toBeLessThan(250);
});

test("a request that waits is sent, however much has followed it", () => {
  expect(connect([...many(10), approval("asked"), ...many(100)]).shown().items[0]!.id).toBe("asked");
});

test("through any streaming, paging, restoring and reloading, the page holds exactly the conversation's end", async () => {
  const step = fc.tuple(
    fc.constantFrom("add", "append", "append", "replace", "earlier", "reload", "truncate", "wait"),
    fc.nat(),
  );
  const property = fc.property(fc.integer({ min: 1, max: 200 }), fc.array(step, { maxLength: 40 }), (length, steps) => {
    const items = many(length);
    const chat = connect(items);
    steps.forEach(([action, number], turn) => {
      const index = items.length - 1 - (number % 2 ? 0 : number % items.length);
      if (action === "add") chat.add(said(`new${turn}`));
      else if (action === "append") chat.append(items[index], ` ${turn}`);
      else if (action === "replace") chat.replace(index, { ...items[index], streaming: false });
      else if (action === "truncate") chat.truncate(index + 1);
      else if (action === "wait") chat.shown();
      else chat[action]();
    });
    const page = chat.shown();
    expect(page.items).toEqual(items.slice(page.hidden));
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test("subagents' steps nest under their own cards, and a folded card still shows what waits", () => {
  const items = [
    tool("a", { status: "running" }),
    tool("b"),
    ...[1, 2, 3, 4].flatMap((step) => [tool(`a${step}`, { parentId: "a" }), tool(`b${step}`, { parentId: "b" })]),
    approval("asked", { parentId: "b" }),
    said("empty", { text: "" }),
  ];
  const ids = (...opened: string[]) =>
    layOut(items, new Set(opened))
      .map(({ item }) => item.id)
      .join(" ");
  expect(ids()).toBe("a a2 a3 a4 b asked");
  expect(ids("b")).toBe("a a2 a3 a4 b b1 b2 b3 b4 asked");
});
