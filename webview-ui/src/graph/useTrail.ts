import { useEffect, useState } from "react";
import {
  focusChanged,
  loadFocus,
  type GraphFocus,
  type GraphMode,
  type GraphQuestion,
} from "../../../src/protocol/graph";
import { call, useEvent, viewState } from "../channel";

/** Impact starts at the depth of the `impact` tool, so that both give the same figures. */
const firstDepth: Record<GraphMode, number> = { calls: 1, impact: 3, files: 1, modules: 1, diff: 3 };
const remembered = 50;

export interface Trail {
  /** Absent until the extension has said what to show. */
  question?: GraphQuestion;
  go(focus: GraphFocus): void;
  /** Changes the question without leaving a step to go back to. */
  adjust(change: Partial<GraphQuestion>): void;
  back?(): void;
}

/** What the panel shows, and what it showed before. */
export function useTrail(): Trail {
  const [steps, setSteps] = useState<GraphQuestion[]>([]);
  useEffect(
    () =>
      void call(loadFocus, {}).then((focus) =>
        setSteps((old) => withStep(old.length ? old : (viewState.get("trail") ?? []), focus)),
      ),
    [],
  );
  useEffect(() => void (steps.length && viewState.set("trail", steps)), [steps]);
  const go = (focus: GraphFocus): void => setSteps((old) => withStep(old, focus));
  useEvent(focusChanged, go);
  return {
    question: steps.at(-1),
    go,
    adjust: (change) => setSteps((old) => [...old.slice(0, -1), { ...old.at(-1)!, ...change }]),
    back: steps.length > 1 ? () => setSteps((old) => old.slice(0, -1)) : undefined,
  };
}

function withStep(steps: GraphQuestion[], focus: GraphFocus): GraphQuestion[] {
  const last = steps.at(-1);
  const mode = focus.mode ?? last?.mode ?? "modules";
  const subject = focus.subject ?? last?.subject;
  const isSameSubject = subject?.path === last?.subject?.path && subject?.symbol === last?.subject?.symbol;
  if (mode === last?.mode && isSameSubject) return steps;
  const folder = isSameSubject && (mode === "modules" || mode === "diff") ? last?.folder : undefined;
  const depth = mode === last?.mode ? last.depth : firstDepth[mode];
  return [...steps.slice(-remembered), { mode, subject, folder, depth, maxNodes: 250, expanded: [] }];
}
