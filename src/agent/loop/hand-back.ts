// A turn does not end on a test that it broke.
import { alreadyApproved } from "../../host/standing-answers";
import type { Receipt } from "../../protocol/receipt";
import { emptyReceipt, receiptText } from "../../services/verify/receipt";
import { turnBudget, verifyTurns } from "../../services/verify/settings";
import type { Agent } from "./agent";
import type { Turn } from "./turn";

const maxHandBacks = 2;

/**
 * Verifies a turn's change through the pipeline, and shows the receipt in a new row.
 * `row` is one whose button the user pressed, which is the approval.
 */
export async function checkTurn(turn: Turn, row?: string): Promise<Receipt> {
  const { transcript, checkout, services, signal } = turn;
  const id = row ?? transcript.show({ kind: "receipt", status: "running" });
  if (row) transcript.update(row, { status: "running" });
  const args = {
    ...(!turn.message?.finishesUserChange && { turn: turn.id }),
    timeoutMs: services.host.settings.get(turnBudget),
  };
  const { data, text } = await checkout.tools.call("verify", args, {
    ...turn.callerFor("main"),
    ...(row && { user: alreadyApproved }),
  });
  if (signal.aborted) transcript.update(id, { status: "cancelled" });
  signal.throwIfAborted();
  const refused: Receipt = {
    ...emptyReceipt,
    subject: "this turn's change",
    verdict: "not checked",
    notChecked: [text],
  };
  const receipt = (data as Receipt | undefined) ?? refused;
  transcript.update(id, { status: "done", receipt });
  return receipt;
}

/** Checks the turn of an agent that wants to stop, if its code has changed. Says whether a breakage sent it back. */
export async function isSentBackByTests(agent: Agent, earlier: number): Promise<boolean> {
  const { turn } = agent;
  const { verifier, gate } = turn.checkout;
  if (!agent.isMain || turn.readOnly || !turn.services.host.settings.get(verifyTurns)) return false;
  if (!(await verifier.needsCheck(turn.id))) return false;
  if (gate.state.mode === "ask") {
    turn.transcript.show({ kind: "receipt", status: "offered" });
    return false;
  }
  const receipt = await checkTurn(turn);
  if (receipt.verdict !== "broke" || earlier >= maxHandBacks) return false;
  agent.notice("info", "The failure was handed back to the agent.");
  agent.history.add({
    role: "note",
    text: `You are not done. The tests were run on your change, and these failures are new.\n${receiptText(receipt)}\n\nFix the code. Change a test only if the user asked for the behaviour that it rejects, and then say so.`,
  });
  return true;
}
