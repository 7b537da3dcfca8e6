import { once } from "node:events";
import { connect } from "node:net";
import type { Readable, Writable } from "node:stream";
import { ToolError } from "../../base/errors";
import type { StartedProcess } from "../shell/launcher";

export interface AdapterStreams {
  input: Writable;
  output: Readable;
}

/** An adapter speaks on its own streams, or on the loopback port that it prints, which `listens` captures. */
export async function streamsOf({ child, exited, sandbox }: StartedProcess, listens?: RegExp): Promise<AdapterStreams> {
  if (!listens) return { input: child.stdin!, output: child.stdout! };
  let printed = "";
  const inside = await new Promise<number>((resolve, reject) => {
    const read = (chunk: Buffer): void => {
      const port = listens.exec((printed = (printed + String(chunk)).slice(-2000)))?.[1];
      if (port) resolve(Number(port));
    };
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", read);
    void exited.then(() => reject(new ToolError(`The debug adapter has ended. ${printed.trim()}`)));
  });
  const socket = connect((await sandbox?.sharePort(inside)) ?? inside, "127.0.0.1");
  await once(socket, "connect");
  return { input: socket, output: socket };
}
