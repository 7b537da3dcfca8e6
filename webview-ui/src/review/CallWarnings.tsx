import type { ReactNode } from "react";
import { loadHunkCalls } from "../../../src/protocol/receipt";
import { useQuery } from "../channel";
import { Icon } from "../controls";

/** Warns where a hunk that stays calls a function that a dropped hunk writes. `dropped` are hunk ids. */
export function CallWarnings({ changeSetId, dropped }: { changeSetId: string; dropped: string[] }): ReactNode {
  const { data: calls = [] } = useQuery(loadHunkCalls, { changeSetId });
  return calls
    .filter(({ from, to }) => dropped.includes(to) && !dropped.includes(from))
    .map(({ to, caller, callee, path, line }) => (
      <div key={`${to} ${caller} ${callee} ${path}:${line}`} className="finding call-warning" role="alert">
        <Icon name="warning" className="warn" />
        <div>
          <code>{caller}</code> ({path}:{line}) calls <code>{callee}</code>, whose hunk is left out.
        </div>
      </div>
    ));
}
