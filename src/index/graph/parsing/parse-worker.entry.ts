import module from "node:module";
import { parentPort } from "node:worker_threads";
import { Queue } from "../../../base/async";
import type { ParseJob } from "./parse-file";

module.enableCompileCache();
// Imported late, so that the cache serves it. Jobs wait in the port until there is a listener.
const { parseFile } = await import("./parse-file");

// Answers go back in the order of the jobs, which is how the pool matches them.
const jobs = new Queue();
parentPort?.on("message", (job: ParseJob) => void jobs.run(async () => parentPort?.postMessage(await parseFile(job))));
