import { symbolNamed } from "../analysis/targets";
import type { IndexedProject, IndexExtension, OperationContext } from "../graph/extension";
import { symbolsIn } from "../graph/queries/symbols";
import { derivedBy } from "../graph/vocabulary";
import type { GraphQuestion } from "../../protocol/graph";
import { anchorOf, follow, type Anchor } from "./anchors";
import { Bridges } from "./bridges";
import { filesOf, measure } from "./counts";
import { Facts } from "./facts";
import { graphOfMode } from "./graphs/modes";
import { graphOfScope, type ScopeArgs } from "./graphs/scopes";
import { hunkImpact, type ChangedText } from "./hunks";
import { symbolAround, symbolNamedBy, type Word } from "./places";

/** What the hover, the graph panel, the review and annotations ask of the index. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The index's contract is inferred from it.
export const insightExtension = (project: IndexedProject) => {
  const { db } = project;
  const bridges = new Bridges(project);
  const facts = new Facts(project, bridges);
  return {
    operations: {
      async factsAt(word: Word) {
        const symbol = symbolNamedBy(db, word);
        return symbol ? facts.of(symbol, true) : null;
      },
      async countsOf({ symbol }: { symbol: string }, { signal }: OperationContext) {
        await bridges.settle(signal);
        return (await facts.of(symbolNamed(db, symbol), false)).counts;
      },
      async testFilesOf({ symbol }: { symbol: string }, { signal }: OperationContext) {
        await bridges.settle(signal);
        return filesOf(measure(project, symbolNamed(db, symbol)).impact.tests);
      },
      symbolAround: (word: Word) => symbolAround(db, word) ?? null,
      symbolsIn: ({ path }: { path: string }) => symbolsIn(db, path),
      async hunkImpact({ changes }: { changes: ChangedText[] }, { signal }: OperationContext) {
        await bridges.settle(signal);
        return hunkImpact(project, changes);
      },
      async visualize(args: ScopeArgs, { signal }: OperationContext) {
        const notes = await bridges.settle(signal);
        for (const type of args.relationshipTypes ?? [])
          if (derivedBy[type]) await project.settled(derivedBy[type], signal);
        return { ...graphOfScope(project, args), notes };
      },
      async panelGraph(question: GraphQuestion, { signal }: OperationContext) {
        const notes = await bridges.settle(signal);
        const graph = await graphOfMode(project, question, signal);
        return { ...graph, notes: [...graph.notes, ...notes] };
      },
      anchor: ({ symbol }: { symbol: string }) => anchorOf(project, symbolNamed(db, symbol)),
      followAnchors: ({ anchors }: { anchors: Anchor[] }) => anchors.map((anchor) => follow(project, anchor) ?? null),
    },
    close: () => facts.close(),
  } satisfies IndexExtension;
};
