import { statSync } from "node:fs";
import type { Answer } from "../graph/answer";

/** A commit, or a watcher that missed a change elsewhere, shows after this long at the latest. */
const lifeMs = 10_000;
const maxAnswers = 500;

function pathsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === "path" && typeof inner === "string" ? inner : pathsIn(inner),
  );
}

/**
 * Answers kept on this side of the process boundary until the index process reports a change. That report takes a
 * moment, which a person who hovers never notices and an agent that has just saved would, so tools do not use this.
 */
export class RecentAnswers<Result> {
  private readonly kept = new Map<string, { answer: Answer<Result>; until: number; files: string[]; stamps: string }>();
  private epoch = 0;

  constructor(private readonly absolute: (path: string) => string) {}

  async get(
    key: string,
    ask: () => Promise<Answer<Result>>,
    isFinal: (answer: Answer<Result>) => boolean,
  ): Promise<Answer<Result>> {
    const known = this.kept.get(key);
    // The files that an answer names are always looked at.
    if (known && performance.now() < known.until && stampsOf(known.files) === known.stamps) return known.answer;
    const { epoch } = this;
    const answer = await ask();
    if (this.kept.size >= maxAnswers) this.kept.clear();
    if (epoch === this.epoch && answer.isWatched && isFinal(answer)) {
      const files = [...new Set(pathsIn(answer.result))].map(this.absolute);
      this.kept.set(key, { answer, until: performance.now() + lifeMs, files, stamps: stampsOf(files) });
    }
    return answer;
  }

  forget(): void {
    this.kept.clear();
    this.epoch++;
  }
}

function stampsOf(files: string[]): string {
  return files.map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs).join();
}
