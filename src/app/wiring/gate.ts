import { lazy } from "../../base/async";
import type { UndoRoom } from "../../permissions/commands/undo-coverage";
import type { Gate } from "../../permissions/gate";
import { PermissionGate } from "../../permissions/permission-gate";
import { canGuardWrites, findSandboxProblem } from "../../permissions/sandbox/availability";
import { maxStoreBytes } from "../../services/changes/settings";
import { roomForCopies, storeProblem } from "../../services/changes/store/room";
import { userShell } from "../../services/shell/dialects";
import type { BaseServices } from "./base";

export interface GateServices {
  gate: Gate;
}

/** With `main`, the gate of a worktree, which follows the rules and choices of the workspace that it belongs to. */
export async function wireGate({ host, workspace }: BaseServices, main?: Gate): Promise<GateServices> {
  const undoRoom = (): UndoRoom => {
    const problem = storeProblem(workspace.undoFolder);
    return problem ? { problem } : { bytes: roomForCopies({ folder: workspace.undoFolder }, maxStoreBytes(host)) };
  };
  const runner = {
    isPosix: () => userShell(host).posix,
    sandboxProblem: lazy(() => findSandboxProblem(host.env)),
    guardsWrites: lazy(() => canGuardWrites(host.env)),
    undoRoom,
  };
  const gate = new PermissionGate(host, workspace, runner, main instanceof PermissionGate ? main : undefined);
  await gate.settled();
  return { gate };
}
