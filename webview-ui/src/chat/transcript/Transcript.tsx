import "./transcript.css";
import { defaultRangeExtractor, useVirtualizer, type Range } from "@tanstack/react-virtual";
import { useCallback, useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { loadEarlier } from "../../../../src/protocol/chat";
import { Contained } from "../../Contained";
import { Icon, IconButton, Spinner } from "../../controls";
import { useAct } from "../actions";
import { isWaiting, type Feed } from "./feed";
import { ItemView, speakerOf } from "./ItemView";
import { layOut } from "./rows";
import { usePinnedToEnd } from "./usePinnedToEnd";

const guessedHeight = 56;

/** The conversation's rows. Only those in view are in the page. */
export function Transcript({ feed: { items, hidden, state } }: { feed: Feed }): ReactNode {
  const act = useAct();
  const scroller = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  const [focusedId, setFocusedId] = useState<string>();
  const rows = useMemo(() => layOut(items, opened), [items, opened]);

  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.item.id ?? index, [rows]),
    estimateSize: () => guessedHeight,
    initialOffset: () => rows.length * guessedHeight,
    // A row that holds the focus or waits for an answer stays, wherever the user scrolls.
    rangeExtractor: useCallback(
      (range: Range) => {
        const kept = rows.flatMap(({ item }, index) => (isWaiting(item) || item.id === focusedId ? [index] : []));
        return [...new Set([...defaultRangeExtractor(range), ...kept])].sort((a, b) => a - b);
      },
      [rows, focusedId],
    ),
    anchorTo: "end",
    scrollEndThreshold: 0,
    overscan: 4,
    paddingStart: 4,
    useFlushSync: false,
  });
  const { pinned, setPinned } = usePinnedToEnd(scroller);

  const nearTop = (list.range?.startIndex ?? Infinity) < 5;
  useEffect(() => {
    if (nearTop && hidden > 0) void act(loadEarlier, {});
  }, [nearTop, hidden, act]);

  const lastSent = items.findLast(({ kind }) => kind === "user")?.id;
  useEffect(() => setPinned(true), [lastSent, setPinned]);

  const toggle = useCallback(
    (id: string) => {
      // What the user unfolds should open under the pointer, not push itself out of view.
      setPinned(false);
      setOpened((before) => new Set(before.has(id) ? [...before].filter((other) => other !== id) : [...before, id]));
    },
    [setPinned],
  );

  const waitingId = items.find(isWaiting)?.id;
  const waitingIndex = rows.findIndex(({ item }) => item.id === waitingId);
  const waitingOutOfView =
    waitingIndex >= 0 && list.range && (waitingIndex < list.range.startIndex || waitingIndex > list.range.endIndex);
  const showWaiting = (): void => {
    setPinned(false);
    scroller.current?.querySelector<HTMLElement>(`article[data-index="${waitingIndex}"]`)?.focus();
  };
  const last = items.at(-1);
  const isQuiet =
    state.activity === "running" &&
    !(last?.kind === "assistant" && last.streaming && last.text) &&
    !items.some((item) => item.kind === "tool" && item.status === "running");

  return (
    <div className="transcript">
      <div
        ref={scroller}
        className="scroller"
        role="feed"
        aria-label="Conversation"
        aria-busy={state.activity === "running"}
        tabIndex={0}
        onKeyDown={moveFocus}
      >
        <div className="rows" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, key, start }) => {
            const row = rows[index];
            if (!row) return null;
            return (
              <article
                key={key}
                ref={list.measureElement}
                data-index={index}
                className={`row row-${row.item.kind} ${row.nested ? "nested" : ""}`}
                style={{ top: start }}
                tabIndex={-1}
                aria-label={speakerOf(row.item)}
                aria-posinset={hidden + index + 1}
                aria-setsize={hidden + rows.length}
                onFocus={() => setFocusedId(row.item.id)}
              >
                <Contained>
                  <ItemView
                    {...row}
                    conversationId={state.id}
                    isLast={row.item === items.findLast(({ kind }) => kind !== "usage")}
                    onToggle={toggle}
                  />
                </Contained>
              </article>
            );
          })}
        </div>
        <div className="working muted" aria-hidden>
          {isQuiet && (
            <>
              <Spinner /> Working…
            </>
          )}
        </div>
      </div>
      {waitingOutOfView ? (
        <button className="floating button primary" onClick={showWaiting}>
          <Icon name="bell-dot" /> Your answer is needed
        </button>
      ) : (
        !pinned &&
        (list.range?.endIndex ?? 0) < rows.length - 1 && (
          <IconButton className="floating" icon="arrow-down" label="Go to the end" onClick={() => setPinned(true)} />
        )
      )}
    </div>
  );
}

/** The arrow keys go from row to row, and Tab goes into one. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const { target, currentTarget, key } = event;
  if ((key !== "ArrowUp" && key !== "ArrowDown") || !(target instanceof HTMLElement)) return;
  if (target !== currentTarget && !target.matches("article")) return;
  const all = [...currentTarget.querySelectorAll("article")];
  const next = target === currentTarget ? all.at(-1) : all[all.indexOf(target) + (key === "ArrowUp" ? -1 : 1)];
  event.preventDefault();
  next?.focus();
}
