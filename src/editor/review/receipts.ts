import * as vscode from "vscode";
import type { Checkout } from "../../agent/environment";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { shorten } from "../../base/words";
import {
  checkTurn,
  copyReceipt,
  findCulprit,
  isReceiptStale,
  loadHunkCalls,
  loadHunkMarks,
  receiptsChanged,
  writeTestFor,
  type Culprit,
  type Receipt,
} from "../../protocol/receipt";
import { headlineOf, receiptMarkdown } from "../../services/verify/receipt";
import type { EditorApp } from "../app";
import type { Chat } from "../chat/chat";
import { registerCommand } from "../host/commands";
import { callTool } from "../host/tool-calls";

/** Files change in bursts, as in a checkout. */
const settleMs = 300;

/** Calls a tool under a notification that can cancel it. Undefined if it was cancelled. */
async function withProgress<Data>(
  checkout: Pick<Checkout, "tools">,
  title: string,
  tool: string,
  args: object,
): Promise<Data | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (_progress, token) => {
    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    const { data, text, problem } = await callTool(checkout, tool, args, stop.signal);
    if (!data && !stop.signal.aborted) throw new ToolError(problem ?? text);
    return data as Data | undefined;
  });
}

async function verifyChange(core: Core): Promise<void> {
  const choices = [
    { label: "The uncommitted change", args: async () => ({}) },
    {
      label: "This branch",
      description: "all since it left another",
      async args() {
        const base = await vscode.window.showInputBox({
          prompt: "The branch or commit to compare with",
          value: "main",
        });
        return base ? { base } : undefined;
      },
    },
    ...(await core.checkpoints.list())
      .slice(0, 1)
      .map(({ turnId }) => ({ label: "The last turn", args: async () => ({ turn: turnId }) })),
  ];
  const args = await (await vscode.window.showQuickPick(choices, { title: "Verify" }))?.args();
  const receipt =
    args && (await withProgress<Receipt>(core, "Running the tests that reach the change", "verify", args));
  if (!receipt) return;
  const isWell = receipt.verdict === "passed" || receipt.verdict === "unchanged";
  const tell = isWell ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  void tell(headlineOf(receipt), "Show Receipt", "Copy as Markdown").then(async (choice) => {
    const content = receiptMarkdown(receipt, await core.verifier.isStale(receipt));
    if (choice === "Copy as Markdown") await vscode.env.clipboard.writeText(content);
    else if (choice)
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: "markdown", content }));
  });
}

async function offerToUndoCulprit(checkout: Checkout, test: string): Promise<void> {
  const culprit = await withProgress<Culprit>(checkout, "Looking for the hunk that broke the test", "bisect_test", {
    test,
  });
  if (!culprit) return;
  const { hunks, undo } = culprit;
  const detail = [
    ...hunks.map(({ path, line, diff }) => `${path}:${line}\n${shorten(diff, 600)}`),
    undo
      ? "The test passes without it."
      : "Later changes stand in the way, so undoing it alone does not mend the test.",
  ].join("\n\n");
  const buttons = undo ? ["Keep It", "Undo Only This"] : [];
  if (
    (await vscode.window.showWarningMessage(`This broke ${test}`, { modal: true, detail }, ...buttons)) !==
    "Undo Only This"
  )
    return;
  const { isError, text, problem } = await callTool(checkout, "patch", { diff: undo }, new AbortController().signal);
  if (isError) throw new ToolError(problem ?? text);
}

/** Serves the receipts in the chat, their marks in the review, and the palette's command. */
export function registerReceipts({ core, sidebar, subscriptions, ask }: EditorApp, chat: Chat): void {
  const { conversations } = chat;
  let watcher: vscode.Disposable | undefined;
  let timer: NodeJS.Timeout | undefined;
  const announce = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      sidebar.emit(receiptsChanged, null);
    }, settleMs);
  };
  /** Files are watched only once a receipt is on show. */
  const watch = (): void => {
    if (watcher) return;
    const files = vscode.workspace.createFileSystemWatcher("**/*");
    watcher = vscode.Disposable.from(
      files,
      files.onDidChange(announce),
      files.onDidCreate(announce),
      files.onDidDelete(announce),
    );
    subscriptions.push(watcher);
  };
  const stateOf = async (row: { conversationId: string; itemId: string }): Promise<[Receipt, isStale: boolean]> => {
    const conversation = await conversations.get(row.conversationId);
    const item = conversation.items.find(({ id }) => id === row.itemId);
    if (item?.kind !== "receipt" || !item.receipt) throw new ToolError("This receipt is no longer stored.");
    watch();
    return [item.receipt, await (await conversation.checkout()).verifier.isStale(item.receipt)];
  };

  sidebar.handle(isReceiptStale, async (row) => (await stateOf(row))[1]);
  sidebar.handle(copyReceipt, async (row) => vscode.env.clipboard.writeText(receiptMarkdown(...(await stateOf(row)))));
  sidebar.handle(checkTurn, async ({ conversationId, itemId }) =>
    (await conversations.get(conversationId)).verify(itemId),
  );
  // Receipts and reviews are those of the conversation on show, which may work in a worktree.
  sidebar.handle(findCulprit, async ({ test }) => {
    await offerToUndoCulprit(await (await conversations.current()).checkout(), test);
    // A worktree's files are not watched.
    announce();
  });
  sidebar.handle(writeTestFor, async ({ symbol, path, line }) => {
    const text = `Write a test that runs ${symbol} at ${path}:${line}, which no test reaches. It must fail if that code is wrong.`;
    if ((await conversations.current()).state.worktree) await chat.send({ text, images: [] }, "queue");
    else void ask({ text });
  });
  sidebar.handle(loadHunkMarks, async (source) => {
    const shown = await conversations.current();
    const { verifier } = source.kind === "conversation" ? await shown.checkout() : core;
    const stored = shown.items.findLast((item) => item.kind === "receipt" && item.receipt);
    const marks = await verifier.marksFor(source, stored?.kind === "receipt" ? stored.receipt : undefined);
    if (Object.keys(marks.findings).length) watch();
    return marks;
  });
  sidebar.handle(loadHunkCalls, ({ changeSetId }) => core.verifier.callsBetweenHunks(changeSetId));

  subscriptions.push(
    registerCommand("verify", () => verifyChange(core)),
    core.verifier.onDidVerify(announce),
    core.reviews.onDidChange(announce),
    { dispose: () => clearTimeout(timer) },
  );
}
