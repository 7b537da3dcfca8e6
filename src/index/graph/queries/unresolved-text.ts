import { count, some } from "../../../base/words";

export interface UnresolvedUse {
  path: string;
  line: number;
  reason: "not resolved" | "not parsed" | "in a string";
}

export interface UnresolvedUses {
  uses: UnresolvedUse[];
  /** There are files with the name that were not looked into. */
  isCut: boolean;
  /** Why it may run with no call that names it. */
  implicit?: string;
}

/** One line for a reader, or nothing if there are no such uses. */
export function describeUses(found: UnresolvedUses): string {
  return `${found.implicit ?? ""} ${describePlaces(found)}`.trim();
}

function describePlaces({ uses, isCut }: UnresolvedUses): string {
  if (!uses.length) return isCut ? "Too many files have its name to look into them all. Search the text." : "";
  const groups = [...Map.groupBy(uses, ({ path, reason }) => `${path} ${reason}`).values()];
  const places = groups.map((group) => {
    const { path, reason } = group[0]!;
    return `${path}:${some(
      group.map(({ line }) => String(line)),
      3,
      ",",
    )} (${reason})`;
  });
  return `Its name is also at ${isCut ? "over " : ""}${count(uses.length, "place")} that may use it: ${some(places, 8)}.`;
}
