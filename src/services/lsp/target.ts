import { ArgumentError, ToolError } from "../../base/errors";
import { splitLines } from "../../base/lines";
import { escapeRegExp } from "../../base/regexp";
import { didYouMean, similarNames } from "../../base/similar";
import { count } from "../../base/words";
import type { CodeSymbol, LanguageDocument, Position } from "../../host/language";

/** What a model points at: a position counted from 1, or a name. */
export interface Target {
  position?: Position;
  symbol?: string;
}

const word = /[\p{ID_Continue}$]+/gu;

export function wordAt(text: string, { line, character }: Position): string | undefined {
  const words = [...(splitLines(text)[line] ?? "").matchAll(word)];
  return words.find(({ index, 0: found }) => index <= character && character <= index + found.length)?.[0];
}

function occurrences(text: string, name: string): Position[] {
  const pattern = new RegExp(`(?<![\\p{ID_Continue}$])${escapeRegExp(name)}(?![\\p{ID_Continue}$])`, "gu");
  return splitLines(text).flatMap((content, line) =>
    [...content.matchAll(pattern)].map(({ index }) => ({ line, character: index })),
  );
}

/** Checks a position that is counted from 1, and counts it from 0. */
export function fromOneBased(text: string, { line, character }: Position): Position {
  const lines = splitLines(text);
  const content = lines[line - 1];
  if (content === undefined)
    throw new ToolError(`Line ${line} is past the end: the file has ${count(lines.length, "line")}.`);
  return { line: line - 1, character: Math.min(character - 1, content.length) };
}

function fullName({ container, name }: CodeSymbol): string {
  return container ? `${container}.${name}` : name;
}

async function findSymbol(document: LanguageDocument, given: string): Promise<Position> {
  const wanted = given.replace(/(?<=.)(#|::)/g, ".");
  const name = wanted.split(".").at(-1)!;
  const symbols = await document.symbols();
  const exact = symbols.filter((symbol) => fullName(symbol) === wanted);
  const matches = exact.length ? exact : symbols.filter((symbol) => fullName(symbol).endsWith(`.${wanted}`));
  if (new Set(matches.map(fullName)).size > 1) {
    const choices = matches.map((symbol) => `${fullName(symbol)} (line ${symbol.range.start.line + 1})`);
    throw new ToolError(`${given} is ambiguous: ${choices.join(", ")}.`, {
      advice: { model: "Give the full name or a position." },
    });
  }
  const uses = occurrences(document.text, name);
  const start = matches[0]?.range.start;
  // Some servers give the start of the declaration in place of its name.
  const declared =
    start &&
    uses.find(({ line, character }) => line > start.line || (line === start.line && character >= start.character));
  if (declared) return declared;
  // A name that the file only uses. Its first mention may be in a comment, so the server must know the place.
  const isWritten = name === wanted || document.text.includes(given);
  for (const use of isWritten ? uses.slice(0, 20) : []) {
    if (splitLines(document.text)[use.line]!.includes(given) && (await document.locations("definition", use)).length)
      return use;
  }
  throw new ToolError(
    `${given} was not found in the file's code.${didYouMean(similarNames(wanted, symbols.map(fullName)))}`,
  );
}

export function locate(document: LanguageDocument, { position, symbol }: Target): Promise<Position> | Position {
  if (position && !symbol) return fromOneBased(document.text, position);
  if (symbol && !position) return findSymbol(document, symbol);
  throw new ArgumentError("Give either position or symbol.");
}
