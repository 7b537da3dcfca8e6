import { useEffect, useState, type ReactNode } from "react";
import { loadHunkImpact, showImpact, type ChangedSymbol } from "../../../src/protocol/graph";
import { reviewsChanged } from "../../../src/protocol/review";
import { call, useEvent } from "../channel";
import { plural } from "../plural";
import type { RenderHunkNote } from "../review";
import { RunTests } from "./RunTests";

type Impact = Record<string, ChangedSymbol[]>;

/** The hunks of a change set come into view together, and share one question. */
const asked = new Map<string, Promise<Impact>>();
const sharedForMs = 3000;

function impactOf(changeSetId: string): Promise<Impact> {
  if (!asked.has(changeSetId)) {
    // A review does not depend on the index, so without one it simply has no notes.
    const answer = call(loadHunkImpact, { changeSetId }).catch(() => ({}));
    asked.set(changeSetId, answer);
    void answer.then(() => setTimeout(() => asked.delete(changeSetId), sharedForMs));
  }
  return asked.get(changeSetId)!;
}

const shownAtFirst = 3;

function HunkImpact({ changeSetId, hunkId }: { changeSetId: string; hunkId: string }): ReactNode {
  const [symbols, setSymbols] = useState<ChangedSymbol[]>([]);
  const [round, setRound] = useState(0);
  const [showsAll, setShowsAll] = useState(false);
  useEvent(reviewsChanged, (ids) => {
    if (!ids.includes(changeSetId)) return;
    asked.delete(changeSetId);
    setRound(round + 1);
  });
  useEffect(() => {
    let current = true;
    void impactOf(changeSetId).then((impact) => current && setSymbols(impact[hunkId] ?? []));
    return () => void (current = false);
  }, [changeSetId, hunkId, round]);

  if (!symbols.length) return null;
  const shown = showsAll ? symbols : symbols.slice(0, shownAtFirst);
  return (
    <ul className="hunk-impact" aria-label="Impact">
      {shown.map(({ path, symbol, callers, outside, tests, testFiles, isApplied }, at) => (
        <li key={`${at} ${symbol} ${isApplied}`}>
          <button
            type="button"
            className="link ellipsis"
            title="Show its impact in the graph"
            onClick={() => void call(showImpact, { path, symbol })}
          >
            <code>{symbol}</code>
          </button>
          <span className="muted">
            {plural(callers, "caller")},{" "}
            {callers > 0 && <span className={outside ? "warn" : ""}>{outside} outside this change, </span>}
            {plural(tests, "test")}
          </span>
          {tests > 0 && (
            <RunTests
              files={testFiles}
              label={`Run the tests of ${symbol}`}
              caveat={isApplied ? undefined : "without this change"}
            />
          )}
        </li>
      ))}
      {shown.length < symbols.length && (
        <li>
          <button type="button" className="link" onClick={() => setShowsAll(true)}>
            {symbols.length - shown.length} more
          </button>
        </li>
      )}
    </ul>
  );
}

export const renderHunkImpact: RenderHunkNote = (changeSetId, _file, hunk) => (
  <HunkImpact changeSetId={changeSetId} hunkId={hunk.id} />
);
