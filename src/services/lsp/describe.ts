import { shorten } from "../../base/words";
import type { Diagnostic, Location } from "../../host/language";
import type { Workspace } from "../../workspace/workspace";
import { comparePositions } from "./text-edits";

/** A location as answers give it: relative, and counted from 1. */
export function placeOf(
  workspace: Workspace,
  { file, range }: Location,
): { path: string; line: number; character: number } {
  return { path: workspace.display(file), line: range.start.line + 1, character: range.start.character + 1 };
}

export function describePlace(workspace: Workspace, location: Location): string {
  const { path, line, character } = placeOf(workspace, location);
  return `${path}:${line}:${character}`;
}

export function describeDiagnostic(workspace: Workspace, diagnostic: Diagnostic): string {
  const { severity, message, source, code } = diagnostic;
  const rule = [source, code].filter(Boolean).join(" ");
  return `${describePlace(workspace, diagnostic)} ${severity}: ${shorten(message.replace(/\s+/g, " "), 400)}${rule && ` (${rule})`}`;
}

export function byPlace(a: Location, b: Location): number {
  return a.file.localeCompare(b.file) || comparePositions(a.range.start, b.range.start);
}

/** A server knows every file. Answers leave out those that are kept from the agent. */
export function isHidden(workspace: Workspace, file: string): boolean {
  const { kind } = workspace.judge(file, "read");
  return kind === "secret" || kind === "ignored";
}
