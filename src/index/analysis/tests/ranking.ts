// Orders tests, the most likely to fail first.
import { posix } from "node:path";
import { wordsOf } from "../../search/chunks/words";
import type { Entity, GraphView } from "../graph-view";
import type { ChangedPart } from "./functions";

/** Words in their singular, so that `test_filters` meets `filter`. */
const termsOf = (text: string): string[] => wordsOf(text).map((word) => word.replace(/(?<=\w\w[^s])s$/, ""));
const stemOf = (path: string): string => posix.basename(path).replace(/\..*/, "");

interface TestText {
  /** What its file is named after, as one word. */
  topic: string;
  title: Set<string>;
  body: Set<string>;
}

/** How much the words of a test have in common with those of a change, rare words counting most. */
export class TestWords {
  private readonly texts = new Map<number, TestText>();
  private readonly frequency = new Map<string, number>();

  constructor(view: GraphView, tests: Entity[]) {
    for (const [path, own] of Map.groupBy(tests, (test) => test.path)) {
      const lines = view.linesOf(path);
      const topic = termsOf(stemOf(path))
        .filter((term) => !/^(test|spec)$/.test(term))
        .join("");
      for (const { id, symbolId, startLine, endLine } of own) {
        const source = lines.slice(startLine - 1, endLine).join("\n");
        const title = new Set(termsOf(`${stemOf(path)} ${symbolId}`));
        const body = new Set([...title, ...termsOf(source), ...(source.match(/[\w$]+/g) ?? []).map((it) => `=${it}`)]);
        this.texts.set(id, { topic, title, body });
        for (const term of body) this.frequency.set(term, (this.frequency.get(term) ?? 0) + 1);
      }
    }
  }

  /** By test, 1 for the best match, and more where its file is named after the code. `callers` are the symbols of the code that leads to the change, with their distance from it. */
  match(parts: ChangedPart[], callers: [name: string, distance: number][]): Map<number, number> {
    const query = new Map<string, number>();
    const add = (name: string, weight: number): void => {
      const terms = termsOf(name);
      const weigh = (term: string, share: number): void =>
        void query.set(term, Math.max(query.get(term) ?? 0, weight * share));
      weigh(`=${name}`, 1);
      for (const term of terms) weigh(term, 1 / Math.sqrt(terms.length));
    };
    for (const { path, symbol, words, before, after } of parts) {
      add((after ?? before)!.name, 3);
      for (const owner of symbol.split(/[#.]/)) add(owner, 1.5);
      add(stemOf(path), 1);
      for (const [word, weight] of words) add(word, 3 * weight);
    }
    for (const [symbol, distance] of callers) for (const name of symbol.split(/[#.]/)) add(name, 1.5 / distance);
    const weighted = [...query].flatMap(([term, weight]) => {
      const frequency = this.frequency.get(term);
      return frequency ? [[term, weight * Math.log(this.texts.size / frequency + 0.01)] as const] : [];
    });
    const scores = [...this.texts].map(([id, { title, body }]) => {
      const sum = weighted.reduce((total, [term, w]) => total + (title.has(term) ? 2 * w : body.has(term) ? w : 0), 0);
      return [id, sum] as const;
    });
    const best = scores.reduce((most, [, score]) => Math.max(most, score), 1e-9);
    const subjects = [
      ...parts.flatMap(({ path, symbol }) => [stemOf(path), symbol]),
      ...callers.flatMap(([symbol, distance]) => (distance === 1 && callers.length < 10 ? symbol : [])),
    ].map((name) => termsOf(name).join(""));
    const isOnTopic = (id: number): boolean => {
      const { topic } = this.texts.get(id)!;
      return topic.length > 2 && subjects.some((subject) => subject.includes(topic));
    };
    return new Map(scores.map(([id, score]) => [id, score / best + (isOnTopic(id) ? 0.4 : 0)]));
  }

  /** Whether a test's own name has every word of a function's, as `test_title` has for `title`. */
  names(test: Entity, name: string): boolean {
    const own = new Set(termsOf(test.name));
    const rare = termsOf(name).filter((term) => (this.frequency.get(term) ?? 0) < this.texts.size / 10);
    return rare.some((term) => own.has(term));
  }
}

export interface Scored {
  file: string;
  score: number;
  /** Tests with the same path took the same way through the change. */
  path?: string;
}

/** The first few are spread over files and paths, since tests that are alike pass or fail together. */
export function ranked<Test extends Scored>(tests: Test[]): Test[] {
  const spreadOver = 20;
  const rest = tests.toSorted((a, b) => b.score - a.score);
  const first: Test[] = [];
  while (first.length < spreadOver && rest.length) {
    const worth = ({ score, file, path }: Test): number =>
      first.reduce(
        (left, taken) => left - (taken.file === file ? 0.05 : 0) - (path && taken.path === path ? 0.1 : 0),
        score,
      );
    const worths = rest.map(worth);
    const best = worths.reduce((at, each, index) => (each > worths[at]! ? index : at), 0);
    first.push(...rest.splice(best, 1));
  }
  return [...first, ...rest];
}
