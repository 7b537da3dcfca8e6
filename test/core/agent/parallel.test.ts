import { describe, expect, test } from "vitest";
import { eventually, itemsOf, openChat, waitingItem } from "../../support/chat";
import { openCore } from "../../support/core";
import { call, type ModelRequest, type Reply } from "../../support/model-server";

const inBackground = call("Task", {
  subagent_type: "tester",
  description: "Look",
  prompt: "Check it",
  run_in_background: true,
});
const lastSaid = ({ messages }: ModelRequest) => messages.at(-1)!.text;

describe("a subagent in the background", () => {
  test("works on through other turns, asks for review, reports, and is undone with its turn", async () => {
    const go = Promise.withResolvers<Reply>();
    const script = {
      main: [inBackground, "Started.", "Meanwhile.", "It is fine."],
      tester: [() => go.promise, "REPORT"],
    };
    const { say, conversation, model, read, root, home } = await openChat(script, { files: { "a.txt": "one" } });
    expect([await say("Go"), await say("And you?")]).toEqual(["done", "done"]);
    expect(conversation.state).toMatchObject({
      activity: "idle",
      background: [{ role: "tester", assignment: "Check it" }],
    });

    const elsewhere = await (await (await openCore({ root, home })).core.conversations()).open(conversation.id);
    await expect(elsewhere.restore(conversation.items[0]!.turnId, "both")).rejects.toThrow("another window");

    go.resolve(call("Edit", { file_path: "a.txt", old_string: "one", new_string: "two" }));
    const { id } = await waitingItem(conversation, "review");
    expect(conversation.state.activity).toBe("waiting");
    conversation.answer(id, { kind: "review", decision: { accepted: "all" } });
    expect(await conversation.settled()).toBe("done");
    expect(lastSaid(model.requests.at(-1)!)).toMatch(/tester has ended[^]*REPORT/);
    expect([itemsOf(conversation, "assistant").at(-1)!.text, read("a.txt")]).toEqual(["It is fine.", "two"]);

    await conversation.restore(conversation.items[0]!.turnId, "both");
    expect(read("a.txt")).toBe("one");
  });

  test("reports into a running turn without starting another", async () => {
    const afterReport = async () => (
      await eventually(() => expect(conversation.state.background).toEqual([])),
      "Waiting."
    );
    const started = Promise.withResolvers<string>();
    const script = {
      main: [inBackground, () => (started.resolve("REPORT"), afterReport()), "Got it."],
      tester: [() => started.promise],
    };
    const { say, conversation, model } = await openChat(script);
    expect(await say("Go")).toBe("done");
    expect(lastSaid(model.requests.at(-1)!)).toContain("REPORT");
    expect(conversation.state.activity).toBe("idle");
  });

  test("that the user stops starts no paid turn, and the model hears of it with the next message", async () => {
    const script = {
      main: [inBackground, "Started.", "I see."],
      tester: [{ text: "Half", breakOff: "stall" as const }],
    };
    const { say, conversation, model } = await openChat(script);
    await say("Go");
    await conversation.stopInBackground(conversation.state.background[0]!.id);
    expect(conversation.state).toMatchObject({ activity: "idle", background: [] });
    await say("Next");
    expect(JSON.stringify(model.requests.at(-1)!.messages)).toContain("The user stopped it.");
  });
});

test("a fork has all before a message or up to an answer, and leaves the original as it is", async () => {
  const script = [{ reasoning: "Hm.", text: "Looking.", ...call("list_files") }, "One.", "Two."];
  const { say, conversation, conversations, model } = await openChat(script, {
    provider: "anthropic",
    model: "claude-sonnet-5-5",
  });
  await say("First");
  await say("Second");
  const before = [...conversation.items];
  const sentFrom = async ({ id }: { id: string }) => {
    model.play(["Forked."]);
    expect(await (await conversations.fork(conversation.id, id)).send({ text: "Instead" })).toBe("done");
    return model.requests.at(-1)!.messages.flatMap(({ role, text }) => (role === "tool" ? [] : text));
  };
  expect(await sentFrom(itemsOf(conversation, "user")[0]!)).toEqual(["Instead"]);
  expect(await sentFrom(itemsOf(conversation, "user")[1]!)).toEqual(["First", "Looking.", "One.", "Instead"]);
  expect(await sentFrom(itemsOf(conversation, "assistant")[0]!)).toEqual(["First", "Looking.", "Instead"]);
  expect(await sentFrom(itemsOf(conversation, "assistant")[2]!)).toEqual([
    "First",
    "Looking.",
    "One.",
    "Second",
    "Two.",
    "Instead",
  ]);
  expect([conversation.items, model.refusals]).toEqual([before, []]);
  expect((await conversations.list()).map(({ title }) => title).sort()).toEqual([
    "First",
    ...Array(4).fill("First (fork)"),
  ]);
});
