import type { ReactNode } from "react";
import { openPlace } from "../../../../src/protocol/chat";
import { getInForce } from "../../../../src/protocol/chat-screens";
import type { InForce } from "../../../../src/protocol/knowledge";
import { useQuery } from "../../channel";
import { Button } from "../../controls";
import { useAct } from "../actions";
import { Problems } from "./parts";

const titles: Record<InForce["kind"], string> = {
  instructions: "Instructions",
  hook: "Hooks",
  command: "Skills and commands",
  role: "Subagents",
};

export function Rules(): ReactNode {
  const act = useAct();
  const { data, error, refresh } = useQuery(getInForce, {});
  return (
    <>
      <Problems of={[error, ...(data?.problems ?? [])]} />
      {data?.rows.length === 0 && (
        <p className="muted">
          No file adds anything yet. Start with an AGENTS.md. The files of Claude Code, Cursor and Copilot work too.
        </p>
      )}
      {Object.entries(titles).map(([kind, title]) => {
        const rows = data?.rows.filter((row) => row.kind === kind) ?? [];
        return (
          rows.length > 0 && (
            <section key={kind} aria-label={title} className="in-force">
              <h3>{title}</h3>
              {rows.map(({ name, detail, source }, at) => (
                <div key={at} className="card item">
                  {kind !== "instructions" && <strong className="ellipsis">{name}</strong>}
                  <button
                    className={kind === "instructions" ? "link" : "link small"}
                    onClick={() => act(openPlace, { path: source })}
                  >
                    {source}
                  </button>
                  <div className="muted small" title={detail}>
                    {detail}
                  </div>
                </div>
              ))}
            </section>
          )
        );
      })}
      <Button onClick={refresh}>Read the files again</Button>
    </>
  );
}
