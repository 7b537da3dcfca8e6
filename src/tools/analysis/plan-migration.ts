import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import { count } from "../../base/words";
import type { MigrationPlan } from "../../index/analysis/migration/plan";
import { pathsIn } from "../../index/process/references";
import { languagesNamed } from "../../languages";
import { languages } from "../../languages/registry";
import { lines } from "../graph/format";
import { askIndex, targetArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { located } from "./shared";

const targetLanguages = languages.filter((it) => it.isMigrationTarget).map(({ id }) => id);
const mostLines = 60;

function section(heading: string, entries: string[]): string[] {
  const rest =
    entries.length > mostLines ? [`… and ${entries.length - mostLines} more; format "json" has them all.`] : [];
  return entries.length ? [heading, ...[...entries.slice(0, mostLines), ...rest].map((entry) => `  ${entry}`)] : [];
}

function describe({ targetLanguage, steps, omitted, libraries, effort, risks, unsupported }: MigrationPlan): string {
  const needed = steps.filter(({ requested }) => !requested).length;
  return lines(
    `Migration to ${targetLanguage}: ${count(steps.length - needed, "symbol")} asked for, with ${count(needed, "dependency", "dependencies")}.`,
    section(
      "Order, dependencies first:",
      steps.map(
        (step) =>
          `${step.order}. ${located(step)} (${step.language}, ${count(step.lines, "line")}${step.requested ? "" : ", needed"})`,
      ),
    ),
    omitted > 0 &&
      `At least ${omitted} further dependencies are left out, so the effort is too low. Migrate a smaller part first.`,
    section(
      "Libraries:",
      libraries.map(({ library, job, replacement }) =>
        replacement ? `${library} → ${replacement} (${job}; inferred from a built-in table)` : `${library} → unknown`,
      ),
    ),
    `Effort (estimated): ${effort.hours[0]} to ${effort.hours[1]} hours. Method: ${effort.method}`,
    section(
      "Risks:",
      risks.map((risk) => `${located(risk)} ${risk.risk}`),
    ),
    section(
      `Unsupported in ${targetLanguage} (found by text patterns):`,
      unsupported.map((it) => `${located(it)}: ${it.construct}; use ${it.instead}`),
    ),
  );
}

export const planMigration = defineTool({
  name: "plan_migration",
  group: "analysis",
  effect: "read",
  description:
    "Plan porting symbols to another language: dependency order, library counterparts, estimated effort, risks and unsupported constructs.",
  input: z.object({
    symbolName: z.string().min(1).optional(),
    symbolNames: z.array(z.string().min(1)).min(1).max(100).optional(),
    targetLanguage: z.string().min(1).describe(targetLanguages.join(", ")),
    format: z.enum(["text", "json"]).default("text"),
    ...targetArgs,
  }),
  display: {
    icon: "arrow-swap",
    label: "Plan a migration",
    subject: ({ symbolName, targetLanguage }) => symbolName ?? targetLanguage,
  },
  paths: ({ symbolName, symbolNames = [] }) => pathsIn(symbolName, ...symbolNames),
  aliases: ["bb_migrate"],
  run: (args, context: IndexContext) => {
    if (!args.symbolName === !args.symbolNames)
      throw new ArgumentError(`Pass either symbolName or symbolNames${args.symbolName ? ", not both" : ""}.`);
    const targetLanguage = languagesNamed(args.targetLanguage).find((it) => it.isMigrationTarget)?.id;
    if (!targetLanguage)
      throw new ToolError(
        `targetLanguage ${args.targetLanguage} is not supported. Choose from ${targetLanguages.join(", ")}.`,
      );
    const symbolNames = args.symbolNames ?? [args.symbolName!];
    return askIndex(context, "planMigration", { symbolNames, targetLanguage }, args, (plan) =>
      args.format === "json" ? JSON.stringify(plan) : describe(plan),
    );
  },
});
