import { readFileSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findDate, readRange } from "../../../src/services/knowledge/team/dates";
import { readNotes } from "../../../src/services/knowledge/team/ingest";
import { People } from "../../../src/services/knowledge/team/people";
import { standup } from "../../../src/services/knowledge/team/standup";
import { openChat } from "../../support/chat";
import { openCore } from "../../support/core";
import { git, initRepository, tempFolder, writeFiles } from "../../support/folders";

const today = "2026-03-20";
const read = (notes: string, date?: string) =>
  readNotes(notes, { today, date, complete: async () => undefined, signal: new AbortController().signal });

describe("one standup, as people paste it", () => {
  test.each([
    [
      "bullets under names",
      "Standup 2026-03-17\n\nAlice\n- Yesterday: finished the login page (AB-1)\n- Today: export by Friday\n- Blockers: none\n\nBob\n- Blocked: waiting for Alice's review\n\nDecisions\n- Use SQLite",
    ],
    [
      "Markdown headings",
      "# Daily standup - March 17, 2026\r\n## Alice\r\n**Done**\r\n* login page AB-1\r\n**Next**\r\n* export, due Friday\r\n## Bob\r\n**Blockers**\r\n* review from Alice\r\n## Decisions\r\n1. Use SQLite",
    ],
    [
      "headings above names",
      "17.03.2026\nYesterday:\n- Alice: login page AB-1\nToday:\n- Alice: export by Friday\nBlockers:\n- Bob: waiting on Alice\nDecision: use SQLite",
    ],
    [
      "a line a person",
      "Tue 17 Mar\n• Alice – merged the login page AB-1, will do the export by Friday. No blockers.\n• Bob (backend): I'm blocked on Alice's review\nWe agreed to use SQLite.",
    ],
    [
      "prose",
      "Standup, 17th of March. \nAlice finished the login page, AB-1, and will write the export by Friday. Bob is stuck waiting for Alice to review. We decided to use SQLite.",
    ],
    [
      "Slack",
      "March 17th, 2026\nAlice  9:01 AM\nMorning all\nY: login page AB-1\nT: export by Friday\nBob  9:03 AM\nblocked by @alice\nwe agreed on SQLite",
    ],
    [
      "WhatsApp",
      "[17/03/2026, 09:01:10] Alice: Shipped the login page AB-1. I'll do the export by Friday\n[17/03/2026, 09:02:00] Bob: still waiting on Alice\n[17/03/2026, 09:03:00] Alice: we decided on SQLite",
    ],
    [
      "a table",
      "Date: 3/17/26\n| Who | Yesterday | Today | Blockers |\n|---|---|---|---|\n| Alice | login page AB-1 | export by Friday | - |\n| Bob | | | review from Alice |\n\nDecisions:\n- SQLite",
    ],
    [
      "a Slack export",
      JSON.stringify(
        [
          ["Alice", "Fixed the login page AB-1\nToday: export by Friday"],
          ["Bob", "Blocked on Alice. We agreed on SQLite"],
        ].map(([real_name, text]) => ({
          text,
          ts: String(new Date("2026-03-17T12:00").getTime() / 1000),
          user_profile: { real_name },
        })),
      ),
    ],
  ])("%s", async (_name, notes) => {
    const { standups } = await read(notes);
    expect(standups).toMatchObject([
      {
        date: "2026-03-17",
        participants: ["Alice", "Bob"],
        commitments: [
          { person: "Alice", action: expect.stringContaining("login page"), status: "done", ticketIds: ["AB-1"] },
          { person: "Alice", action: expect.stringContaining("export"), status: "pending", deadline: "2026-03-20" },
        ],
        blockers: [{ blocked: "Bob", owner: "Alice" }],
        decisions: [{ summary: expect.stringContaining("SQLite") }],
      },
    ]);
  });

  test("any text gives standups that can be stored, with the notes in them", async () => {
    const piece = fc.constantFrom(
      "Alice",
      "bob",
      ": ",
      " - ",
      "\n",
      "\n- ",
      "## ",
      "|",
      "\t",
      "Today",
      "blocked on ",
      "will ",
      "9:01",
      "[",
      "]",
      "3/4/26",
      "@",
      "'s ",
      "AB-1",
      ". ",
      "é",
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 30 }), async (pieces) => {
        const { standups } = await read(pieces.join(""));
        for (const one of standups) standup.parse(one);
        expect(
          standups
            .map(({ notes }) => notes)
            .join("")
            .replace(/\s/g, ""),
        ).toBe(pieces.join("").replace(/\s/g, ""));
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe("dates", () => {
  test.each([
    "2026-03-17",
    "2026/3/17",
    "20260317",
    "17/03/26",
    "03-17-2026",
    "17.3.2026",
    "Mar 17",
    "17 March 2026",
    "Tuesday, March 17th",
    "17. März 2026",
    "17 mars 2026",
    "17 de marzo de 2026",
    "2026年3月17日",
  ])("%s", (text) => expect(findDate(`Standup ${text}`, today)?.day).toBe("2026-03-17"));

  test("one without a year is never in the future, and one with two readings says so", async () => {
    expect(findDate("Dec 30", today)?.day).toBe("2025-12-30");
    expect((await read("03/02/2026\nAlice: will test")).remarks).toEqual([
      expect.stringContaining("read as 2026-03-02. If it means 2026-02-03"),
    ]);
    expect((await read("03/02/2026\nAlice: will test", "3 Feb")).standups[0]?.date).toBe("2026-02-03");
  });

  test.each([
    ["last 3 days", "2026-03-17", today],
    ["this week", "2026-03-16", today],
    ["last week", "2026-03-09", "2026-03-15"],
    ["last month", "2026-02-01", "2026-02-28"],
    ["yesterday", "2026-03-19", "2026-03-19"],
    ["since Monday", "2026-03-16", today],
    ["2026-03-01 to 5 March", "2026-03-01", "2026-03-05"],
  ])("the range %s", (text, from, to) => expect(readRange(text, today)).toEqual({ from, to }));
});

test("one person's names and addresses are merged, and a name that fits two people is not", () => {
  const people = new People([
    { name: "Alice Example", email: "alice@example.com" },
    { name: "aex", email: "ALICE@example.com" },
    { name: "Example, Álice", email: "a@work.example" },
    { name: "ae", email: "1+aex@users.noreply.github.com" },
    { name: "Alice" },
    ...["Bob One", "Bob Two"].map((name) => ({ name, email: "root@localhost" })),
    { name: "Bob T." },
  ]);
  expect(people.all.map(({ name }) => name)).toEqual(["Alice Example", "Bob One", "Bob Two"]);
  expect(people.find("a@work.example").name).toBe("Alice Example");
  expect(() => people.find("bob")).toThrow("could be Bob One or Bob Two");
  expect(() => people.find("Alise")).toThrow("Did you mean Alice");
});

test("the questions are answered from standups and git history together", { tags: "integration" }, async () => {
  const root = initRepository(tempFolder());
  writeFiles(root, { "src/auth/login.ts": "" });
  git(root, "add", "-A");
  git(
    root,
    "commit",
    "-qm",
    "Add login for #12",
    "--author",
    "Alice Example <alice@example.com>",
    "--date",
    "2026-03-10T12:00:00",
  );
  const { call, core } = await openCore({ root, settings: { "standup.myName": "alice" } });
  const notes = [
    "Core standup 9 March 2026\nAlice: will build the login #12. I'll write the docs.\nBob: blocked on Alice\nCarol: stuck on the flaky build",
    "Core standup 17 March 2026\nAlice: finished #12. Today I will review Bob's patch\nBob: still waiting on Alice's review",
  ].join("\n\n");
  const ask = async (tool: string, operation: string, args = {}) => (await call(tool, { operation, args })).text;
  await ask("standup_intelligence", "ingest", { notes });
  await ask("standup_intelligence", "ingest", { notes });
  core.gate.choose({ profile: "restricted" });
  expect((await call("standup_intelligence", { operation: "ingest", args: { notes } })).outcome).toBe("denied");

  expect(await ask("standup_intelligence", "my_tasks")).toBe(
    "Alice Example has 2 open commitments.\n- 2026-03-17 [pending] review Bob's patch\n- 2026-03-09 [pending] write the docs",
  );
  expect(await ask("standup_intelligence", "blockers")).toBe(
    "- 2026-03-17 Bob: Alice's review (owner: Alice Example)\n- 2026-03-09 Carol: the flaky build (owner: Carol)",
  );
  expect(await ask("standup_intelligence", "history", { ticketId: "12", dateRange: "2026-03-16 to 2026-03-18" })).toBe(
    "## 2026-03-17 Core: Alice Example, Bob\n- Alice Example [done] finished #12",
  );
  expect(await ask("team_graph", "person_profile", { person: "alice@example.com" })).toMatch(
    /commits code, reviews[^]*src\/auth \(1 commit\)[^]*2 standups; commitments: 1 of 3 done \(33%\)[^]*Bob: 2 meetings/,
  );
  expect(await ask("team_graph", "top_collaborators", { person: "Bob", limit: 1 })).toBe(
    "### Collaborators of Bob\n- Alice Example: 2 meetings",
  );
  expect(await ask("team_graph", "recurring_blockers")).toMatch(/\n- Alice Example, 2 times: Bob[^\n]*$/);
  expect(await ask("team_graph", "completion_trends", { person: "Alice" })).toMatch(
    /2026-03-16: 0 of 1 done \(0%\)\n- 2026-03-09: 1 of 2 done \(50%\)$/,
  );
  expect(await ask("team_graph", "ticket_history", { ticketId: 12 })).toMatch(
    /03-09 commitment[^]*03-10 commit, Alice Example[^]*03-17 commitment/,
  );
  expect(await ask("team_graph", "team_health")).toMatch(
    /2 standups[^]*3 blockers, 3 collaboration links[^]*Alice Example: 1 of 3/,
  );
  expect(await ask("team_graph", "team_summary")).toMatch(/Alice Example and Bob: 2 meetings[^]*Alice Example: 2$/);
  expect(await ask("team_graph", "team_health", { person: "x" })).toContain(
    "args.person: does not belong to team_health",
  );
});

test("a model reads the notes when there is one, and a bad answer falls back to their wording", async () => {
  const { call } = await openChat({
    completion: [
      '```json\n{"participants":["Alice"],"commitments":[{"person":"Alice","action":"Tests schreiben","deadline":null}]}\n```',
      "Sorry.",
    ],
  });
  const ingest = async (notes: string) =>
    (await call("standup_intelligence", { operation: "ingest", args: { notes } })).text;
  expect(await ingest("Alice schreibt heute Tests.")).toContain("- Alice [pending] Tests schreiben");
  expect(await ingest("Bob: will deploy")).toMatch(/- Bob \[pending\] deploy[^]*The model could not read/);
});

test("the first stored formats of standups and decisions open whole, past a damaged line", async () => {
  const stored = (name: string) => readFileSync(path.join(import.meta.dirname, "../../fixtures/stored", name), "utf8");
  const {
    call,
    read: file,
    reviews,
  } = await openCore({
    files: {
      ".codebuddy/standups.jsonl": `${stored("standups-v1.jsonl")}{"date":`,
      ".codebuddy/decisions.md": stored("decisions-v1.md"),
    },
  });
  await call("standup_intelligence", { operation: "ingest", args: { notes: "2026-03-18\nBob: will rest" } });
  const { data, text } = await call("standup_intelligence", { operation: "history" });
  const { v, notes, datedInNotes, ...first } = JSON.parse(stored("standups-v1.jsonl"));
  expect(data.standups).toEqual([expect.objectContaining({ date: "2026-03-18" }), first]);
  expect(text).toContain("standups.jsonl:2 is not JSON");

  expect((await call("manage_adr", { mode: "sections" })).text).toBe("PURPOSE\nSTACK");
  await call("manage_adr", { mode: "update", content: "## PURPOSE\nNew.\n" });
  expect([reviews.length, file(".codebuddy/decisions.md"), (await call("manage_adr", { mode: "get" })).text]).toEqual([
    1,
    "## PURPOSE\nNew.\n",
    "## PURPOSE\nNew.\n",
  ]);
});
