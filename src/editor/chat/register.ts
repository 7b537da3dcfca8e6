import { ToolError } from "../../base/errors";
import * as protocol from "../../protocol/chat";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { confirmDiscard } from "../review/questions";
import { fixModel } from "../screens/model-choice";
import { drawAttention, warnOfFullMode } from "./attention";
import type { Chat } from "./chat";
import { chatCommands, findSlashCommand } from "./chat-commands";
import { findFiles, insertAtCursor, openPlace } from "./places";
import { submit, suggestSlashCommands } from "./slash-commands";

export function register(app: EditorApp, chat: Chat): void {
  app.subscriptions.push(
    drawAttention(chat),
    warnOfFullMode(app.core),
    registerCommand("openChat", () => chat.view.compose()),
    ...chatCommands.map(({ id, run }) => registerCommand(id, () => run(chat, { withMessage: false }))),
  );
  serveComposer(chat);
  serveTranscript(chat);
  serveHistory(chat);
}

function serveComposer(chat: Chat): void {
  const { view, conversations } = chat;
  view.handle(protocol.sendMessage, ({ whileBusy, ...draft }) => submit(chat, draft, whileBusy));
  view.handle(protocol.suggest, ({ word }) =>
    word.startsWith("/") ? suggestSlashCommands(chat, word.slice(1)) : chat.mentions.suggest(word.slice(1)),
  );
  view.handle(protocol.runSlashCommand, async ({ name }) => {
    await findSlashCommand(name)?.run(chat, { withMessage: false, fromPage: true });
  });
  view.handle(protocol.stopTurn, async ({ conversationId }) => (await conversations.get(conversationId)).stop());
  view.handle(protocol.setPlanMode, async ({ conversationId, on }) =>
    (await conversations.get(conversationId)).setPlanMode(on),
  );
  view.handle(protocol.changeQueued, async ({ conversationId, id, action }) => {
    const conversation = await conversations.get(conversationId);
    const queued = conversation.state.queued.find((entry) => entry.id === id);
    if (!queued) throw new ToolError("That message has been sent already.");
    conversation.unqueue(id);
    if (action === "steer") void conversation.send(queued.message, "steer");
  });
}

function serveTranscript(chat: Chat): void {
  const { view, conversations } = chat;
  view.handle(protocol.connect, () => {
    view.pageLoaded();
    return conversations.reconnect();
  });
  view.handle(protocol.loadEarlier, () => conversations.loadEarlier());
  view.handle(protocol.answerItem, async ({ conversationId, itemId, answer }) =>
    (await conversations.get(conversationId)).answer(itemId, answer),
  );
  view.handle(protocol.editPlan, async ({ conversationId, itemId, text }) =>
    (await conversations.get(conversationId)).editPlan(itemId, text),
  );
  view.handle(protocol.applyFix, async ({ conversationId, fix }) => {
    if (fix === "retry" || (await view.keepingFocus(() => fixModel(chat, fix))))
      void (await conversations.get(conversationId)).retry();
  });
  view.handle(protocol.rerunMessage, async ({ conversationId, itemId, text, restoreFiles }) =>
    chat.rerun(await conversations.get(conversationId), itemId, text, restoreFiles),
  );
  view.handle(protocol.restoreTurn, async ({ conversationId, turnId, what }) =>
    chat.restore(await conversations.get(conversationId), turnId, what),
  );
  view.handle(protocol.forkConversation, ({ conversationId, itemId }) => chat.fork(conversationId, itemId));
  view.handle(protocol.stopInBackground, async ({ conversationId, id }) =>
    (await conversations.get(conversationId)).stopInBackground(id),
  );
  view.handle(protocol.redoRestore, async ({ conversationId }) => chat.redo(await conversations.get(conversationId)));
  view.handle(protocol.findFiles, (choices) => findFiles(chat, choices));
  view.handle(protocol.openPlace, (place) => openPlace(chat, place));
  view.handle(protocol.insertCode, ({ code }) => insertAtCursor(code));
}

function serveHistory(chat: Chat): void {
  const { view, conversations } = chat;
  view.handle(protocol.listConversations, async ({ query }) => (await conversations.store()).list(query || undefined));
  view.handle(protocol.showConversation, async ({ conversationId }) => void (await conversations.show(conversationId)));
  view.handle(protocol.closeConversation, ({ conversationId }) => conversations.close(conversationId));
  view.handle(protocol.renameConversation, async ({ conversationId, title }) =>
    (await conversations.store()).rename(conversationId, title),
  );
  view.handle(protocol.deleteConversation, async ({ conversationId }) => {
    if (await (await conversations.store()).delete(conversationId, confirmDiscard))
      await conversations.close(conversationId);
  });
  view.handle(protocol.exportConversation, ({ conversationId }) => chat.export(conversationId));
}
