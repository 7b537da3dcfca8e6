// Takes a query apart before anything is ranked: a name, a question, a bug report, a stack trace or a log.
import { linesOf } from "../../../base/lines";
import { fillerWords, stopWords, wordsOf } from "../chunks/words";
import { condense, errorPattern } from "./condense";
import { extractFrames, type Frame } from "./stack-trace";

/**
 * A question is one line, and may be just a name. A report is what a person wrote about a fault. Output is what a
 * program printed, with at most a few words of a person's.
 */
export type QueryKind = "question" | "report" | "output";

export interface Query {
  kind: QueryKind;
  /** A report's first line or its error, or all of a question. */
  title: string;
  /** The other sentences, and error messages. */
  prose: string;
  /** Code, commands and their output. */
  code: string;
  frames: Frame[];
  paths: PathMention[];
  names: NameMention[];
  /** The name that the query consists of, such as `get_user`, `Cart.add` or `parse()`. */
  identifier?: NameMention;
  /** It describes a thing, such as a class, and not what code does. */
  asksForType: boolean;
  asksForTests: boolean;
  asksForDocumentation: boolean;
  asksForGenerated: boolean;
}

export interface PathMention {
  path: string;
  line?: number;
}

export interface NameMention {
  name: string;
  qualifier?: string;
  /** From 0 to 1: how surely it is a name in code, and how prominent. */
  weight: number;
}

