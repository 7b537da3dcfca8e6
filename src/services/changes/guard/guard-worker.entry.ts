// The thread that answers the writes of sandboxed commands, so that copying a file never holds up the editor.
import { parentPort, workerData } from "node:worker_threads";
import { createMessageConnection, PortMessageReader, PortMessageWriter } from "vscode-jsonrpc/node";
import { repositoriesOf } from "../../git/layout";
import { GitStateCache } from "../../git/state";
import { Coverage } from "../commands/coverage";
import { UndoDatabase } from "../store/database";
import { UndoStore } from "../store/undo-store";
import { GuardedCommand } from "./guarded-command";
import { confirmLoss, reassign, refused, settle, unwatch, watch, type GuardOptions } from "./protocol";

const { roots, root, storeFolder, dataHome } = workerData as GuardOptions;
const connection = createMessageConnection(new PortMessageReader(parentPort!), new PortMessageWriter(parentPort!));
const store = new UndoStore(new UndoDatabase(storeFolder, { unsynced: true }), root);
const shared = { store, coverage: new Coverage(roots, dataHome), knownIds: new Map() };
const commands = new Map<string, GuardedCommand>();

connection.onRequest(watch, (request) => {
  const { id } = request;
  const command = new GuardedCommand(request, {
    ...shared,
    repositories: repositoriesOf(roots).map((repository) => new GitStateCache(repository)),
    confirmLoss: (files, reason) => connection.sendRequest(confirmLoss, { id, files, reason }),
    onRefused: (file, reason) => void connection.sendNotification(refused, { id, file, reason }),
  });
  commands.set(id, command);
});
connection.onRequest(settle, (request) => {
  for (const [id, command] of commands) if (!request.id || request.id === id) command.settle(request);
});
connection.onRequest(reassign, ({ id, author }) => commands.get(id)?.reassign(author));
connection.onRequest(unwatch, ({ id }) => {
  const command = commands.get(id);
  commands.delete(id);
  try {
    command?.close();
  } finally {
    if (commands.size === 0) store.database.close();
  }
});
connection.listen();
