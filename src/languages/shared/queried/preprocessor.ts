import { blank } from "../syntax/snapshot";

/**
 * Keeps the first branch of each `#if`, or for `#if 0` the second, without the directives. Branches that split a
 * statement between them cannot be parsed side by side. Those that hold whole declarations stay, or their definitions
 * would be lost. `isKept` spares another conditional, by its span.
 */
export function firstBranches(source: string, isKept = (_start: number, _end: number): boolean => false): string {
  const cuts: [start: number, end: number][] = [];
  const open: { start: number; cuts: typeof cuts; skipFrom?: number; isTaken: boolean }[] = [];
  for (const { 0: line, 1: word, index } of source.matchAll(/^[ \t]*#[ \t]*(if|elif|else|endif)(?:.*\\\r?\n)*.*/gm)) {
    const end = index + line.length;
    if (word === "if") open.push({ start: index, cuts: [], isTaken: false });
    const current = open.at(-1);
    if (!current) continue;
    current.cuts.push([current.skipFrom ?? index, end]);
    const isSkipped = current.isTaken || /if\s+(0|false)\b/.test(line);
    current.skipFrom = isSkipped ? end : undefined;
    current.isTaken ||= !isSkipped;
    if (word !== "endif") continue;
    const { start } = open.pop()!;
    const stays = isKept(start, end) || (open.length < maxNesting && holdsWholeDeclarations(source.slice(start, end)));
    if (!stays) cuts.push(...current.cuts);
  }
  let [text, done] = ["", 0];
  for (const [start, end] of cuts.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    text += source.slice(done, Math.max(done, start)) + blank(source.slice(Math.max(done, start), end));
    done = end;
  }
  return text + source.slice(done);
}

/** Each level reads again all that is inside it. */
const maxNesting = 8;
const notCode =
  /^[ \t]*#(?![ \t]*el(?:if|se))(?:.*\\\r?\n)*.*|\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/gm;

/** Whether each branch ends what it begins, and a later one has a body, which may be a function's. */
function holdsWholeDeclarations(conditional: string): boolean {
  if (/^.*\bif\s+(0|false)\b/.test(conditional)) return false;
  const branches = conditional.replace(notCode, "").split(/^[ \t]*#.*/m);
  const isWhole = (code: string): boolean =>
    code.split("{").length === code.split("}").length && /^\s*$|^\s*(?!else\b)[\w[@][^]*[;}]\s*$/.test(code);
  return branches.slice(1).some((code) => code.includes("{")) && branches.every(isWhole);
}
