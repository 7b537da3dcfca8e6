import { abortable } from "../../base/async";
import { messageOf } from "../../base/errors";
import { shorten } from "../../base/words";
import type { Host } from "../../host/host";
import { describeExit } from "./crashes";
import { launch } from "./launch";
import type { IndexEvent, IndexService } from "./protocol";

/** The way to an `IndexServer`. */
export interface Channel extends IndexService {
  readonly pid: number | undefined;
  /** Settles, with the cause, when the server is gone. */
  readonly ended: Promise<string>;
}

export type ChannelHost = Pick<Host, "dataHome" | "env" | "log" | "isIndexProcess">;
type Receiver = (event: IndexEvent) => void;

const killAfterMs = 4000;

export function openChannel(host: ChannelHost, receive: Receiver): Channel {
  return host.isIndexProcess ? withinThisProcess(host, receive) : toNewProcess(host, receive);
}

function toNewProcess(host: ChannelHost, receive: Receiver): Channel {
  const child = launch(host);
  let [errorOutput, closing] = ["", false];
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    errorOutput = (errorOutput + text).slice(-4000);
    host.log("debug", `index process: ${text.trimEnd()}`);
  });
  const remote = import("./rpc").then(({ connectToChild }) => connectToChild(child, receive));
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("exit", (code, signal) => {
      const end = (): void => resolve(describeExit(code, signal));
      // Its last words may still be in the pipe.
      if (closing) end();
      else setTimeout(end, 20);
    });
  }).then((how) => {
    const said = errorOutput.split("\n").findLast((line) => /error/i.test(line) && !/^\s+at /.test(line));
    return said ? `${how}: ${shorten(said.trim(), 300)}` : how;
  });
  return {
    pid: child.pid,
    ended,
    ...whenLoaded(remote),
    async close() {
      closing = true;
      if (child.connected) child.disconnect();
      const timer = setTimeout(() => child.kill("SIGKILL"), killAfterMs);
      await ended;
      clearTimeout(timer);
    },
  };
}

/** Values are not copied here, so neither side may change what the other gave it. */
function withinThisProcess({ dataHome }: ChannelHost, receive: Receiver): Channel {
  const { promise: ended, resolve: end } = Promise.withResolvers<string>();
  const starting = import("./server").then(({ IndexServer }) => new IndexServer(dataHome, receive));
  starting.catch((error: unknown) => end(messageOf(error)));
  return {
    pid: process.pid,
    ended,
    ...whenLoaded(starting),
    close: () => starting.then((server) => server.close()).then(() => end("closed"), end),
  };
}

function whenLoaded(loading: Promise<Omit<IndexService, "close">>): Omit<IndexService, "close"> {
  return {
    answer: async (request, signal, onMessage) => abortable((await loading).answer(request, signal, onMessage), signal),
    filesChanged: (root, paths) =>
      void loading.then((service) => service.filesChanged(root, paths)).catch(() => undefined),
  };
}
