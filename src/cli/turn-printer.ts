import { splitLines } from "../base/lines";
import { count, shorten } from "../base/words";
import {
  cachedPercent,
  type ConversationEvent,
  type Fix,
  type TranscriptItem,
  type Usage,
} from "../protocol/transcript";
import { receiptText } from "../services/verify/receipt";
import { printable } from "./terminal-user";

const fixes: Record<Fix, string> = {
  "set-key": " Set the provider's key in the environment.",
  "set-address": " Check --base-url, and that the server is running.",
  "pick-model": " Choose with --provider and --model; `--provider local` needs no key.",
  retry: " Add --continue to go on.",
};

export function usageLine(usage: Usage): string {
  const { inputTokens, outputTokens, cost } = usage;
  return `${count(inputTokens, "token")} in (${cachedPercent(usage)}% cached), ${outputTokens.toLocaleString("en-US")} out${cost === undefined ? "" : `, $${cost.toFixed(4)}`}`;
}

export function receiptLine({ status, receipt }: TranscriptItem & { kind: "receipt" }): string {
  if (status === "done" && receipt) return receiptText(receipt);
  return status === "running"
    ? "Running the tests that reach the change…"
    : "Not checked. `codebuddy verify --turn` does that.";
}

function lineFor(item: TranscriptItem): string | undefined {
  switch (item.kind) {
    case "tool": {
      if (item.status === "running")
        return `${item.parentId ? `  ${item.agent} ` : ""}> ${item.name} ${shorten(JSON.stringify(item.args), 120)}`;
      return item.status === "ok" || item.status === "cached"
        ? undefined
        : `  ${item.name}: ${item.status}. ${shorten(splitLines(item.text)[0] ?? "", 200)}`;
    }
    case "notice":
      return item.text + (item.fix ? fixes[item.fix] : "");
    case "receipt":
      return receiptLine(item);
    case "usage":
      return usageLine(item.usage);
    default:
      return undefined;
  }
}

/** For a person: the main agent's words on stdout, and what it does on stderr. */
export function plainPrinter(): (event: ConversationEvent) => void {
  let speaking: string | undefined;
  let isMidLine = false;
  let lastLine: string | undefined;
  return (event) => {
    if (event.type === "delta" && event.id === speaking && event.field === "text") {
      process.stdout.write(printable(event.text));
      isMidLine = !event.text.endsWith("\n");
    }
    if (event.type !== "item") return;
    const { item } = event;
    if (isMidLine) process.stdout.write("\n");
    isMidLine = false;
    if (item.kind === "assistant" && !item.parentId) speaking = item.id;
    const line = lineFor(item);
    if (line && `${item.id} ${line}` !== lastLine) process.stderr.write(`${printable(line)}\n`);
    lastLine = `${item.id} ${line}`;
  };
}

/** For a program: each row and each piece of streamed text as a line of JSON. */
export function jsonPrinter(): (event: ConversationEvent) => void {
  return (event) => {
    if (event.type === "item" || event.type === "delta") console.log(JSON.stringify(event));
  };
}
