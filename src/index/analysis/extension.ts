import { lazy } from "../../base/async";
import type { IndexedProject, IndexExtension } from "../graph/extension";
import type { Analysis } from "./analysis";

type Forward = <Name extends keyof Analysis>(name: Name) => Analysis[Name];

/** Gives stand-ins for the methods of a project's `Analysis`, which is loaded when the first of them is called. */
function forwarder(project: IndexedProject): Forward {
  const load = lazy(async () => (await import("./analysis")).analysisOf(project));
  return (name) =>
    (async (...args: unknown[]) => {
      const analysis = await load();
      return Reflect.apply(analysis[name], analysis, args);
    }) as Analysis[typeof name];
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the inferred type is the contract
export const analysisExtension = (project: IndexedProject, forward = forwarder(project)) =>
  ({
    operations: {
      analyzeCode: forward("analyzeCode"),
      findPatterns: forward("findPatterns"),
      scanSecurity: forward("scanSecurity"),
      analysisRuns: forward("analysisRuns"),
      reviewChanges: forward("reviewChanges"),
      generateDocs: forward("generateDocs"),
      planMigration: forward("planMigration"),
      crossLanguage: forward("crossLanguage"),
      outdatedClients: forward("outdatedClients"),
      architecture: forward("architecture"),
      ingestTraces: forward("ingestTraces"),
      selectTests: forward("selectTests"),
      recordTests: forward("recordTests"),
    },
    linkFolders: forward("linkFolders"),
    standalone: ["analysisRuns"],
    stages: [
      { name: "bridges", filesOnly: true, run: forward("deriveBridges") },
      { name: "tests", filesOnly: true, run: forward("deriveTests") },
    ],
  }) satisfies IndexExtension;
