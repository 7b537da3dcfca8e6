import { count } from "../../base/words";
import type { FileRecords } from "./store/files";
import type { Changes } from "./tree/change-tracker";

/** How far the index lags the files. An answer carries it only when it does. */
export interface Freshness {
  fresh: number;
  /** Changed or new. */
  stale: number;
  missing: number;
  staleRatio: number;
  mode: "refresh_disabled" | "refresh_running" | "refresh_failed" | "sampled" | "complete";
  remediation: string;
}

export function freshnessOf({ changed, removed }: Changes, checked: number, mode: Freshness["mode"]): Freshness {
  const behind = changed.length + removed.length;
  return {
    fresh: Math.max(0, checked - behind),
    stale: changed.length,
    missing: removed.length,
    staleRatio: Number((behind / Math.max(1, checked, behind)).toFixed(4)),
    mode,
    remediation: !behind ? "" : mode === "refresh_running" ? "Ask again shortly." : "Run index_codebase.",
  };
}

export function describeStaleness({ changed, removed }: Changes, freshness: Freshness, cause?: string): string {
  const paths = [...changed, ...removed.map((path) => `${path} (deleted)`)];
  const more = paths.length > 5 ? ` and ${paths.length - 5} more` : "";
  // The editor shows this too, so it names no tool.
  const [why, next] =
    freshness.mode === "refresh_running"
      ? ["They are being indexed.", "Ask again shortly."]
      : ["Automatic refresh is off.", "Update the index."];
  return `Stale: ${count(paths.length, "file")} changed since indexing: ${paths.slice(0, 5).join(", ")}${more}. ${cause ?? why} ${next}`;
}

/** Every indexed file whose path appears as a value somewhere in a result. */
export function filesNamedIn(result: unknown, files: FileRecords, found = new Set<string>()): Set<string> {
  if (typeof result === "string") {
    if (result.length < 1024 && files.has(result)) found.add(result);
  } else if (Array.isArray(result)) {
    for (const item of result) filesNamedIn(item, files, found);
  } else if (result && typeof result === "object") {
    for (const key in result) {
      const value = result[key as keyof object];
      if (typeof value !== "number") filesNamedIn(value, files, found);
    }
  }
  return found;
}

/** Adds `stale: true` to each row of a result that comes from one of these files. */
export function flagStaleRows<T>(result: T, stale: Set<string>): T {
  if (Array.isArray(result)) return result.map((item: unknown) => flagStaleRows(item, stale)) as T;
  if (!result || typeof result !== "object") return result;
  const row = Object.fromEntries(Object.entries(result).map(([key, value]) => [key, flagStaleRows(value, stale)]));
  return (typeof row.path === "string" && stale.has(row.path) ? { ...row, stale: true } : row) as T;
}
