import { mermaidLabel } from "../../../base/mermaid";

export const documentModes = ["symbol", "file", "module", "feature", "api", "project", "coverage"] as const;
export const audiences = ["developer", "user", "maintainer"] as const;
export const detailLevels = ["brief", "standard", "detailed"] as const;

export interface DocumentRequest {
  mode: (typeof documentModes)[number];
  target?: string;
  audience: (typeof audiences)[number];
  detail: (typeof detailLevels)[number];
  includeExamples: boolean;
  includeDiagrams: boolean;
  includeTests: boolean;
  /** The most claims in one section. */
  limit: number;
}

/**
 * `extracted`: read from the source. `inferred`: worked out from the graph. `generated`: put together by a template.
 * `unknown`: the code does not say.
 */
export type Basis = "extracted" | "inferred" | "generated" | "unknown";

export interface Claim {
  basis: Basis;
  /** A name that the claim is about. */
  subject?: string;
  text: string;
  code?: { language: string; text: string };
  citation: { path: string; line: number };
}

export interface Section {
  heading: string;
  claims: Claim[];
  /** Claims that the limit or the budget left out. */
  omitted: number;
}

export interface Document {
  title: string;
  sections: Section[];
}

export function claim(
  basis: Basis,
  { path, line }: { path: string; line: number },
  text: string,
  subject?: string,
): Claim {
  return { basis, subject, text, citation: { path, line } };
}

export function diagram(edges: [from: string, to: string][], place: { path: string; line: number }): Claim[] {
  if (edges.length === 0) return [];
  const names = [...new Set(edges.flat())];
  const node = (name: string): string => `n${names.indexOf(name)}[${mermaidLabel(name)}]`;
  const lines = [...new Set(edges.map(([from, to]) => `  ${node(from)} --> ${node(to)}`))];
  return [
    {
      ...claim("generated", place, "Drawn from the graph's edges."),
      code: { language: "mermaid", text: ["flowchart LR", ...lines].join("\n") },
    },
  ];
}
