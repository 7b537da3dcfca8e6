import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../../base/errors";
import { Baseline, type BaselineOptions } from "./baseline";
import type { ScanReply, ScanRequest } from "./scanners";

const baseline = new Baseline(workerData as BaselineOptions);

parentPort!.on("message", async ({ method, argument }: ScanRequest) => {
  const reply: ScanReply = await Promise.resolve()
    .then(async () => ({ result: await baseline[method](argument as never) }))
    .catch((error: unknown) => ({ error: messageOf(error) }));
  parentPort!.postMessage(reply);
});
