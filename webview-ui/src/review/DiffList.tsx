import "./review.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useContext, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { loadHunkMarks, receiptsChanged } from "../../../src/protocol/receipt";
import {
  openReviewDiff,
  type HunkState,
  type ReviewFile,
  type ReviewHunk,
  type ReviewSource,
  type ReviewView,
} from "../../../src/protocol/review";
import { call, useEvent, useQuery } from "../channel";
import { FindingLine } from "./findings";
import { FileHeading, HunkHeading, placeOf, type Choices } from "./headings";
import { HunkNotes } from "./hunk-notes";
import { ROW_HEIGHT, RowPages, Rows } from "./rows";

/** It divides the page size, so that no block needs two pages. */
const ROWS_PER_BLOCK = 20;
const HEADING_HEIGHT = 26;

type Item = { key: string; file: ReviewFile } & (
  | { type: "file"; hunk?: undefined }
  | { type: "hunk"; hunk: ReviewHunk }
  | { type: "rows"; hunk: ReviewHunk; start: number; end: number }
);

function itemsOf(files: ReviewFile[], isExpanded: (file: ReviewFile) => boolean): Item[] {
  const items: Item[] = [];
  for (const file of files) {
    items.push({ type: "file", key: `file ${file.path}`, file });
    for (const hunk of isExpanded(file) ? file.hunks : []) {
      items.push({ type: "hunk", key: `hunk ${hunk.id}`, file, hunk });
      for (let start = hunk.firstRow, end; start < hunk.firstRow + hunk.rows; start = end) {
        end = Math.min(hunk.firstRow + hunk.rows, start - (start % ROWS_PER_BLOCK) + ROWS_PER_BLOCK);
        items.push({ type: "rows", key: `rows ${start}`, file, hunk, start, end });
      }
    }
  }
  return items;
}

interface DiffListProps {
  source: ReviewSource;
  view: ReviewView;
  /** Whether files show their hunks until the user says otherwise. */
  expanded: boolean;
  choices?: Choices;
  stateOf?(hunk: ReviewHunk): HunkState | undefined;
  onError(message: string): void;
}

/** The files and hunks of a view. Only what is in sight is fetched and drawn, and keys act only while it has focus. */
export function DiffList({ source, view, expanded, choices, stateOf, onError }: DiffListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const renderNote = useContext(HunkNotes);
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [cursor, setCursor] = useState(0);
  const { kind, id } = source;
  const { data: marks, refresh } = useQuery(loadHunkMarks, { kind, id });
  useEvent(receiptsChanged, refresh);
  const pages = useMemo(() => new RowPages({ kind, id }, view.firstPage), [kind, id, view]);
  const items = useMemo(
    () => itemsOf(view.files, ({ path }) => toggled.get(path) ?? expanded),
    [view, toggled, expanded],
  );
  const stops = useMemo(() => items.filter((item) => item.type === "hunk"), [items]);
  const current = stops[Math.min(cursor, stops.length - 1)];
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => items[index]!.key,
    estimateSize: (index) => {
      const item = items[index]!;
      return item.type === "rows" ? (item.end - item.start) * ROW_HEIGHT : HEADING_HEIGHT;
    },
    overscan: 2,
    useFlushSync: false,
  });

  const open = ({ path }: ReviewFile): void =>
    void call(openReviewDiff, { kind, id, path }).catch((error: Error) => onError(error.message));
  const moveTo = (index: number): void => {
    if (!stops[index]) return;
    setCursor(index);
    list.scrollToIndex(items.indexOf(stops[index]), { align: "start" });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const at = stops.indexOf(current);
    if (key === "j" || key === "k") moveTo(at + (key === "j" ? 1 : -1));
    else if (key === "o") open(current.file);
    else if (choices && !event.repeat && (key === "a" || key === "r")) {
      const hunks = event.shiftKey ? current.file.hunks : [current.hunk];
      choices.choose(hunks.filter(choices.isOpen), key === "a");
      moveTo(stops.findLastIndex(({ hunk }) => hunks.includes(hunk)) + 1);
    } else return;
    event.preventDefault();
    // The button that had the focus may scroll out of the list.
    scroller.current?.focus({ preventScroll: true });
  };

  const state = (hunk: ReviewHunk): HunkState | undefined => stateOf?.(hunk) ?? hunk.state;
  const render = (item: Item): ReactNode => {
    const { file } = item;
    if (item.type === "rows") return <Rows pages={pages} path={file.path} start={item.start} end={item.end} />;
    if (item.type === "hunk") {
      return (
        <>
          <HunkHeading file={file} hunk={item.hunk} state={state(item.hunk)} choices={choices} />
          {marks?.findings[item.hunk.id]?.map((finding, at) => (
            <div key={at} className={`hunk-marks ${marks.isStale ? "stale" : ""}`}>
              <FindingLine finding={finding}>
                <code>{finding.symbol}</code> {marks.isStale && "(stale)"}
              </FindingLine>
            </div>
          ))}
          {kind === "changeSet" && renderNote?.(id, file, item.hunk)}
        </>
      );
    }
    const shown = toggled.get(file.path) ?? expanded;
    const toggle = (): void => setToggled(new Map(toggled).set(file.path, !shown));
    return <FileHeading file={file} expanded={shown} choices={choices} onToggle={toggle} onOpen={() => open(file)} />;
  };

  return (
    <div className="diff">
      <div ref={scroller} className="diff-list" role="group" aria-label="Changes" tabIndex={0} onKeyDown={onKeyDown}>
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, key, start }) => {
            const item = items[index]!;
            return (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                data-state={item.type === "rows" ? state(item.hunk) : undefined}
                className={`diff-item ${item.hunk && item.hunk === current?.hunk ? "current" : ""}`}
                style={{ transform: `translateY(${start}px)` }}
                onMouseDown={() => item.hunk && setCursor(stops.findIndex(({ hunk }) => hunk === item.hunk))}
              >
                {render(item)}
              </div>
            );
          })}
        </div>
      </div>
      {current && (
        <div className="diff-keys muted">
          <span className="screen-reader-only" role="status">
            {current.file.path}, {placeOf(current.file, current.hunk)} {state(current.hunk)}
          </span>
          <kbd>J</kbd> <kbd>K</kbd> move · <kbd>O</kbd> open
          {choices && (
            <>
              {" · "}
              <kbd>A</kbd> {choices.yes.toLowerCase()} · <kbd>R</kbd> {choices.no.toLowerCase()} · <kbd>Shift</kbd>{" "}
              whole file
            </>
          )}
        </div>
      )}
    </div>
  );
}
