import { z } from "zod";
import { threadsOf } from "../../services/debug/inspect";
import { reportOf } from "../../services/debug/report";
import { defineTool } from "../tool";
import type { DebugContext } from "./arguments";

export const debugGetState = defineTool({
  name: "debug_get_state",
  group: "debug",
  effect: "read",
  live: true,
  description:
    "The state of the debug session, yours or the user's: its threads and, if paused, the place and the locals.",
  input: z.object({}),
  display: { icon: "debug-alt", label: "Debugger state" },
  async run(_args, { debug, workspace, signal }: DebugContext) {
    const session = debug.current();
    const threads = await debug.answered(threadsOf(session), signal);
    const { text, data } = await debug.answered(
      reportOf({ kind: session.stopped ? "paused" : "running", session }, workspace),
      signal,
    );
    const startedBy = debug.isAgents(session) ? "agent" : "user";
    const names = threads.slice(0, 30).map(({ id, name }) => `${id} (${name})`);
    return {
      text: `Session "${session.root.name}", started by the ${startedBy}. Threads: ${names.join(", ") || "none yet"}${threads.length > names.length ? ", …" : ""}\n${text}`,
      data: { session: session.root.name, startedBy, threads, ...data },
    };
  },
});
