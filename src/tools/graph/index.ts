import { budgeted } from "./budget";
import { crossLanguage } from "./cross-language";
import { detectChanges } from "./detect-changes";
import { findCycles } from "./find-cycles";
import { findSymbol } from "./find-symbol";
import { getArchitectureKnowledge } from "./get-architecture-knowledge";
import { getGraphSchema } from "./get-graph-schema";
import { impact } from "./impact";
import { ingestTraces } from "./ingest-traces";
import { queryGraph } from "./query-graph";
import { searchCode } from "./search-code";
import { searchGraph } from "./search-graph";
import { tracePath } from "./trace-path";
import { visualize } from "./visualize";

export const graphTools = [
  budgeted(findSymbol),
  budgeted(tracePath),
  budgeted(searchGraph),
  budgeted(searchCode),
  queryGraph,
  budgeted(getGraphSchema),
  budgeted(impact),
  budgeted(detectChanges),
  budgeted(findCycles),
  budgeted(visualize),
  budgeted(crossLanguage),
  getArchitectureKnowledge,
  ingestTraces,
];
