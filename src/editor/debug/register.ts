import * as vscode from "vscode";
import { messageOf } from "../../base/errors";
import { reportOf } from "../../services/debug/report";
import { offerExplanation } from "../../services/debug/settings";
import type { DebugSession } from "../../host/debug";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";

const offer = "Ask CodeBuddy why";

async function askWhy(app: EditorApp, session: DebugSession | undefined): Promise<void> {
  if (!session?.stopped) return app.core.host.notify("info", "No debug session is paused.");
  const what = session.stopped.reason === "exception" ? "stop on this exception" : "get into this state";
  const { text } = await reportOf({ kind: "paused", session }, app.core.workspace);
  await app.ask({
    text: `Why did my program ${what}? It is still paused in my debug session: inspect it, and do not resume it.`,
    attachments: [{ label: `Debugger: ${session.root.name}`, text: `${text}\n\nInspect it with the debug tools.` }],
  });
}

export function register(app: EditorApp): void {
  const { host, debug } = app.core;
  const editor = host.editor!.debug!;
  const ask = (session: DebugSession | undefined): Promise<void> =>
    askWhy(app, session).catch((error: unknown) => host.notify("error", messageOf(error)));
  const offered = new WeakSet<object>();

  const offerOnExceptions = (): void => {
    for (const session of editor.sessions()) {
      const { stopped } = session;
      if (stopped?.reason !== "exception" || offered.has(stopped)) continue;
      offered.add(stopped);
      if (debug.isAgents(session) || !host.settings.get(offerExplanation)) continue;
      // The same words each time, so that the editor replaces the last offer and does not pile them up.
      void vscode.window
        .showInformationMessage("The program stopped on an exception.", offer)
        .then((choice) => choice && ask(session));
    }
  };

  app.subscriptions.push(
    editor.onDidChange(offerOnExceptions),
    registerCommand("explainStop", () =>
      ask([editor.activeSession(), ...editor.sessions()].find((session) => session?.stopped)),
    ),
  );
}
