import { symlinkSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { stringify } from "yaml";
import { z } from "zod";
import { describe, expect, test } from "vitest";
import { builtInSkills } from "../../../src/services/knowledge/built-in-skills";
import { parseFrontMatter } from "../../../src/services/knowledge/front-matter";
import { catalogue } from "../../../src/tools/catalogue";
import { openChat } from "../../support/chat";
import { openCore, type CoreOptions } from "../../support/core";
import { writeFiles, type Files } from "../../support/folders";
import { call } from "../../support/model-server";

const skill = (name: string, body = "Body.", more = "") =>
  `---\nname: ${name}\ndescription: About ${name}\n${more}---\n${body}\n`;

async function prompt(files: Files, options: CoreOptions = {}) {
  const opened = await openCore({ files, ...options });
  return { ...opened, text: (await opened.core.guidance.sections()).map(({ text }) => text).join("\n") };
}

describe("instructions", () => {
  test("other agents' files all count, and of our own rules the first found", async () => {
    const { text } = await prompt({
      ...{ "AGENTS.md": "ONE", "CLAUDE.md": "TWO", ".github/copilot-instructions.md": "THREE" },
      ...{ ".codebuddyrules": "FOUR", "CODEBUDDY.md": "UNUSED", ".codebuddy/rules/a.md": "UNUSED" },
    });
    expect(text).toMatch(/ONE[^]*TWO[^]*THREE[^]*FOUR/);
    expect(text).not.toContain("UNUSED");
    expect((await prompt({ ".codebuddy/rules/b.md": "BEE", ".codebuddy/rules/a.md": "AY" })).text).toMatch(/AY[^]*BEE/);
  });

  test("an oversized rules file is cut, and the line is named", async () => {
    const { text, notices } = await prompt({ ".codebuddy/rules.md": "123456789\n".repeat(1000) });
    expect(text.match(/123456789/g)).toHaveLength(800);
    expect(notices).toEqual([expect.stringMatching(/^\.codebuddy\/rules\.md:801 .*rules\.maxTokens/)]);
  });

  test("a link to a secret is not followed into the prompt", async () => {
    const { core, root, notices } = await openCore({ files: { ".env": "CANARY" } });
    symlinkSync(".env", path.join(root, "AGENTS.md"));
    expect(JSON.stringify(await core.guidance.sections())).not.toContain("CANARY");
    expect(notices).toEqual([expect.stringContaining("secret")]);
  });

  test("nested AGENTS.md files arrive once, outermost first, when the agent works under them", async () => {
    const files = {
      "a/AGENTS.md": "OUTER",
      "a/b/AGENTS.md": "INNER",
      "a/b/x.txt": "x",
      "a/y.txt": "y",
      "c/AGENTS.md": "ELSEWHERE",
    };
    const { say, model } = await openChat(
      [...["a/b/x.txt", "a/y.txt"].map((filePath) => call("analyze_files_for_question", { filePath })), "Done."],
      { files },
    );
    await say("Go");
    const { system, results } = model.requests.at(-1)!;
    expect(system).not.toMatch(/OUTER|INNER|ELSEWHERE/);
    expect(results).toEqual([expect.stringMatching(/^1\tx[^]*OUTER[^]*INNER/), "1\ty"]);
  });
});

describe("skills", () => {
  test("seven are built in, and they name only tools that exist", async () => {
    const names = (await (await openCore()).core.skills.list()).map(({ name }) => name);
    expect(names).toEqual([
      "index",
      "force-reindex",
      "explore",
      "risk-assessment",
      "bug-hunt",
      "data-driven-generation",
      "mr-review",
    ]);
    const modes = ["test_gaps"];
    const mentioned = builtInSkills.flatMap((text) =>
      [...text.matchAll(/`([a-z]+_[a-z_]+)`/g)].map(([, name]) => name!),
    );
    expect(mentioned.filter((name) => !modes.includes(name) && !catalogue.some((tool) => tool.name === name))).toEqual(
      [],
    );
  });

  test("the project's outrank the user's, and those the built-in ones; only descriptions are in the prompt", async () => {
    const { core, host, call } = await openCore({
      files: {
        ".codebuddy/skills/a/SKILL.md": skill("a", "PROJECT"),
        ".claude/skills/b/SKILL.md": skill("b"),
        ".claude/skills/b/references/r.md": "REFERENCE",
      },
    });
    writeFiles(host.userHome, {
      ".codebuddy/skills/a/SKILL.md": skill("a", "USER"),
      ".codebuddy/skills/explore/SKILL.md": skill("explore", "MINE"),
    });
    const sections = JSON.stringify(await core.guidance.sections());
    expect(sections).toContain("b: About b");
    expect(sections).not.toContain("PROJECT");
    expect(
      (await call("load_tools", { groups: ["skill:a", "skill:explore", "skill:b/references/r.md"] })).text,
    ).toMatch(/PROJECT[^]*MINE[^]*REFERENCE/);
    expect((await call("load_tools", { groups: ["skill:b/../../../.codebuddy/skills/a/SKILL.md"] })).text).toContain(
      "outside the folder",
    );
  });

  test.each<[string, (text: string) => string | Buffer]>([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR", (text) => text.replaceAll("\n", "\r")],
    ["a BOM", (text) => `\uFEFF${text}`],
    ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["a blank first line and trailing spaces", (text) => `\n${text.replaceAll("\n", "  \n")}`],
  ])("a skill saved with %s works", async (_name, save) => {
    const { core } = await openCore({
      files: { ".agents/skills/a/SKILL.md": save("---\nname: a\ndescription: Use when: café\n---\nBody.\n") },
    });
    expect(await core.skills.named("a")).toMatchObject({ description: "Use when: café", body: "Body." });
  });

  test("front matter that is wrong is named with its line, and the rest go on", async () => {
    const { core, notices, text } = await prompt({
      ".codebuddy/skills/a/SKILL.md": "---\nname: a\ndescription: [open\nlicense: x\n---\n",
      ".codebuddy/skills/b/SKILL.md": "---\ndescription: x\nname: Not Valid\n---\n",
      ".codebuddy/skills/c/SKILL.md": skill("c"),
      ".codebuddy/agents/r.md": "no header",
    });
    expect(await core.guidance.roles()).toEqual([]);
    expect(text).toContain("c: About c");
    expect(notices).toEqual([
      expect.stringMatching(/a\/SKILL\.md:4 .*not YAML/),
      expect.stringMatching(/b\/SKILL\.md.*names the skill not-valid/),
      expect.stringMatching(/agents\/r\.md:1 /),
    ]);
  });

  test("as a slash command it narrows the tools, and its script asks like any command", async () => {
    const files = {
      ".codebuddy/skills/greet/SKILL.md": skill("greet", "Greet $ARGUMENTS.", "allowed-tools: git_read Bash(git:*)\n"),
      ".codebuddy/skills/greet/scripts/hi.mjs": "console.log(`hi ${process.argv[2]}`)",
    };
    const steps = [
      call("run_skill_script", { skill: "greet", script: "hi.mjs", args: ["a; b"] }),
      call("edit_file", { filePath: "x", mode: "overwrite", content: "" }),
      "Done.",
    ];
    const { conversation, say, model, caller, approvals } = await openChat(steps, { files });
    conversation.answerThrough(caller().user);
    await say("/greet the $& team");
    expect(model.requests[0]!.messages[0]?.text).toMatch(/Greet the \$& team\.[^]*scripts\/hi\.mjs/);
    expect(model.requests[0]!.messages[0]?.text).toMatch(/call_tool:\n(.*\n)*git_read: /);
    expect(approvals).toMatchObject([{ subject: expect.stringContaining("hi.mjs") }]);
    expect(model.requests[2]!.results).toEqual([
      expect.stringContaining("hi a; b"),
      expect.stringContaining("may not use edit_file"),
    ]);
  });

  test("a turn that is tried again keeps the skill's narrower tools", async () => {
    const files = { ".codebuddy/skills/look/SKILL.md": skill("look", "Only look.", "allowed-tools: git_read\n") };
    const { conversation, say, model } = await openChat(
      [{ status: 400 }, call("edit_file", { filePath: "x", content: "" }), "Looked."],
      { files },
    );
    expect([await say("/look"), await conversation.retry()]).toEqual(["failed", "done"]);
    expect(model.requests[2]!.lastResult).toContain("may not use edit_file");
  });
});

describe("front matter", () => {
  const schema = z.object({ description: z.string() });

  test("gives back whatever YAML wrote", async () => {
    await fc.assert(
      fc.property(fc.string(), (description) => {
        expect(parseFrontMatter(`---\n${stringify({ description })}---\nBody`, schema)).toEqual({
          kind: "parsed",
          fields: { description },
          body: "Body",
        });
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("answers any text with fields or with a line of that text", async () => {
    const piece = fc.constantFrom(
      "---",
      "\n",
      "\r\n",
      "description",
      ": ",
      "- ",
      "[",
      "{",
      '"',
      "&a ",
      "*a",
      "!!x ",
      "|",
      "\t",
      " ",
      "#",
      "%",
      "? ",
      "é",
    );
    await fc.assert(
      fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
        const text = `---\n${pieces.join("")}\n---\n`;
        const result = parseFrontMatter(text, schema);
        if (result.kind === "invalid") expect(text.split("\n")[result.line - 1]).toBeDefined();
        else expect(result.fields.description).toBeTypeOf("string");
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
