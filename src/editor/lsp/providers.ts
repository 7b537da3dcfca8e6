import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { readTextIfExists } from "../../base/files";
import { splitLines } from "../../base/lines";
import type { LanguageDocument, ServerLaunch } from "../../host/language";
import { textTabs } from "../host/tabs";
import { uriOf } from "../host/uris";
import type { Backing } from "./backing";
import type { ClientBacking } from "./client-backing";
import { DiagnosticsWatch } from "./diagnostics-watch";
import { EditorDocument } from "./editor-document";
import { ExtensionBacking, extensionsFor } from "./extension-backing";
import { Proposals } from "./proposals";
import { TypeScriptBacking } from "./typescript-backing";

function sameText(saved: string, shown: string): boolean {
  if (splitLines(saved).join("\n") === splitLines(shown).join("\n")) return true;
  // The editor may have read the file in another encoding, so lines with other letters cannot be compared.
  const asciiLines = (text: string): string =>
    splitLines(text)
      .map((line) => (/\P{ASCII}/u.test(line) ? "?" : line))
      .join("\n");
  return asciiLines(saved) === asciiLines(shown);
}

/** The editor reloads an open document a moment after its file has changed. */
async function caughtUp(document: vscode.TextDocument, signal: AbortSignal): Promise<void> {
  for (;;) {
    const saved = await readTextIfExists(document.uri.fsPath);
    if (saved === undefined || document.isDirty || sameText(saved, document.getText())) return;
    await delay(50, undefined, { signal });
  }
}

/** Finds what serves a file in the editor, and waits for it. */
export class EditorProviders {
  private readonly watch = new DiagnosticsWatch();
  private readonly proposals = new Proposals();
  private readonly clients = new Map<string, Promise<ClientBacking>>();
  private readonly extensions = new Map<string, ExtensionBacking>();

  async open(
    file: string,
    signal: AbortSignal,
    configured?: () => Promise<ServerLaunch>,
  ): Promise<LanguageDocument | undefined> {
    const document = await vscode.workspace.openTextDocument(uriOf(file));
    const backing =
      TypeScriptBacking.for(document) ??
      (configured ? await this.client(await configured()) : this.extension(document));
    if (!backing) return undefined;
    await caughtUp(document, signal);
    await backing.ready(document, signal);
    return new EditorDocument(document, backing, this.proposals, signal);
  }

  async dispose(): Promise<void> {
    this.watch.dispose();
    this.proposals.dispose();
    await Promise.allSettled([...this.clients.values()].map(async (client) => (await client).dispose()));
  }

  private extension({ languageId }: vscode.TextDocument): Backing | undefined {
    const extensions = extensionsFor(languageId);
    if (!extensions.length) return undefined;
    if (!this.extensions.has(languageId)) {
      const shown = new Set(textTabs().map(({ uri }) => String(uri)));
      const inUse = vscode.workspace.textDocuments.some(
        (open) => open.languageId === languageId && shown.has(String(open.uri)),
      );
      this.extensions.set(languageId, new ExtensionBacking(extensions, this.watch, inUse));
    }
    return this.extensions.get(languageId);
  }

  private client(launch: ServerLaunch): Promise<ClientBacking> {
    const key = JSON.stringify([launch.argv, launch.extensions, launch.initializationOptions]);
    const client =
      this.clients.get(key) ??
      import("./client-backing").then(({ ClientBacking }) => new ClientBacking(launch, this.watch).start());
    this.clients.set(key, client);
    client.catch(() => this.clients.delete(key));
    return client;
  }
}
