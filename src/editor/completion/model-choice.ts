import * as vscode from "vscode";
import { completionModelSetting } from "../../agent/completion/settings";
import { fillIn } from "../../agent/models/fill-in";
import { ModelError } from "../../agent/models/model-error";
import { completionProviders, type Provider } from "../../agent/models/providers";
import type { Core } from "../../app/core";

const sample = { context: "", prefix: "def add(a, b):\n    return", suffix: "\n", stop: ["\n"], maxTokens: 4 };
const madeForCode = /code|fim/i;

/** Asks for a provider and a model, and stores them once the model has filled in a sample. */
export async function chooseCompletionModel(core: Core): Promise<void> {
  const { host, models } = core;
  const current = host.settings.get(completionModelSetting);
  const rows: (vscode.QuickPickItem & { provider?: Provider })[] = completionProviders.map((provider) => ({
    label: provider.label,
    description: provider.isLocal ? "on this machine" : "the code around the cursor is sent to it as you type",
    provider,
  }));
  if (current) rows.push({ label: "Turn completion off", description: `now ${current}` });
  const row = await vscode.window.showQuickPick(rows, { placeHolder: "Where does the completion model run?" });
  if (!row) return;
  const { provider } = row;
  if (!provider) return host.settings.set(completionModelSetting, "");
  const names = await modelsOf(core, provider);
  const model = names && (await pickName(provider, names));
  if (!model) return;
  const target = { ...(await models.connect(provider)), model };
  await host.progress(`Trying ${model}`, () => fillIn(target, sample, AbortSignal.timeout(120_000)));
  await host.settings.set(completionModelSetting, `${provider.id}:${model}`);
}

/** Asks for the key or the address if that is what is missing. Undefined if the user gives none. */
async function modelsOf(core: Core, provider: Provider): Promise<string[] | undefined> {
  try {
    return await core.models.list(provider);
  } catch (error) {
    if (!(error instanceof ModelError) || (error.fix !== "set-key" && error.fix !== "set-address")) throw error;
    const isKey = error.fix === "set-key";
    const title = isKey ? `API key for ${provider.label}` : `Address of ${provider.label}`;
    const value = await vscode.window.showInputBox({
      title,
      prompt: error.message,
      password: isKey,
      ignoreFocusOut: true,
    });
    if (!value?.trim()) return undefined;
    await core.models.configure(provider, isKey ? { apiKey: value } : { baseUrl: value });
    return core.models.list(provider);
  }
}

async function pickName({ label }: Provider, names: string[]): Promise<string | undefined> {
  const another = "$(edit) Another model…";
  const sorted = names.toSorted((a, b) => Number(madeForCode.test(b)) - Number(madeForCode.test(a)));
  const placeHolder = "Choose a fill-in-the-middle model, such as qwen2.5-coder or Codestral";
  const picked = await vscode.window.showQuickPick([...sorted, another], { placeHolder });
  if (picked !== another) return picked;
  return (await vscode.window.showInputBox({ title: `${label}: the model's name`, ignoreFocusOut: true }))?.trim();
}
