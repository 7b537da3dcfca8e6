export const severities = ["critical", "high", "medium", "low", "info"] as const;
export type Severity = (typeof severities)[number];

/** Something at a place in the code that deserves a look. The editor lists these in its Problems panel. */
export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  path: string;
  line: number;
  symbol?: string;
}

export function bySeverity(a: Finding, b: Finding): number {
  return (
    severities.indexOf(a.severity) - severities.indexOf(b.severity) || a.path.localeCompare(b.path) || a.line - b.line
  );
}
