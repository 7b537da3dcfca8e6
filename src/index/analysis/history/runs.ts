import { z } from "zod";
import { sha256 } from "../../../base/hash";
import { tryGit } from "../../../services/git/run";
import type { IndexedProject } from "../../graph/extension";
import type { Finding } from "../findings";
import { countBy } from "../tally";
import { Records } from "./records";

const runSchema = z.object({
  version: z.literal(1),
  tool: z.string(),
  time: z.string(),
  commit: z.string().optional(),
  /** The arguments that decide what is found. Only runs with the same ones are compared. */
  options: z.string(),
  bySeverity: z.record(z.string(), z.number()),
  fingerprints: z.array(z.string()),
});

export interface RecordedRun {
  tool: string;
  time: string;
  commit?: string;
  total: number;
  bySeverity: Record<string, number>;
  /** Against the run before it, if there was one. */
  added?: number;
  resolved?: number;
}

const storeOf = (project: IndexedProject): Records<z.infer<typeof runSchema>> =>
  new Records(project, "runs", runSchema);

export async function recordRun(
  project: IndexedProject,
  tool: string,
  options: object,
  findings: Finding[],
): Promise<void> {
  // Without the line, a finding stays the same while code above it is edited.
  const groups = Map.groupBy(findings, ({ rule, path, symbol }) => `${rule} ${path} ${symbol}`);
  storeOf(project).append({
    version: 1,
    tool,
    time: new Date().toISOString(),
    commit: (await tryGit(project.root, ["rev-parse", "HEAD"]))?.trim(),
    options: JSON.stringify(options),
    bySeverity: countBy(findings, "severity"),
    fingerprints: [...groups].flatMap(([key, same]) => same.map((_, place) => sha256(`${key} ${place}`).slice(0, 12))),
  });
}

/** Newest first. */
export async function recordedRuns(project: IndexedProject, tool?: string): Promise<RecordedRun[]> {
  const { records } = await storeOf(project).read();
  const latest = new Map<string, Set<string>>();
  const runs = records
    .filter((run) => !tool || run.tool === tool)
    .map(({ tool: name, time, commit, options, bySeverity, fingerprints }) => {
      const before = latest.get(name + options);
      latest.set(name + options, new Set(fingerprints));
      const added = before && fingerprints.filter((fingerprint) => !before.has(fingerprint)).length;
      const resolved = before && before.size - (fingerprints.length - added!);
      return { tool: name, time, commit, total: fingerprints.length, bySeverity, added, resolved };
    });
  return runs.reverse();
}
