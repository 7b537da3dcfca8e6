import { z } from "zod";
import { count, shorten, some } from "../../base/words";
import type { Architecture } from "../../index/analysis/architecture";
import { located } from "../analysis/shared";
import { defineTool } from "../tool";
import { renamed } from "../translation";
import { answerBudget } from "./budget";
import { askIndex, targetArgs, type IndexContext } from "./shared";

const names = ["overview", "patterns", "call-graph", "middleware", "endpoints", "models"] as const;
type SectionName = (typeof names)[number];

/** Leaves room within the budget for headings and the index's own notes. */
const budget = answerBudget - 500;

const sections: Record<SectionName, (architecture: Architecture) => string[]> = {
  overview: ({ name, languages, testFiles, folders, packages, entryPoints }) =>
    [
      `${name}: ${languages.map((it) => `${it.language} ${count(it.fileCount, "file")}, ${count(it.lines, "line")}`).join("; ") || "no source code"}; ${count(testFiles, "test file")}`,
      packages.length > 0 && `Packages: ${some(packages, 15)}`,
      entryPoints.length > 0 && `Entry points: ${some(entryPoints.map(located), 6)}`,
      ...folders.map(
        (it) =>
          `${it.path}/ ${count(it.fileCount, "file")}${it.imports.length ? `, imports ${some(it.imports, 4)}` : ""}`,
      ),
    ].filter((line) => line !== false),
  patterns: ({ patterns }) =>
    patterns.map(({ name, count: total, examples }) => `${name}: ${total}, such as ${located(examples[0]!)}`),
  "call-graph": ({ mostCalled, importCycles, bridges }) => [
    [
      count(importCycles, "import cycle"),
      ...Object.entries(bridges).map(([kind, total]) => count(total, `${kind} bridge`)),
    ].join(", "),
    ...mostCalled.map((it) => `${located(it)}: ${count(it.callers, "caller")}`),
  ],
  middleware: ({ middleware }) => middleware.map((it) => `${it.name} (${it.framework}) ${it.path}:${it.line}`),
  endpoints: ({ endpoints }) =>
    endpoints.map(
      ({ route, handler, path, line, middleware }) =>
        `${route} → ${located({ symbol: handler.includes(" ") ? undefined : handler, path, line })}${middleware.length ? ` [${middleware.join(", ")}]` : ""}`,
    ),
  models: ({ models }) =>
    models.map(
      (it) => `${it.name} (${it.framework}) ${it.path}:${it.line}${it.fields.length ? `: ${some(it.fields, 12)}` : ""}`,
    ),
};

/** Sections take a line each in turn, so that a long one crowds out no other. */
function fitted(all: string[][], room: number): number[] {
  const shown = all.map(() => 0);
  for (let round = 0; all.some((own, place) => shown[place] === round && round < own.length); round++)
    all.forEach((own, place) => {
      const cost = Buffer.byteLength(own[round] ?? "") + 1;
      if (shown[place] !== round || round >= own.length || cost > room) return;
      room -= cost;
      shown[place]++;
    });
  return shown;
}

export const getArchitectureKnowledge = defineTool({
  name: "get_architecture_knowledge",
  group: "graph",
  effect: "read",
  description:
    "A map of the project in at most 6 KB: layout, patterns, most called code, middleware, endpoints and data models.",
  input: z.object({
    section: z.enum(["all", ...names]).default("all"),
    offset: z.number().int().min(0).default(0).describe("Lines to skip in each section"),
    ...targetArgs,
  }),
  display: { icon: "layers", label: "Architecture", subject: ({ section }) => section },
  aliases: ["get_architecture"],
  translate: (args) => renamed(args, { aspects: undefined }),
  run: async (args, context: IndexContext) => {
    const { section, offset } = args;
    const chosen = section === "all" ? names : [section];
    const room = budget / (await context.index.places(args)).length;
    return askIndex(context, "architecture", {}, args, (architecture) => {
      const all = chosen.map((name) =>
        sections[name](architecture)
          .slice(offset)
          .map((line) => shorten(line, 500)),
      );
      const shown = fitted(all, room);
      const blocks = chosen.map((name, place) => {
        const [own, taken] = [all[place]!, shown[place]!];
        const rest =
          own.length > taken ? [`… ${own.length - taken} more: pass section="${name}", offset=${offset + taken}.`] : [];
        return [
          `## ${name}`,
          ...(own.length ? own.slice(0, taken) : [offset ? "No more." : "None found."]),
          ...rest,
        ].join("\n");
      });
      const taken = <T>(name: SectionName, items: T[]): T[] =>
        items.slice(offset, offset + (shown[chosen.indexOf(name)] ?? 0));
      const { endpoints, models, middleware, entryPoints, packages } = architecture;
      const lists = {
        endpoints: taken("endpoints", endpoints),
        models: taken("models", models),
        middleware: taken("middleware", middleware),
      };
      const truncated = all.some((own, place) => own.length > shown[place]!);
      return {
        text: blocks.join("\n"),
        data: {
          ...architecture,
          ...lists,
          entryPoints: entryPoints.slice(0, 20),
          packages: packages.slice(0, 50),
          truncated,
        },
      };
    });
  },
});
