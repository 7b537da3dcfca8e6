import { ToolError } from "../../../base/errors";
import type { Database } from "../../../base/sqlite";
import { count, some } from "../../../base/words";
import { isCodeFile } from "../../../languages";
import type { Graph, GraphQuestion } from "../../../protocol/graph";
import { symbolNamed } from "../../analysis/targets";
import type { IndexedProject } from "../../graph/extension";
import { usersOfDeleted } from "../../graph/queries/changes";
import { diffSymbols } from "../../graph/queries/diff";
import { requireFile } from "../../graph/queries/find";
import { impactOf, impactOfNodes, type Impact } from "../../graph/queries/impact";
import { callTypes } from "../../graph/queries/links";
import { referenceTo, symbolsIn, type GraphSymbol } from "../../graph/queries/symbols";
import { describeCalls, describeImpact, filesOf, measure } from "../counts";
import { among, around, fileLinks, modules } from "./files";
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
      const { counts, impact } = measure(project, symbol, mode === "impact" ? depth : undefined);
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
    case "diff":
      return graphOfDiff(project, question, limits, signal);
  }
}

async function graphOfDiff(
  project: IndexedProject,
  question: GraphQuestion,
  limits: { maxNodes: number; maxLinks: number },
  signal: AbortSignal,
): Promise<Graph> {
  const { db } = project;
  const diff = await diffSymbols(project, {}, signal);
  const { deleted, warnings } = await usersOfDeleted(project, diff, signal);
  const edited = diff.files.filter(({ path }) => isCodeFile(path)).flatMap(({ symbols }) => symbols);
  // What is gone has no node, so it is drawn under an id that no node has.
  const gone = deleted.map(({ symbolId, label, path }, at): GraphSymbol => {
    const name = `${symbolId} (deleted)`;
    return { id: -1 - at, label, name, symbolId: name, path, startLine: 1, endLine: 1, nameLine: 1, isTest: false };
  });
  const users = deleted.flatMap((it, at) =>
    [...it.users, ...it.rerouted].map((link) => ({ ...link, origin: -1 - at })),
  );
  const impactTo = (depth: number): Impact =>
    impactOfNodes(
      db,
      edited.map(({ id }) => id),
      depth,
      "inbound",
      users,
    );
  const impact = impactTo(question.depth);
  const reached = { dependents: impact.dependents.length, files: impact.files.length, tests: impact.tests.length };
  const stranded = deleted
    .filter((it) => it.users.length)
    .map(
      (it) =>
        `${referenceTo(it)} is gone, but still used in ${some([...new Set(it.users.map(({ symbol }) => symbol.path))], 5)}.`,
    );
  const about = {
    title: `Changes against ${diff.base}`,
    summary: `${count(edited.length + gone.length, "changed symbol")} · ${describeImpact(reached)}`,
    tests: filesOf(impact.tests),
    notes: [...stranded.slice(0, 10), ...warnings],
  };
  return dependents(db, [...edited, ...gone], impactTo(furthest), question).finish(about, limits);
}

function subjectOf(db: Database, { subject }: GraphQuestion): GraphSymbol {
  if (!subject) throw new ToolError("Put the cursor on a symbol and run Show in Graph, or turn on Follow the cursor.");
  return subject.symbol ? symbolNamed(db, `${subject.path}:${subject.symbol}`) : requireFile(db, subject.path);
}