const maxQuestionLength = 300;
const maxWordsAroundOutput = 8;
/** In characters. Programs print some sentences too. */
const maxSentencesInOutput = 600;
const maxNames = 120;
const qualifiedName = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|->|#)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const nameSeparator = /::|->|[.#]/;
const pathWithLine =
  /(?<![\p{L}\p{N}_.@/\\-])([\p{L}\p{N}_.@/\\-]+\.[a-z][a-z\d]{0,5})\b(?:(?::|#L|\(|,? line )(\d+))?/gu;
/** It starts with a rule, a time or a level. */
const logLine = /^([-=_!.*~])\1\1|^\W*(\d+[-:/]\d|(TRACE|DEBUG|INFO|WARN(ING)?)\b)/;
const heading = /^(##+ |\*\*.*\*\*:?\s*$|(<details>)?<summary>)/;
/** A report's form asks for the reporter's system and versions, which say nothing of where the fault is. */
const headingAboutMachine = /(?<![a-z])(versions?|environment|system|platform)\b/i;
const versionLine = /^[\s*-]*[\w.-]+( [\w.-]+){0,2}\s*[:=]+\s*v?\d+\.\d+\.\d\S*\s*$/;
const describesThing =
  /^(an?|the) |^((where|what|which) is |find |show )?((an?|the) )?((?!an? |the )\S+ ){0,3}((base|sub)?class|interface|struct|enum|trait|type|protocol)\b/i;
const describesFunction = /^(\S+ ){0,3}(function|method|decorator|callback|helper|code|logic|place)\b/i;
const url = /\bhttps?:\/\/\S+/g;

export function readQuery(given: string): Query {
  const text = condense(given).trim();
  const { frames, rest } = extractFrames(text.replace(/<!--[^]*?-->/g, ""));
  const isPasted = frames.length > 0 || text.includes("\n") || text.length > maxQuestionLength;
  const parts = isPasted
    ? partsOf(rest.replace(url, " "), frames.length > 0, text.length)
    : { kind: "question" as const, title: text, prose: "", code: "" };
  const asks = (pattern: RegExp): boolean => !isPasted && wordsOf(text).some((word) => pattern.test(word));
  return {
    ...parts,
    frames,
    paths: [...rest.matchAll(pathWithLine)].map(([, path, line]) => ({ path: path!, line: Number(line) || undefined })),
    names: namesIn([
      [parts.title, 1],
      [parts.prose, 0.8],
      [parts.code, 0.4],
    ]),
    identifier: identifierIn(text),
    asksForType: !isPasted && describesThing.test(text) && !describesFunction.test(text),
    asksForTests: asks(/^(tests?|tested|testing|specs?|fixtures?|mocks?)$/),
    asksForDocumentation: asks(
      /^(docs?|documentation|documented|readme|guide|manual|tutorial|changelog|examples?|samples?|demos?|benchmarks?)$/,
    ),
    asksForGenerated: asks(/^(generated|vendored|vendor)$/),
  };
}

/** What a query means, for an embedding model. */
export function summaryOf({ identifier, title, prose, code }: Query): string {
  if (identifier) return wordsOf(title).join(" ");
  return `${title}\n${prose}`.trim() || code;
}

function partsOf(
  text: string,
  hasFrames: boolean,
  wholeLength: number,
): Pick<Query, "kind" | "title" | "prose" | "code"> {
  const [prose, code]: [string[], string[]] = [[], []];
  let title: string | undefined;
  let [isFenced, isAboutMachine] = [false, false];
  // An input box joins what is pasted into one line, which is read sentence by sentence.
  const lines = text.includes("\n") ? linesOf(text) : text.split(/(?<=[.?!])\s+(?=\p{Lu})/u);
  for (const line of lines) {
    const isHeading = !isFenced && heading.test(line);
    if (isHeading) isAboutMachine = title !== undefined && headingAboutMachine.test(line) && wordsOf(line).length <= 8;
    if (/^\s*(```|~~~)/.test(line)) isFenced = !isFenced;
    else if ((isAboutMachine && !isErrorMessage(line)) || isBoilerplate(line)) continue;
    else if (title === undefined && !code.length && !isFenced && canBeTitle(line)) title = line;
    else (isErrorMessage(line) || (!isFenced && isProse(line)) ? prose : code).push(line);
  }
  const written = [title ?? "", ...prose].filter((line) => isProse(line) && !isErrorMessage(line)).join(" ");
  const hasOwnTitle = title !== undefined && !isErrorMessage(title) && isProse(title);
  const isMostlyOutput = hasOwnTitle
    ? wordsOf(written).length <= maxWordsAroundOutput
    : written.length < Math.min(wholeLength / 3, maxSentencesInOutput);
  const kind = isMostlyOutput && (hasFrames || (!hasOwnTitle && errorPattern.test(text))) ? "output" : "report";
  if (title === undefined || (kind === "output" && !hasOwnTitle && !isErrorMessage(title))) {
    code.push(title ?? "");
    title = prose.splice(Math.max(0, prose.findIndex(isErrorMessage)), 1)[0] ?? "";
  }
  return { kind, title, prose: prose.join("\n"), code: code.join("\n") };
}

/** Such as "Steps to reproduce", or a package with its version. */
function isBoilerplate(line: string): boolean {
  return versionLine.test(line) || wordsOf(line).every((word) => stopWords.has(word) || fillerWords.has(word));
}

function canBeTitle(line: string): boolean {
  return line.length <= maxQuestionLength && !/^(\s|[$>=])/.test(line) && !logLine.test(line);
}

function isProse(line: string): boolean {
  const plainWords = line.match(/(?<!\S)\p{L}+[,.]?(?!\S)|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]/gu)?.length ?? 0;
  return (
    !/^(\t| {2}|>>>)/.test(line) &&
    !logLine.test(line) &&
    plainWords >= Math.max(3, line.trim().split(/\s+/).length / 2)
  );
}

function isErrorMessage(line: string): boolean {
  const [label, message] = line.split(/: (.*)/);
  return (
    message !== undefined && label!.trim().split(/\s+/).length <= 6 && !/[(=]/.test(label!) && errorPattern.test(label!)
  );
}

function namesIn(parts: [text: string, prominence: number][]): NameMention[] {
  const found = new Map<string, NameMention>();
  for (const [text, prominence] of parts) {
    for (const { 0: written, index } of text.matchAll(qualifiedName)) {
      const names = written.split(nameSeparator);
      const isMarkedAsCode = names.length > 1 || /[(`]/.test(text[index + written.length] ?? "");
      names.forEach((name, at) => {
        const certainty = isMarkedAsCode || /_|.\p{Lu}/u.test(name) ? 1 : /^\p{Lu}/u.test(name) ? 0.5 : 0;
        const mention = { name, qualifier: names[at - 1], weight: certainty * prominence };
        const key = `${mention.qualifier}.${name}`;
        if (mention.weight > (found.get(key)?.weight ?? 0)) found.set(key, mention);
      });
    }
  }
  return [...found.values()].sort((a, b) => b.weight - a.weight).slice(0, maxNames);
}

function identifierIn(text: string): NameMention | undefined {
  const parts = text.replace(/^`|`$|\(\)`?$/g, "").split(nameSeparator);
  if (!parts.every((part) => /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(part))) return undefined;
  return { name: parts.at(-1)!, qualifier: parts.at(-2), weight: 1 };
}
