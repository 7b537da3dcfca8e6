import { useState } from "react";
import { viewState } from "../channel";

/** Drafts that are never sent or cancelled must not pile up for good. */
const maxDrafts = 100;

const stored = (): [key: string, value: unknown][] => viewState.get("drafts") ?? [];

/**
 * What the user has typed and not yet sent, or undefined. It outlives its component and the page, so it is still there
 * after a scroll, another tab or a reload. `key` must not change while the component is mounted.
 */
export function useDraft<Value = string>(key: string): [Value | undefined, (next: Value | undefined) => void] {
  const [value, setValue] = useState(() => new Map(stored()).get(key) as Value | undefined);
  const keep = (next: Value | undefined): void => {
    const others = stored().filter(([other]) => other !== key);
    viewState.set("drafts", next === undefined ? others : [...others, [key, next]].slice(-maxDrafts));
    setValue(next);
  };
  return [value, keep];
}
