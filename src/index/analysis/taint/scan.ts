import { pacer } from "../../../base/pacer";
import { count, some } from "../../../base/words";
import { languageOf } from "../../../languages";
import type { Language } from "../../../languages/shared/language";
import { programReader, type ProgramReader } from "../../../languages/shared/program/read";
import { weaknesses, type TaintRules } from "../../../languages/shared/taint";
import type { Bridges } from "../bridges/bridges";
import { bySeverity, type Finding } from "../findings";
import { cite, type GraphView } from "../graph-view";
import { Flows } from "./flows";
import type { Hit } from "./interpreter";
import { chained, stepsOf, type Step } from "./values";

export interface SecurityFinding extends Finding {
  cwe: number;
  advice: string;
  source: { label: string; path: string; line: number };
  /** From the source to the sink. */
  flow: { path: string; line: number; note: string; code: string }[];
}

export interface SecurityScan {
  findings: SecurityFinding[];
  scannedFiles: number;
  /** What the scan did not cover. */
  notes: string[];
}

export async function scanSecurity(
  view: GraphView,
  bridges: Bridges,
  includeTests: boolean,
  signal: AbortSignal,
): Promise<SecurityScan> {
  const code = view.codeFiles().filter(({ isTest }) => includeTests || !isTest);
  const isDeclaration = (path: string): boolean => view.analysisOf(path).program?.declarationFiles?.test(path) ?? false;
  const rulesOf = (path: string): TaintRules | undefined =>
    isDeclaration(path) ? undefined : view.analysisOf(path).taint;
  const files = code.filter(({ path }) => rulesOf(path));
  const readers = new Map<Language | undefined, ProgramReader>();
  for (const [language, { program, taint }] of view.analyses)
    if (program && taint) readers.set(language, await programReader(language, program));
  const flows = new Flows(view, bridges, (path) => rulesOf(path) && readers.get(languageOf(path)));
  const handlers = new Set(bridges.routes.map(({ handler }) => handler.path));
  const pace = pacer(signal);
  for (const { path } of files) {
    await pace();
    if (handlers.has(path) || rulesOf(path)!.clue.test(view.project.readSource(path) ?? "")) flows.scan(path);
  }
  const bySink = Map.groupBy(
    flows.hits.filter(isDangerous),
    ({ weakness, sink }) => `${weakness} ${sink.path}:${sink.line}`,
  );
  const findings = [...bySink.values()].map((hits) => findingOf(view, clearest(hits), flows.upstream));
  const others = code.filter(({ path }) => !rulesOf(path) && !isDeclaration(path));
  const notes = [
    others.length > 0 &&
      `Not scanned: ${count(others.length, "file")} in ${[...new Set(others.map((file) => file.language))].join(", ")}.`,
    flows.incomplete.size > 0 && `Too large to follow to the end: ${some([...flows.incomplete], 5)}.`,
  ];
  return {
    findings: findings.sort(bySeverity),
    scannedFiles: files.length,
    notes: notes.filter((note) => note !== false),
  };
}

/** A browser that fetches an address forges no server's request, and a program's own user may open any file. */
function isDangerous({ taint: { origin }, weakness }: Hit): boolean {
  if (origin.kind !== "source") return false;
  if (origin.reach === "browser") return weakness === "html" || weakness === "code";
  return origin.reach === "remote" || weaknesses[weakness].severity === "critical";
}

function clearest(hits: Hit[]): Hit {
  const cost = ({ taint: { origin, trail } }: Hit): number =>
    stepsOf(trail).length + (origin.kind === "source" && origin.reach === "local" ? 1000 : 0);
  return hits.reduce((a, b) => (cost(b) < cost(a) ? b : a));
}

function findingOf(view: GraphView, { taint, weakness, sink }: Hit, upstream: Map<number, Step>): SecurityFinding {
  const origin = taint.origin as Extract<typeof taint.origin, { kind: "source" }>;
  const { rule, title, cwe, severity, advice } = weaknesses[weakness];
  const client = upstream.get(view.at(origin.path, origin.line)?.id ?? -1);
  const steps = stepsOf(chained(client, taint.trail));
  // One hop a line is enough to read: the last says where the value went, but the first names the source.
  const isWith = (step: Step, other?: Step): boolean => step.line === other?.line && step.path === other.path;
  const opening = steps.findIndex((step) => !isWith(step, steps[0]));
  const isKept = (step: Step, place: number): boolean =>
    place === 0 || (opening > 0 && place >= opening && !isWith(step, steps[place + 1]));
  const lines = new Map([...new Set(steps.map(({ path }) => path))].map((path) => [path, view.linesOf(path)]));
  const around = view.at(sink.path, sink.line);
  return {
    rule,
    severity: origin.reach === "local" ? "low" : severity,
    message: `${title}: ${origin.label} reaches ${sink.name}`,
    symbol: around && cite(around).symbol,
    path: sink.path,
    line: sink.line,
    cwe,
    advice,
    source: { label: origin.label, path: origin.path, line: origin.line },
    flow: steps
      .filter(isKept)
      .map((step) => ({ ...step, code: lines.get(step.path)?.[step.line - 1]?.trim().slice(0, 160) ?? "" })),
  };
}
