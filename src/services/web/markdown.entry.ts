import { parentPort, workerData } from "node:worker_threads";
import { htmlToMarkdown } from "./markdown";

const { html, url } = workerData as { html: string; url: string };
parentPort?.postMessage(htmlToMarkdown(html, url));
