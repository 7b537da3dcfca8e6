import * as vscode from "vscode";
import type { Models } from "../../agent/chat";
import { messageOf } from "../../base/errors";
import type { ProviderInfo } from "../../protocol/models";
import type { Fix } from "../../protocol/transcript";
import type { Chat } from "../chat/chat";

interface Row extends vscode.QuickPickItem {
  /** Without a model, its name is what has been typed, or is asked for. */
  choice?: { provider: ProviderInfo; model?: string };
}

const setUp: Row = { label: "$(key) Set up a provider…", alwaysShow: true };

async function rowsOf(models: Models, provider: ProviderInfo, inUse?: string): Promise<Row[]> {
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
      choice: { provider, model },
    })),
    {
      label: "$(edit) Another model…",
      description: `${provider.label}, by the name that you type`,
      detail: listed.problem,
      choice: { provider },
      alwaysShow: true,
    },
  ];
}

/** The rows are set once, since the editor drops a choice that is made while they are replaced. */
function pickRow(groups: Promise<Row[][]>): Promise<{ row?: Row; typed?: string }> {
  const pick = vscode.window.createQuickPick<Row>();
  Object.assign(pick, { placeholder: "Choose a model, or type its name", busy: true }).show();
  void groups.then((rows) => {
    pick.items = [...rows.flat(), { label: "", kind: vscode.QuickPickItemKind.Separator }, setUp];
    pick.busy = false;
  });
  return new Promise<{ row?: Row; typed?: string }>((resolve) => {
    pick.onDidAccept(() => pick.selectedItems[0] && resolve({ row: pick.selectedItems[0], typed: pick.value.trim() }));
    pick.onDidHide(() => resolve({}));
  }).finally(() => pick.dispose());
}

async function askForName({ label }: ProviderInfo): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ title: `${label}: the model's name`, ignoreFocusOut: true }))?.trim();
}

/** Lets the user choose among the models of the providers that are ready, or of one. Says whether they did. */
export async function pickModel({ core: { models }, view }: Chat, only?: string): Promise<boolean> {
  const { current, providers } = await models.status();
  const isCurrent = ({ id }: ProviderInfo): boolean => id === current?.provider;
  // The model in use comes first, so that Enter alone changes nothing.
  const groups = providers
    .filter((provider) => (only ? provider.id === only : provider.ready || isCurrent(provider)))
    .sort((a, b) => Number(isCurrent(b)) - Number(isCurrent(a)))
    .map((provider) => rowsOf(models, provider, isCurrent(provider) ? current?.model : undefined));
  const { row, typed } = await pickRow(Promise.all(groups));
  if (row === setUp) await view.reveal("models", { focus: true });
  if (!row?.choice) return false;
  const { provider } = row.choice;
  const model = row.choice.model || typed || (await askForName(provider));
  if (model) await models.select({ provider: provider.id, model });
  return Boolean(model);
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
