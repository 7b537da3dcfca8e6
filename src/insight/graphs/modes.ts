import type { DatabaseSync } from "node:sqlite";
import { symbolNamed } from "../../analysis/targets";
import { ToolError } from "../../base/errors";
import { count } from "../../base/words";
import type { IndexedProject } from "../../graph/extension";
import { diffSymbols } from "../../graph/queries/diff";
import { requireFile } from "../../graph/queries/find";
import { impactOf, impactOfNodes } from "../../graph/queries/impact";
import { callTypes } from "../../graph/queries/links";
import { symbolsIn, type GraphSymbol } from "../../graph/queries/symbols";
import type { Graph, GraphQuestion } from "../../protocol/graph";
import { describeCalls, describeImpact, filesOf, measure } from "../counts";
import { among, around, codeFiles, fileLinks, modules } from "./files";
import { fileEdgeTypes } from "./scopes";
import { nodeOf } from "./sketch";
import { dependents, neighbourhood } from "./symbols";

/** As deep as `impact` looks for tests, so that it costs nothing more. */
const furthest = 10;

/** What the panel draws. */
export async function graphOfMode(
  project: IndexedProject,
  question: GraphQuestion,
  signal: AbortSignal,
): Promise<Graph> {
  const { db } = project;
  const { mode, subject, depth } = question;
  const limits = { maxNodes: question.maxNodes, maxLinks: 5000 };
  switch (mode) {
    case "calls":
    case "impact": {
      const symbol = subjectOf(db, question);
      const { counts, impact } = measure(db, symbol, mode === "impact" ? depth : undefined);
      const inFile = symbol.label === "File" ? symbolsIn(db, symbol.path) : [];
      const sketch =
        mode === "calls"
          ? neighbourhood(db, [symbol, ...inFile], callTypes, question)
          : dependents(db, [symbol], impactOf(db, [symbol], furthest), question);
      const calls = symbol.label === "File" ? count(inFile.length, "symbol") : describeCalls(counts);
      const summary = `${calls} · ${describeImpact(counts)}`;
      return sketch.finish({ title: nodeOf(symbol).name, summary, tests: filesOf(impact.tests) }, limits);
    }
    case "files": {
      const links = fileLinks(db, fileEdgeTypes);
      if (!subject) {
        const about = { title: "Files", summary: count(links.files.size, "file") };
        return among(links, [...links.files.keys()], false).finish(about, limits);
      }
      const file = nodeOf(requireFile(db, subject.path));
      const imports = links.edges.filter(({ type }) => type === "IMPORTS");
      const files = (end: "source" | "target"): string =>
        count(imports.filter((edge) => edge[end] === file.path).length, "file");
      const summary = `imported by ${files("target")} · imports ${files("source")}`;
      return around(links, file, question).finish({ title: file.path, summary }, limits);
    }
    case "modules": {
      const links = fileLinks(db, fileEdgeTypes);
      const sketch = modules(links, question);
      const summary = `${count(links.files.size, "file")} in ${count(sketch.nodes.size, "module")}`;
      return sketch.finish({ title: "Modules", summary }, limits);
    }
    case "diff": {
      const { base, files } = await diffSymbols(project, {}, signal);
      const code = new Set(codeFiles(db).map(({ path }) => path));
      const changed = files.filter(({ path }) => code.has(path)).flatMap(({ symbols }) => symbols);
      const ids = changed.map(({ id }) => id);
      const impact = impactOfNodes(db, ids, depth);
      const reached = { dependents: impact.dependents.length, files: impact.files.length, tests: impact.tests.length };
      const deleted = files.filter(({ status }) => status === "deleted").map(({ path }) => path);
      const about = {
        title: `Changes against ${base}`,
        summary: `${count(changed.length, "changed symbol")} · ${describeImpact(reached)}`,
        tests: filesOf(impact.tests),
        notes: deleted.length ? [`Deleted, so not drawn: ${deleted.join(", ")}`] : [],
      };
      return dependents(db, changed, impactOfNodes(db, ids, furthest), question).finish(about, limits);
    }
  }
}

function subjectOf(db: DatabaseSync, { subject }: GraphQuestion): GraphSymbol {
  if (!subject) throw new ToolError("Put the cursor on a symbol and run Show in Graph, or turn on Follow the cursor.");
  return subject.symbol ? symbolNamed(db, `${subject.path}:${subject.symbol}`) : requireFile(db, subject.path);
}
