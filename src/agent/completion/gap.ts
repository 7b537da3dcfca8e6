// What is sent for a cursor, and what is kept of the answer. All text here has `\n` for its line ends.
import type { Outline } from "../../index/graph/drafts/signatures";
import type { Gap } from "../models/fill-in";
import type { GraphFacts } from "./graph-context";

/** In characters. Together they stay inside the 4,096 tokens that Ollama gives a model by default. */
const sizes = { prefix: 4000, suffix: 1500, scope: 2000, receiver: 1500 };
/** The prefix begins at a multiple of this, so that it stays the same from key to key and the server's cache holds. */
const step = 1000;
const membersInScope = 8;

const restOfLine = (after: string): string => /^.*/.exec(after)![0];
const lastLine = (before: string): string => before.slice(before.lastIndexOf("\n") + 1);
const indentOf = (line: string): number => line.search(/\S|$/);

/** Inside a word, a suggestion would split it. */
export function isWorthAsking(before: string, after: string): boolean {
  return /\S/.test(before) && !/^[\p{L}\p{N}_]/u.test(after);
}

export function gapAt(path: string, before: string, after: string, facts: GraphFacts, commentMark: string): Gap {
  const from = Math.max(0, Math.ceil((before.length - sizes.prefix) / step) * step);
  const prefix = before.slice(from && (before.indexOf("\n", from) + 1 || from)).toWellFormed();
  const suffix = after.slice(0, after.lastIndexOf("\n", sizes.suffix) + 1 || sizes.suffix).toWellFormed();
  const shown = after.length <= sizes.suffix ? after : suffix;
  const isNews = (it: Outline): boolean => it.path !== path || !(prefix + shown).includes(it.signature);
  const receiver = within(sizes.receiver, facts.receiver);
  const scope = facts.scope
    .filter(isNews)
    .filter(({ path, line }) => !receiver.some((it) => it.path === path && it.line === line))
    .map((it) => ({ ...it, members: it.members.slice(0, membersInScope) }));
  const inOrder = within(sizes.scope, scope).sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  const lines = [...linesOf(inOrder), ...linesOf(receiver), `File: ${path}`];
  const isInsideLine = /\S/.test(restOfLine(after));
  return {
    prefix,
    suffix: shown,
    context: commentMark ? lines.map((line) => `${commentMark} ${line}\n`).join("") : "",
    stop: [isInsideLine ? "\n" : "\n\n"],
    maxTokens: isInsideLine ? 48 : 128,
  };
}

/** The first outlines that fit. The last of them may lose members. */
function within(size: number, outlines: Outline[]): Outline[] {
  let left = size;
  const fits = (text: string): boolean => (left -= text.length + 6) >= 0;
  return outlines.flatMap((it) => (fits(it.signature) ? { ...it, members: it.members.filter(fits) } : []));
}

function linesOf(outlines: Outline[]): string[] {
  return outlines.flatMap(({ path, signature, members }, at) => [
    ...(outlines[at - 1]?.path === path ? [] : [`From ${path}:`]),
    signature,
    ...members.map((member) => `  ${member}`),
  ]);
}

/** A model may run on past the block that the cursor is in, or write again what follows the cursor. */
export function trimAnswer(answer: string, before: string, after: string): string {
  const [first = "", ...more] = answer
    .replace(/\r\n?/g, "\n")
    .replace(/(<\|(endoftext|file_sep\w*|fim_\w+|im_end)\|>|<EOT>|<file_sep>)[^]*/, "")
    .split("\n");
  const rest = restOfLine(after).trim();
  if (rest) return withoutRepeat(first.trimEnd(), rest);
  const depth = indentOf(lastLine(before) + first);
  const next = /\S.*/.exec(after)?.[0].trimEnd();
  const nextDepth = indentOf(/^.*\S/m.exec(after)?.[0] ?? "");
  const isRepeat = (line: string): boolean => line.trim() === next && indentOf(line) === nextDepth;
  const kept = [first];
  if (isRepeat(lastLine(before) + first) && unclosed(first) <= 0) return "";
  for (const line of more) {
    const closesOwn = unclosed(kept.join("")) > 0;
    if (line.trim() && (indentOf(line) < depth || (isRepeat(line) && !closesOwn))) break;
    kept.push(line);
  }
  return kept.join("\n").trimEnd();
}

/** Opening brackets less closing ones. */
function unclosed(text: string): number {
  return text.replace(/[^([{]/g, "").length - text.replace(/[^)\]}]/g, "").length;
}

/** Takes the longest start of `rest` off the end of `text`, but no bracket or quote that `text` itself opened. */
function withoutRepeat(text: string, rest: string): string {
  for (let at = 0; at < text.length; at++) {
    const [kept, tail] = [text.slice(0, at), text.slice(at)];
    if (!rest.startsWith(tail) && !(tail.startsWith(rest) && /^\W+$/.test(tail))) continue;
    const opensQuote = /^["'`]/.test(tail) && kept.split(tail[0]!).length % 2 === 0;
    if (unclosed(kept) <= 0 && !opensQuote) return kept;
  }
  return text;
}
