import { z } from "zod";
import { event, request } from "./channel";

/** The evidence behind an edge, strongest first, and how a line shows it. */
export const tierStyles = {
  structural: { label: "Structural", meaning: "Follows from scope and structure", width: 2, dash: "" },
  import_based: { label: "Import", meaning: "Resolved through an import", width: 1.25, dash: "" },
  reference_qualified: { label: "Qualified", meaning: "Resolved through a qualified name", width: 1.25, dash: "9 3" },
  usage_contextual: { label: "Contextual", meaning: "Resolved from how it is used", width: 1.25, dash: "4 4" },
  inferred: { label: "Possible", meaning: "May be what is meant, and is in no count", width: 1.5, dash: "1 4" },
} as const;
export type EdgeTier = keyof typeof tierStyles;
export const edgeTiers = Object.keys(tierStyles) as [EdgeTier, ...EdgeTier[]];

/** Edges that leave a process or a language. */
export const bridgeTypes = ["DATA_FLOWS", "HTTP_CALLS", "ASYNC_CALLS", "HANDLES"];

export interface GraphNode {
  id: string;
  name: string;
  /** Its id within its file. Absent for a file or a folder. */
  symbol?: string;
  /** `Function`, `File`, `Folder` and so on. */
  kind: string;
  path: string;
  line: number;
  /** Steps from the subject: negative for what uses it, positive for what it uses. Absent where there is no subject. */
  level?: number;
  isTest?: boolean;
  /** How many files a folder stands for. */
  size?: number;
  /** It has neighbours, or contents, that are not in the graph yet. */
  expandable?: boolean;
  stale?: boolean;
}

export interface GraphEdge {
  source: string;
  target: string;
  type: string;
  tier: EdgeTier;
  /** How many links it stands for. */
  count: number;
  /** Where it is first written, in the source's file. */
  line?: number;
}

/** What `impact` and `analyze_code` count. */
export interface Counts {
  callers: number;
  callees: number;
  /** Callers that are not certain. */
  possible: number;
  dependents: number;
  files: number;
  tests: number;
}

export interface Graph {
  title: string;
  /** Its figures, in words. */
  summary: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  omittedNodes: number;
  omittedLinks: number;
  /** The files of the tests that reach the subject. */
  tests: { path: string }[];
  notes: string[];
}

export interface PanelGraph extends Graph {
  /** Set when it shows the whole of one workspace folder among several. */
  folders?: { shown: string; all: string[] };
}

export const graphModes = ["calls", "impact", "files", "modules", "diff"] as const;
export type GraphMode = (typeof graphModes)[number];

/** A file, or a symbol in it. */
export const graphSubject = z.object({ path: z.string(), symbol: z.string().optional() });
export type GraphSubject = z.infer<typeof graphSubject>;

export const graphQuestion = z.object({
  mode: z.enum(graphModes),
  subject: graphSubject.optional(),
  /** Which of several workspace folders the modules or the changes are of. It is the subject's, unless given. */
  folder: z.string().optional(),
  depth: z.int().min(1).max(10),
  maxNodes: z.int().min(1).max(2000),
  expanded: z.array(z.string()),
});
export type GraphQuestion = z.infer<typeof graphQuestion>;

/** What the user has hidden and unfolded. */
export const graphView = z.object({
  hiddenTiers: z.array(z.enum(edgeTiers)),
  hiddenTypes: z.array(z.string()),
  /** By key: whether a card shows all its rows or none, and whether a file has a card of its own. */
  unfolded: z.record(z.string(), z.boolean()),
});
export type GraphView = z.infer<typeof graphView>;

export interface GraphFocus {
  mode?: GraphMode;
  subject?: GraphSubject;
}

export interface TestRun {
  passed: boolean;
  summary: string;
  /** When it began and ended, by the extension's clock. */
  began: number;
  ended: number;
}

/** When the project's code, and any of its files, were last seen to be written. By the extension's clock. */
export interface LastEdits {
  code: number;
  anyFile: number;
}

/** The impact of one symbol that a hunk changes. */
export interface ChangedSymbol {
  path: string;
  symbol: string;
  callers: number;
  /** The callers that the change set does not touch. */
  outside: number;
  tests: number;
  testFiles: { path: string }[];
  /** False while the files, which tests run on, do not hold the hunk. */
  isApplied: boolean;
}

export const loadFocus = request<GraphFocus>()("graph.focus", z.object({}));
export const loadGraph = request<PanelGraph>()("graph.load", graphQuestion);
export const openCode = request<void>()("graph.open", z.object({ path: z.string(), line: z.int().min(0) }));
export const followCursor = request<void>()("graph.follow", z.object({ on: z.boolean() }));
export const exportGraph = request<void>()(
  "graph.export",
  z.object({ format: z.enum(["svg", "html"]), question: graphQuestion, view: graphView }),
);
export const focusChanged = event<GraphFocus>("graph.focusChanged");
/** The code has changed since the graph was loaded. */
export const graphOutdated = event<null>("graph.outdated");

export const runTestFiles = request<TestRun>()("impact.runTests", z.object({ paths: z.array(z.string()).min(1) }));
export const lastEditsChanged = event<LastEdits>("impact.lastEdits");
export const showTestOutput = request<void>()("impact.testOutput", z.object({}));
export const showImpact = request<void>()("impact.show", graphSubject);
/** By hunk id. */
export const loadHunkImpact = request<Record<string, ChangedSymbol[]>>()(
  "impact.hunks",
  z.object({ changeSetId: z.string() }),
);
