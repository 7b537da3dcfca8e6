import { splitLines } from "../../../base/lines";
import type { Finding, Severity } from "../findings";
import { isCallable, type Entity, type GraphView } from "../graph-view";
import { lengthOf, parametersOf } from "../source";

export interface PatternFinding extends Finding {
  category: "orphaned" | "anti-pattern";
  confidence: number;
}

interface Measure {
  rule: string;
  limit: number;
  of(entity: Entity, view: GraphView): number;
  describe(value: number): string;
}

const measures: Measure[] = [
  {
    rule: "high-complexity",
    limit: 20,
    of: (it) => (isCallable(it) ? (it.complexity ?? 0) : 0),
    describe: (n) => `has a cyclomatic complexity of ${n}`,
  },
  {
    rule: "long-function",
    limit: 120,
    of: (it) => (isCallable(it) ? lengthOf(it) : 0),
    describe: (n) => `is ${n} lines long`,
  },
  {
    rule: "many-parameters",
    limit: 7,
    of: (it) => (isCallable(it) ? parametersOf(it).length : 0),
    describe: (n) => `takes ${n} parameters`,
  },
  {
    rule: "god-class",
    limit: 30,
    of: (it, view) => (it.label === "Class" ? view.membersOf(it).filter(isCallable).length : 0),
    describe: (n) => `has ${n} methods`,
  },
];

/** An empty handler with a comment in it says why, and is left alone. */
const swallowed =
  /^[^/*#\n]*\bcatch\s*(\([^()]*\))?\s*\{\s*\}|^[ \t]*except( (Base)?Exception)?:[ \t]*\r?\n\s*pass[ \t]*\r?$/gm;

export function antiPatternsIn(view: GraphView, path: string): PatternFinding[] {
  const common = { category: "anti-pattern", path } as const;
  const findings = view.definitionsIn(path).flatMap((entity) =>
    measures.flatMap(({ rule, limit, of, describe }): PatternFinding[] => {
      const value = of(entity, view);
      if (value <= limit) return [];
      const severity: Severity = value > 2 * limit ? "medium" : "low";
      const confidence = Math.min(0.95, Math.round((0.4 + (0.25 * value) / limit) * 100) / 100);
      const message = `${entity.symbolId} ${describe(value)} (limit ${limit})`;
      return [{ ...common, rule, severity, confidence, message, line: entity.line, symbol: entity.symbolId }];
    }),
  );
  const source = view.project.readSource(path) ?? "";
  for (const { index } of source.matchAll(swallowed)) {
    const line = splitLines(source.slice(0, index)).length;
    const message = "Every error is caught and dropped";
    findings.push({
      ...common,
      rule: "swallowed-error",
      severity: "low",
      confidence: 0.8,
      message,
      line,
      symbol: view.at(path, line)?.symbolId,
    });
  }
  return findings;
}
