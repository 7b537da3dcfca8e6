import type { Agent } from "./agent";
import { TurnPaused } from "./turn";

/** A hook that always objects must not keep a paid model going for ever. */
const maxObjections = 8;

/** Runs the hooks for an agent that wants to stop. Says whether one sent it back to work, with a note on why. */
export async function isSentBackByHook(agent: Agent, answer: string, earlier: number): Promise<boolean> {
  const { turn, isMain, name } = agent;
  const input = {
    stop_hook_active: earlier > 0,
    last_assistant_message: answer,
    agent_type: isMain ? undefined : name,
  };
  const { block, halt } = await turn.checkout.hooks.run(
    isMain ? "Stop" : "SubagentStop",
    { input, subject: isMain ? undefined : name, mayEdit: !turn.readOnly },
    turn.callerFor(name, agent.parentId),
  );
  if (halt) agent.notice("info", `A hook says: ${halt}`);
  if (halt || !block) return false;
  if (earlier >= maxObjections)
    throw new TurnPaused(`Paused: a hook still objects after ${maxObjections} tries. ${block}`);
  agent.notice("info", `A hook sent the agent back: ${block}`);
  agent.history.add({ role: "note", text: `A hook says that you are not done: ${block}` });
  return true;
}
