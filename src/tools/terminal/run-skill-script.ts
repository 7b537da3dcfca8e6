import { readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import type { Skills } from "../../services/knowledge/skills";
import { reportOf } from "../../services/shell/report";
import type { Shell } from "../../services/shell/shell";
import { defineTool, type ToolContext, type ToolServices } from "../tool";

type Services = { skills: Skills; shell: Shell };

const python = process.platform === "win32" ? "python" : "python3";
const interpreters: Record<string, string[]> = {
  ".py": [python],
  ".js": ["node"],
  ".mjs": ["node"],
  ".cjs": ["node"],
  ".ts": ["node"],
  ".sh": ["bash"],
  ".bash": ["bash"],
  ".rb": ["ruby"],
  ".ps1": ["pwsh", "-NoProfile", "-File"],
};

const input = z.object({
  skill: z.string().min(1),
  script: z.string().min(1).describe("As the skill lists it"),
  args: z.array(z.string()).default([]),
});

/** Scripts lose their execute bit in archives and have none on Windows, so the interpreter is always named. */
async function commandFor({ skill, script, args }: z.output<typeof input>, skills: Skills): Promise<string[]> {
  const file = skills.fileOf(await skills.named(skill), script, "scripts");
  const [, named] = /^#!\s*(?:\S*env\s+(?:-S\s+)?)?(.+)/.exec((await readFile(file)).subarray(0, 200).toString()) ?? [];
  const [program = "", ...flags] = named?.trim().split(/\s+/) ?? [];
  const fromFirstLine = program ? [path.posix.basename(program).replace(/^python3?$/, python), ...flags] : undefined;
  return [...(fromFirstLine ?? interpreters[path.extname(file).toLowerCase()] ?? []), file, ...args];
}

export const runSkillScript = defineTool({
  name: "run_skill_script",
  group: "terminal",
  effect: "act",
  description: "Run a script that a skill ships, in the workspace.",
  input,
  display: { icon: "terminal", label: "Run script", subject: ({ script }) => script },
  access: async (args, { skills, workspace }: ToolServices<Services>) => [
    { kind: "program", argv: await commandFor(args, skills), cwd: workspace.root },
  ],
  run: async (args, context: ToolContext<Services>) =>
    reportOf(
      await context.shell.run({ argv: await commandFor(args, context.skills), cwd: context.workspace.root }, context),
    ),
});
