// Serves the Node debug adapter on stdio. It is a process of its own, so that it shares the program's sandbox.
import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { messageOf } from "../../../base/errors";
import { frame, FrameReader } from "../dap-framing";
import { NodeAdapter } from "./adapter";

let seq = 0;
const send = (message: object): void => void process.stdout.write(frame({ seq: ++seq, ...message }));
const { requests } = new NodeAdapter((event, body) => send({ type: "event", event, body }));

async function answer({ seq: request_seq, command, arguments: args }: Dap.Request): Promise<void> {
  const response = { type: "response", request_seq, command };
  try {
    if (!Object.hasOwn(requests, command)) throw new Error(`Node's debugger cannot ${command} here.`);
    send({ ...response, success: true, body: await requests[command as keyof typeof requests](args) });
  } catch (error) {
    send({ ...response, success: false, message: messageOf(error) });
  }
}

const reader = new FrameReader();
for await (const chunk of process.stdin) for (const message of reader.push(chunk)) void answer(message as Dap.Request);
requests.disconnect();
process.exit();
