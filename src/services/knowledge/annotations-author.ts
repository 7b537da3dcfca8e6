import { tryGit } from "../git/run";
import type { Author } from "./annotations";

/** Who is behind a caller. A call from the command line or the editor is a person's; any other is an agent's. */
export async function authorOf(agent: string, root: string): Promise<Author> {
  if (agent !== "cli" && agent !== "editor")
    return { class: "agent", name: agent, tool: agent === "mcp" ? "mcp" : "chat" };
  const name = await tryGit(root, ["config", "user.name"]).catch(() => undefined);
  return { class: "person", name: name?.trim() || "A person", tool: agent };
}
