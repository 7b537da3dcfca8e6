import * as vscode from "vscode";
import type { Models } from "../../agent/chat";
import { messageOf } from "../../base/errors";
import type { ModelChoice, ProviderInfo } from "../../protocol/models";
import type { Fix } from "../../protocol/transcript";
import type { Chat } from "../chat/chat";

interface Row extends vscode.QuickPickItem {
  choose?(): Promise<ModelChoice | undefined>;
}

async function rowsOf(models: Models, provider: ProviderInfo, current?: ModelChoice): Promise<Row[]> {
  const inUse = current?.provider === provider.id ? current.model : undefined;
  const listed = await models.list(provider.id).then(
    (names) => ({ names, problem: undefined }),
    (error: unknown) => ({ names: [], problem: messageOf(error) }),
  );
  const names = new Set([inUse, provider.defaultModel, ...listed.names].filter((name): name is string => !!name));
  return [
    { label: provider.label, kind: vscode.QuickPickItemKind.Separator },
    ...[...names].map((model) => ({
      label: model,
      description: model === inUse ? "in use" : undefined,
      choose: async () => ({ provider: provider.id, model }),
    })),
    {
      label: "$(edit) Another model…",
      description: provider.label,
      detail: listed.problem,
      async choose() {
        const model = (
          await vscode.window.showInputBox({ title: `${provider.label}: the model's name`, ignoreFocusOut: true })
        )?.trim();
        return model ? { provider: provider.id, model } : undefined;
      },
    },
  ];
}

/** Lets the user choose among the models of the providers that are ready, or of one. Says whether they did. */
export async function pickModel({ core: { models }, view }: Chat, only?: string): Promise<boolean> {
  const { current, providers } = await models.status();
  const offered = providers.filter(({ id, ready }) => (only ? id === only : ready || id === current?.provider));
  const setUp: Row = {
    label: "$(key) Set up a provider…",
    alwaysShow: true,
    choose: () => view.reveal("models", { focus: true }).then(() => undefined),
  };
  const rows = Promise.all(offered.map((provider) => rowsOf(models, provider, current))).then((groups): Row[] => [
    ...groups.flat(),
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    setUp,
  ]);
  const choice = await (await vscode.window.showQuickPick(rows, { placeHolder: "Choose a model" }))?.choose?.();
  if (choice) await models.select(choice);
  return choice !== undefined;
}

/** Asks for what a failed model call lacked. Says whether the user gave it. */
export async function fixModel(chat: Chat, fix: Exclude<Fix, "retry">): Promise<boolean> {
  const { current, providers } = await chat.core.models.status();
  const provider = providers.find(({ id }) => id === current?.provider);
  if (fix === "pick-model" || !provider) return pickModel(chat);
  const question: vscode.InputBoxOptions =
    fix === "set-key"
      ? { title: `API key for ${provider.label}`, prompt: "It is kept in the editor's secret storage.", password: true }
      : { title: `Address of ${provider.label}`, value: provider.baseUrl };
  const value = (await vscode.window.showInputBox({ ...question, ignoreFocusOut: true }))?.trim();
  if (!value) return false;
  await chat.core.models.configure(provider.id, fix === "set-key" ? { apiKey: value } : { baseUrl: value });
  return true;
}
