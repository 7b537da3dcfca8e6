import { once } from "node:events";
import { createInterface } from "node:readline/promises";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters, styleText } from "node:util";
import { Queue } from "../base/async";
import type { UserChannel } from "../host/caller";

/** Text from files and models must not be able to move the cursor or rewrite a question. */
export function printable(text: string): string {
  // eslint-disable-next-line no-control-regex -- control characters are what is being removed
  return stripVTControlCharacters(text).replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, "");
}

function coloured(diff: string): string {
  const colour = (line: string): string =>
    styleText(line.startsWith("+") ? "green" : "red", line, { stream: process.stderr });
  return printable(diff).replace(/^[+-].*/gm, colour);
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Input must have paused for this long before a question is shown. */
const QUIET_MS = 150;

/** Throws away what was typed before a question could be seen, also a line that has not been ended yet. */
async function discardTypeAhead(signal: AbortSignal): Promise<void> {
  const { stdin } = process;
  let typed = true;
  const discard = (keys: Buffer): void => {
    typed = true;
    if (keys.includes(0x03)) process.emit("SIGINT");
  };
  stdin.setRawMode(true).on("data", discard).resume();
  try {
    while (typed) {
      typed = false;
      await sleep(QUIET_MS, undefined, { signal });
      // After a stall, the timer fires before the terminal has been read.
      await nextTurn();
    }
  } finally {
    stdin.off("data", discard).pause().setRawMode(false);
  }
}

/** There is one terminal, so its questions come one at a time. */
const questions = new Queue();

function ask(text: string, prompt: string, signal: AbortSignal): Promise<string> {
  return questions.run(() => askNow(text, prompt, signal));
}

async function askNow(text: string, prompt: string, signal: AbortSignal): Promise<string> {
  await discardTypeAhead(signal);
  process.stderr.write(`\n${text}\n`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on("SIGINT", () => process.emit("SIGINT"));
  // Ctrl+D, or a terminal that has gone, is a no.
  const closed = once(terminal, "close").then(() => "");
  try {
    return (await Promise.race([terminal.question(prompt, { signal }), closed])).trim();
  } finally {
    terminal.close();
  }
}

const isYes = (answer: string): boolean => /^y(es)?$/i.test(answer);

export async function confirmInTerminal(text: string, question: string, signal: AbortSignal): Promise<boolean> {
  return isYes(await ask(printable(text), `${printable(question)} y = yes, n = no: `, signal));
}

/** Asks on the terminal. Anything but a yes is a no, and other words are its reason. */
export function terminalUser(): UserChannel {
  const reasonIn = (answer: string): string | undefined => (/^(no?)?$/i.test(answer) ? undefined : answer);
  return {
    approve: async ({ title, subject, reason, always }, signal) => {
      const choices = `y = yes, ${always ? `a = always allow ${printable(always)}, ` : ""}n or a reason = no: `;
      const answer = await ask(printable([title, `  ${subject}`, reason].filter(Boolean).join("\n")), choices, signal);
      return isYes(answer)
        ? { choice: "once" }
        : always && /^a(lways)?$/i.test(answer)
          ? { choice: "always" }
          : { choice: "deny", reason: reasonIn(answer) };
    },
    review: async ({ diff }, signal) => {
      const answer = await ask(coloured(diff), "Apply? y = yes, n or a reason = no: ", signal);
      return isYes(answer) ? { accepted: "all" } : { accepted: "none", reason: reasonIn(answer) };
    },
    showApplied: () => undefined,
    ask: async (question, options, signal) => {
      const answer = await ask(
        printable([question, ...options.map((option, index) => `  ${index + 1}. ${option}`)].join("\n")),
        "> ",
        signal,
      );
      return options[Number(answer) - 1] ?? answer;
    },
  };
}
