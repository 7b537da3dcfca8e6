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

/** A provider's rows. The last stands for a model that it does not list. */
class Group {
  private listed: Row[];
  private problem?: string;

  constructor(
    private readonly provider: ProviderInfo,
    private readonly inUse?: string,
  ) {
    this.listed = this.rowsFor([]);
  }

  async load(models: Models): Promise<void> {
    try {
      this.listed = this.rowsFor(await models.list(this.provider.id));
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  rows(typed: string): Row[] {
    const { provider, listed, problem } = this;
    // It holds no typed text, or it would be the best match and outrank the listed models.
    const label = `$(edit) ${typed ? "Use the name as typed" : "Another model…"}`;
    return [
      { label: provider.label, kind: vscode.QuickPickItemKind.Separator },
      ...listed,
      { label, description: provider.label, detail: problem, choice: { provider }, alwaysShow: true },
    ];
  }

  private rowsFor(names: string[]): Row[] {
    const { provider, inUse } = this;
    return [...new Set([inUse, provider.defaultModel, ...names])].flatMap((model) =>
      model ? { label: model, description: model === inUse ? "in use" : undefined, choice: { provider, model } } : [],
    );
  }
}

/** Each provider's models appear as they arrive, so one that is slow holds up no other. */
function pickRow(models: Models, groups: Group[]): Promise<{ row?: Row; typed?: string }> {
  const pick = Object.assign(vscode.window.createQuickPick<Row>(), {
    placeholder: "Choose a model, or type its name",
    busy: true,
  });
  const fill = (): void => {
    const rows = groups.flatMap((group) => group.rows(pick.value.trim()));
    pick.items = [...rows, { label: "", kind: vscode.QuickPickItemKind.Separator }, setUp];
  };
  fill();
  void Promise.all(groups.map((group) => group.load(models).then(fill))).then(() => (pick.busy = false));
  let hasText = false;
  pick.onDidChangeValue((value) => hasText !== (hasText = value.trim() !== "") && fill());
  pick.show();
  return new Promise<{ row?: Row; typed?: string }>((resolve) => {
    pick.onDidAccept(() => resolve({ row: pick.selectedItems[0], typed: pick.value.trim() }));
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
    .map((provider) => new Group(provider, isCurrent(provider) ? current?.model : undefined));
  const { row, typed } = await pickRow(models, groups);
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
