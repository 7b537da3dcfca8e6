import type { MigrationFacts } from "../../../languages/shared/analysis";

/** The library that does the same job in the target language. */
export function counterpartOf(
  library: string,
  from: MigrationFacts | undefined,
  to: MigrationFacts,
): { job: string; replacement: string } | undefined {
  const name = library.replace(/^node:/, "");
  const isIt = (known: string): boolean =>
    name === known || name.startsWith(`${known}/`) || name.startsWith(`${known}.`);
  const [job] = Object.entries(from?.libraries ?? {}).find(([, known]) => known.split(" ").some(isIt)) ?? [];
  const replacement = job && to.libraries[job]?.split(" ")[0];
  return job && replacement ? { job, replacement } : undefined;
}
