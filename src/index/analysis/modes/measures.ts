import { count } from "../../../base/words";
import { cite, isCallable, type GraphView } from "../graph-view";
import { lengthOf } from "../source";
import { countBy, linesIn } from "../tally";
import { partNamed } from "../targets";
import type { Report } from "./report";

export function stats(view: GraphView, target: string | undefined): Report {
  const scope = partNamed(view, target);
  const files = scope.paths.map((path) => view.files.get(path)!);
  const definitions = scope.definitions();
  const labels = countBy(definitions, "label");
  const lines = scope.subject && scope.subject.label !== "File" ? lengthOf(scope.subject) : linesIn(files);
  const calls = view.linksOf(
    [...definitions.map(({ id }) => id), ...(scope.subject ? [scope.subject.id] : files.map(({ nodeId }) => nodeId))],
    "source",
    ["CALLS"],
  );
  const resolved = calls.filter(({ tier }) => tier !== "inferred").length;
  const testFiles = files.filter(({ isTest }) => isTest).length;
  const kinds = Object.entries(labels)
    .map(([label, total]) => `${label} ${total}`)
    .join(", ");
  const languages = [...Map.groupBy(files, ({ language }) => language ?? "other")].sort(
    (a, b) => linesIn(b[1]) - linesIn(a[1]),
  );
  return {
    headline: `${scope.name}: ${count(files.length, "file")} (${testFiles} of tests), ${count(lines, "line")}, ${count(definitions.length, "symbol")}${kinds && ` (${kinds})`}, ${count(resolved, "resolved call")}.`,
    summary: { files: files.length, testFiles, lines, symbols: definitions.length, labels, calls: resolved },
    items: languages.map(([language, own]) => ({
      language,
      fileCount: own.length,
      lines: linesIn(own),
      detail: `${language}: ${count(own.length, "file")}, ${count(linesIn(own), "line")}`,
    })),
  };
}

export function complexity(view: GraphView, target: string | undefined): Report {
  const scope = partNamed(view, target);
  const functions = scope.definitions().filter((entity) => isCallable(entity) && entity.complexity !== null);
  const values = functions.sort((a, b) => b.complexity! - a.complexity!).map((entity) => entity.complexity!);
  const mean = Math.round((10 * values.reduce((a, b) => a + b, 0)) / (values.length || 1)) / 10;
  const over10 = values.filter((value) => value > 10).length;
  return {
    headline: values.length
      ? `Cyclomatic complexity of ${count(values.length, "function")} in ${scope.name}: mean ${mean}, highest ${values[0]}, ${over10} over 10.`
      : `${scope.name} holds no function with a body.`,
    summary: { functions: values.length, mean, highest: values[0] ?? 0, over10 },
    items: functions.map((entity) => ({
      ...cite(entity),
      complexity: entity.complexity,
      lines: lengthOf(entity),
      detail: `complexity ${entity.complexity}, ${count(lengthOf(entity), "line")}`,
    })),
  };
}
