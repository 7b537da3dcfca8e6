import type { InForceList } from "../protocol/knowledge";
import type { Core } from "./core";

/** What the project's and the user's files add to the agent, and where each thing came from. */
export async function whatIsInForce({ guidance, hooks }: Pick<Core, "guidance" | "hooks">): Promise<InForceList> {
  const parts = [await guidance.inForce(), hooks.inForce()];
  return { rows: parts.flatMap(({ rows }) => rows), problems: parts.flatMap(({ problems }) => problems) };
}
