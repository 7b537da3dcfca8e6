// `codebuddy acp`: the agent for any editor that speaks the Agent Client Protocol.
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { productVersion } from "../../base/assets";
import { messageOf } from "../../base/errors";
import { stopSignals, type GlobalOptions } from "../cli";
import type { AgentOptions } from "../conversation-options";
import { AcpSession, listSessions } from "./session";

/** The SDK would send any other error as "Internal error", with the sentence out of the user's sight. */
async function plainly<T>(work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof RequestError ? error : new RequestError(-32603, messageOf(error));
  }
}

export async function serve(options: GlobalOptions & AgentOptions): Promise<void> {
  const sessions = new Map<string, AcpSession>();
  const session = (id: string): AcpSession => {
    const found = sessions.get(id);
    if (!found) throw RequestError.invalidParams(undefined, `the session ${id} is not open`);
    return found;
  };
  const close = async (id: string): Promise<void> => {
    const open = sessions.get(id);
    sessions.delete(id);
    await open?.close();
  };
  const connection = agent({ name: "codebuddy" })
    .onRequest("initialize", () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentInfo: { name: "codebuddy", title: "CodeBuddy", version: productVersion() },
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true, sse: true },
        sessionCapabilities: { list: {}, close: {} },
      },
    }))
    .onRequest("session/new", ({ params }) =>
      plainly(async () => {
        const opened = await AcpSession.open(connection.client, params, options);
        sessions.set(opened.id, opened);
        return { sessionId: opened.id, modes: opened.modes };
      }),
    )
    .onRequest("session/load", ({ params }) =>
      plainly(async () => {
        await close(params.sessionId);
        const opened = await AcpSession.open(connection.client, params, options);
        sessions.set(opened.id, opened);
        await opened.replay();
        return { modes: opened.modes };
      }),
    )
    .onRequest("session/list", ({ params }) => plainly(() => listSessions(params.cwd ?? options.workspace ?? ".")))
    .onRequest("session/close", ({ params }) => close(params.sessionId).then(() => ({})))
    .onRequest("session/set_mode", ({ params }) =>
      plainly(() => (session(params.sessionId).setMode(params.modeId), {})),
    )
    .onRequest("session/prompt", ({ params }) =>
      plainly(async () => ({ stopReason: await session(params.sessionId).prompt(params.prompt) })),
    )
    .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.cancel())
    .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>));
  await Promise.race([connection.closed, ...stopSignals.map((signal) => once(process, signal))]);
  await Promise.all([...sessions.keys()].map(close));
}
