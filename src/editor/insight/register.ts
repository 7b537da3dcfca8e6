import * as vscode from "vscode";
import { z } from "zod";
import type { Core } from "../../app/core";
import { changedTexts } from "../../index/insight/review";
import { pathsIn } from "../../index/process/references";
import {
  graphModes,
  graphSubject,
  loadHunkImpact,
  openCode,
  showImpact,
  type ChangedSymbol,
  type GraphMode,
} from "../../protocol/graph";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { GraphLenses } from "./code-lens";
import { Findings } from "./findings";
import { GraphPanel, graphViewType } from "./graph-panel";
import { GraphHover } from "./hover";
import { mayAskUnprompted, referenceFor, subjectAtCursor } from "./saved-file";
import { TestRuns } from "./test-runs";

const givenFocus = z.object({ mode: z.enum(graphModes), subject: graphSubject });

export function register(app: EditorApp): void {
  const { core, sidebar, subscriptions } = app;
  const ending = new AbortController();
  const { signal } = ending;
  const panel = new GraphPanel(app, signal);
  const lenses = new GraphLenses(core);
  const findings = new Findings(core);
  const tests = new TestRuns(core, subscriptions);

  tests.serve(sidebar);
  tests.serve(panel.channel);
  sidebar.handle(showImpact, (subject) => panel.show({ mode: "impact", subject }));
  sidebar.handle(loadHunkImpact, ({ changeSetId }) => impactOfHunks(core, changeSetId, signal));

  const showAtCursor = async (mode?: GraphMode): Promise<void> => {
    const subject = await subjectAtCursor(core, vscode.window.activeTextEditor, signal);
    panel.show({ subject, mode: mode ?? (subject?.symbol ? "calls" : subject ? "files" : "modules") });
  };
  subscriptions.push(
    { dispose: () => ending.abort() },
    panel,
    lenses,
    findings,
    vscode.window.registerWebviewPanelSerializer(graphViewType, panel),
    // The least specific selector puts this below the language's own hover.
    vscode.languages.registerHoverProvider("*", new GraphHover(core)),
    vscode.languages.registerCodeLensProvider({ scheme: "file" }, lenses),
    registerCommand("showGraph", (argument) => {
      const { data: focus } = givenFocus.safeParse(argument);
      return focus ? panel.show(focus) : showAtCursor();
    }),
    registerCommand("showImpact", () => showAtCursor("impact")),
    registerCommand("showModuleGraph", () => showAtCursor("modules")),
    registerCommand("showDiffGraph", () => showAtCursor("diff")),
    registerCommand("openGraphPlace", (place) => panel.open(openCode.params.parse(place))),
    registerCommand("runTestsOfSymbol", async (argument) => {
      const symbol = await referenceFor(core, argument, signal);
      const { result } = await core.index.call("testFilesOf", { symbol }, { paths: pathsIn(symbol), signal });
      await tests.runAndTell(result.map(({ path }) => path));
    }),
    registerCommand("showFindings", () => findings.show()),
    registerCommand("clearFindings", () => findings.clear()),
  );
}

async function impactOfHunks(
  core: Core,
  changeSetId: string,
  signal: AbortSignal,
): Promise<Record<string, ChangedSymbol[]>> {
  const { workspace, index, reviews } = core;
  const texts = mayAskUnprompted(core) ? changedTexts(reviews, changeSetId) : [];
  const byRoot = Map.groupBy(texts, ({ path }) => workspace.locate(workspace.absolute(path))?.root.path);
  const impact = {};
  for (const [root, changes] of byRoot) {
    if (root)
      Object.assign(
        impact,
        (
          await index.call(
            "hunkImpact",
            { changes },
            { target: { root }, paths: changes.map(({ path }) => path), signal },
          )
        ).result,
      );
  }
  return impact;
}
