import { randomUUID } from "node:crypto";
import { Server, type Tool } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Core } from "../../app/core";
import { productVersion } from "../../base/assets";
import { nobodyToAsk } from "../../host/standing-answers";
import type { BoundTool } from "../../pipeline/bound-tool";
import { asCallResult } from "../call-result";
import type { ServerOptions } from "./keeper";
import { OpenRequests } from "./open-requests";
import outputSchemas from "./output-schemas.generated.json";
import { isServed } from "./served-tools";

const instructions =
  "CodeBuddy keeps a resolved call graph and a semantic index of this project, always fresh. Prefer find_symbol, trace_path, impact and search_vector_db to text search and reading whole files.";
const user = nobodyToAsk("This needs the user's own review, which cannot be given through MCP.");

function describe(tool: BoundTool): Tool {
  const { name, description, effect } = tool;
  return {
    name,
    description,
    inputSchema: tool.schema() as Tool["inputSchema"],
    outputSchema: (outputSchemas as Record<string, Tool["outputSchema"]>)[name],
    annotations: { readOnlyHint: effect === "read", destructiveHint: effect === "edit", openWorldHint: false },
  };
}

function createServer(core: Core, allowEdits: boolean, open: OpenRequests): Server {
  const server = new Server(
    { name: "codebuddy", version: productVersion() },
    { capabilities: { tools: {} }, instructions },
  );
  const served = (): BoundTool[] => core.tools.permitted().filter((tool) => isServed(tool, allowEdits));
  const filter = core.tools.builtIn.filter((tool) => isServed(tool, allowEdits)).map(({ name }) => name);
  server.setRequestHandler("tools/list", () => ({ tools: served().map(describe) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const emit = (text: string): void => {
      if (progressToken === undefined) return;
      mcpReq
        .notify({
          method: "notifications/progress",
          params: { progressToken, progress: ++progress, message: text.trim() },
        })
        .catch(() => undefined);
    };
    const caller = {
      agent: "mcp",
      conversationId: "mcp",
      turnId: randomUUID(),
      user,
      signal: mcpReq.signal,
    };
    const refusal = params.name.startsWith("mcp_")
      ? "CodeBuddy does not pass on the tools of other MCP servers."
      : undefined;
    return asCallResult(
      await open.during(mcpReq.id, () =>
        core.tools.call(params.name, params.arguments, caller, { filter, emit, refusal, alone: true }),
      ),
    );
  });
  return server;
}

/** Serves on stdio until the client leaves or `signal` aborts. */
export async function serve(
  core: Core,
  { allowEdits, openRequestsFile }: ServerOptions,
  signal: AbortSignal,
): Promise<void> {
  // The flag is the user's leave for ordinary edits. Files that run by themselves still need a review, and are refused.
  if (core.gate.state.mode === "ask") core.gate.choose({ mode: "auto" });
  const open = new OpenRequests(openRequestsFile);
  const handle = serveStdio(() => createServer(core, allowEdits, open), {
    onerror: (error) => core.host.log("error", error.message),
  });
  await new Promise<void>((leave) => {
    process.stdin.once("end", leave).once("close", leave);
    if (signal.aborted) leave();
    signal.addEventListener("abort", () => leave());
  });
  // This aborts the signal of every call that is still running.
  await handle.close();
}
