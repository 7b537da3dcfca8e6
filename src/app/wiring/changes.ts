import { messageOf } from "../../base/errors";
import { TurnCheckpoints } from "../../services/changes/checkpoints";
import type { Changes, Checkpoints } from "../../services/changes/contract";
import { EditEngine } from "../../services/changes/engine";
import { Reviews } from "../../services/changes/reviews";
import { CommandTracker } from "../../services/changes/commands/tracker";
import { UndoDatabase } from "../../services/changes/store/database";
import { UndoStore } from "../../services/changes/store/undo-store";
import { Writer } from "../../services/changes/writer";
import { noteProject } from "../../workspace/project-identity";
import type { BaseServices } from "./base";
import type { GateServices } from "./gate";

export interface ChangeServices {
  changes: Changes;
  checkpoints: Checkpoints;
  reviews: Reviews;
}

export async function wireChange({ host, workspace, gate }: BaseServices & GateServices): Promise<ChangeServices> {
  const database = new UndoDatabase(workspace.undoFolder, { onOpen: () => noteProject(host.dataHome, workspace.root) });
  const store = new UndoStore(database, workspace.root, (file) => host.settings.fileEncoding(file));
  const commands = new CommandTracker(host, workspace, store);
  const writer = new Writer(host, workspace, store, (files, write) => commands.apart(files, write));
  await writer.recover().catch((error) => host.notify("error", messageOf(error)));
  void commands.recover();
  return {
    changes: new EditEngine(host, workspace, gate, store, writer),
    checkpoints: new TurnCheckpoints(host, workspace, store, writer, commands),
    reviews: new Reviews(workspace, store, writer),
  };
}
