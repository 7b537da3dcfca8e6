// What an embedding model is given for a chunk.
import type { ChunkContent, Extent } from "./chunk";
import { wordsOf } from "./words";

export interface Passage {
  text: string;
  /** For a model that runs here. Its time grows with each token. */
  maxTokens: number;
}

/** With the default model, more than this makes the benchmarks hardly any better, and the index slower in proportion. */
const maxTokens = { code: 48, test: 24, documentation: 96, document: 256 };
/** More than most text has, so that the limit on tokens is the one that cuts. */
const charactersPerToken = 5;
const maxWholeCharacters = 6000;
/** A docstring that starts later than this stands behind a long signature, and is moved to the front. */
const maxDocstringOffset = 60;

type Content = Pick<ChunkContent, "type" | "name" | "owner" | "isTest" | "text" | "summary">;

export function passageOf({ type, name, owner, isTest, text, summary }: Content, extent: Extent): Passage {
  if (type === "document") return { text, maxTokens: maxTokens.document };
  const tokens = maxTokens[type === "section" ? "documentation" : isTest ? "test" : "code"];
  const title = type === "section" ? [owner] : [name, owner].map((it) => wordsOf(it).join(" "));
  const heading = title.flatMap((it) => (it ? `${it}. ` : [])).join("");
  if (extent === "whole") return { text: (heading + text).slice(0, maxWholeCharacters), maxTokens: tokens };
  const start = text
    .slice(0, tokens * charactersPerToken * 4)
    .replace(/^\s*(?:\/\*+|\*+\/?|\/\/+)/gm, " ")
    .replace(/\s+/g, " ")
    .trim();
  const lead = summary && !start.slice(0, maxDocstringOffset + 20).includes(summary.slice(0, 20)) ? `${summary} ` : "";
  return { text: (heading + lead + start).slice(0, tokens * charactersPerToken), maxTokens: tokens };
}
