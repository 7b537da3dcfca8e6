import { wordsOf } from "../chunks/words";

const stringLiteral = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`/g;
const placeholder = /%(?:\(\w+\))?[-+#\d.]*[a-z]|[$#]?\{[^{}]*\}|\$\w+|\\[nt]/i;
const runLength = 3;

export interface Message {
  /** Without its quotes. */
  text: string;
  /** From 0 to 1. */
  strength: number;
}

function runsOf(text: string): string[] {
  const words = wordsOf(text);
  return words.slice(runLength - 1).map((_, at) => words.slice(at, at + runLength).join(" "));
}

/** Finds the string in a piece of code that a query quotes, although values stand where the string has placeholders. */
export function messageFinder(query: string): (code: string) => Message | undefined {
  const quoted = new Set(runsOf(query));
  return (code) => {
    let best: Message | undefined;
    for (const literal of code.match(stringLiteral) ?? []) {
      const runs = literal.includes(" ") ? literal.split(placeholder).flatMap(runsOf) : [];
      const shared = runs.filter((run) => quoted.has(run)).length;
      // A long match is no accident, and neither is one of a whole string.
      const strength = shared && Math.sqrt(shared / runs.length) * (shared / (shared + 1));
      if (strength > (best?.strength ?? 0)) best = { text: literal.slice(1, -1), strength };
    }
    return best;
  };
}
