import { useState, type ReactNode } from "react";
import { outcomes, type AllowedBy, type AuditQuery, type AuditRow } from "../../../../src/protocol/audit";
import { openOwnFile, readAudit } from "../../../../src/protocol/chat-screens";
import { useQuery } from "../../channel";
import { Button, Icon, IconButton } from "../../controls";
import { useAct } from "../actions";
import { duration } from "../figures";
import { Problems } from "./parts";

const pageSize = 200;
const outcomeIcons: Record<AuditRow["outcome"], [icon: string, colour: string]> = {
  ok: ["check", "good"],
  cached: ["database", "muted"],
  error: ["error", "bad"],
  denied: ["circle-slash", "warn"],
  rate_limited: ["watch", "warn"],
  cancelled: ["debug-stop", "muted"],
};

const allowedByLabels: Record<AllowedBy, string> = {
  user: "Approved by you",
  rule: "Allowed by one of your rules",
  mode: "Allowed by the approval mode",
  sandbox: "Ran unasked in the sandbox",
  harmless: "Needed no approval",
};

export function AuditLog(): ReactNode {
  const act = useAct();
  const [query, setQuery] = useState<AuditQuery & { limit: number }>({ limit: pageSize });
  const found = useQuery(readAudit, query);
  const recent = useQuery(readAudit, { limit: pageSize });
  const known = [...(recent.data ?? []), ...(found.data ?? [])];
  const filter = (key: "agent" | "tool" | "outcome", values: readonly string[]): ReactNode => (
    <select
      className="field"
      aria-label={`Filter by ${key}`}
      value={query[key] ?? ""}
      onChange={({ target }) => setQuery({ ...query, [key]: target.value || undefined })}
    >
      <option value="">{key[0]?.toUpperCase() + key.slice(1)}</option>
      {[...new Set([...values, query[key] ?? []].flat())].sort().map((value) => (
        <option key={value}>{value}</option>
      ))}
    </select>
  );
  return (
    <>
      <div className="line">
        <input
          type="search"
          className="field"
          aria-label="Search the audit log"
          placeholder="Search"
          value={query.text ?? ""}
          onChange={({ target }) => setQuery({ ...query, text: target.value || undefined })}
        />
        <IconButton icon="refresh" label="Refresh" onClick={() => (found.refresh(), recent.refresh())} />
        <IconButton icon="go-to-file" label="Open the log's file" onClick={() => act(openOwnFile, { file: "audit" })} />
      </div>
      <div className="line small">
        {filter(
          "agent",
          known.map(({ agent }) => agent),
        )}
        {filter(
          "tool",
          known.map(({ tool }) => tool),
        )}
        {filter("outcome", outcomes)}
      </div>
      <Problems of={[found.error]} />
      {found.data?.length === 0 && <p className="muted">No calls found.</p>}
      <ul className="entries" aria-label="Calls">
        {found.data?.map((record, index) => (
          <Call key={`${record.time} ${index}`} record={record} />
        ))}
      </ul>
      {found.data?.length === query.limit && (
        <Button onClick={() => setQuery({ ...query, limit: query.limit + pageSize })}>Show more</Button>
      )}
    </>
  );
}

function Call({
  record: { time, agent, tool, args, outcome, allowedBy, durationMs, reason, subject },
}: {
  record: AuditRow;
}): ReactNode {
  const [icon, colour] = outcomeIcons[outcome];
  return (
    <li>
      <details>
        <summary className="entry call">
          <Icon name={icon} className={colour} />
          <span className="ellipsis">{tool}</span>
          <span className="muted small">{new Date(time).toLocaleTimeString([], { hourCycle: "h23" })}</span>
          <span className="ellipsis muted small about">
            {[agent, outcome !== "ok" && outcome, subject].filter(Boolean).join(" · ")}
          </span>
        </summary>
        <pre className="card output">
          {[
            `${new Date(time).toLocaleString()}, ${duration(durationMs)}, ${outcome}`,
            allowedBy && allowedByLabels[allowedBy],
            reason,
            JSON.stringify(args, null, 2),
          ]
            .filter(Boolean)
            .join("\n")}
        </pre>
      </details>
    </li>
  );
}
