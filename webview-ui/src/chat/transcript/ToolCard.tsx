import type { ReactNode } from "react";
import type { Outcome } from "../../../../src/protocol/transcript";
import { Icon, Spinner } from "../../controls";
import { plural } from "../../plural";
import { Picture } from "../composer/images";
import { duration } from "../figures";
import { LinkedText } from "../markdown/PlaceLink";
import type { ItemOf } from "./feed";

const liveLines = 8;
const maxShownCharacters = 20_000;

const remarks: Partial<Record<Outcome, [text: string, colour: string]>> = {
  error: ["failed", "bad"],
  denied: ["denied", "warn"],
  rate_limited: ["rate limited", "warn"],
  cancelled: ["stopped", "muted"],
};

export function ToolCard({
  item,
  steps,
  open,
  onToggle,
}: {
  item: ItemOf<"tool">;
  steps: number;
  open: boolean;
  onToggle(): void;
}): ReactNode {
  const { icon, label, subject } = item.display ?? { icon: "tools", label: item.name, subject: "" };
  const running = item.status === "running";
  const remark = item.status === "running" ? undefined : remarks[item.status];
  return (
    <div className="tool" data-status={item.status}>
      <button className="step" aria-expanded={open} title={subject || undefined} onClick={onToggle}>
        {running ? <Spinner /> : <Icon name={icon} className={remark?.[1]} />}
        <span>{label}</span>
        <span className="ellipsis muted">{subject}</span>
        <span className="aside">
          {steps > 0 && <span className="muted">{plural(steps, "step")}</span>}
          {remark && <span className={remark[1]}>{remark[0]}</span>}
          {running && <span className="screen-reader-only">running</span>}
        </span>
        <Icon name={open ? "chevron-down" : "chevron-right"} className="fold" />
      </button>
      {item.problem && (
        <p className={`problem-line ${open ? "" : "clamped"}`}>
          {open ? item.problem : item.problem.split("\n", 1)[0]}
        </p>
      )}
      {open ? (
        <Details item={item} />
      ) : (
        running && item.text.trim() && <pre className="card output live">{tail(item.text)}</pre>
      )}
      {item.images?.map((image, index) => (
        <Picture key={index} image={image} className={open ? "picture" : "picture small-picture"} />
      ))}
    </div>
  );
}

function tail(text: string): string {
  return text.slice(-2000).trimEnd().split("\n").slice(-liveLines).join("\n");
}

function bounded(text: string): string {
  const half = maxShownCharacters / 2;
  return text.length <= maxShownCharacters
    ? text
    : `${text.slice(0, half)}\n… ${text.length - maxShownCharacters} characters left out …\n${text.slice(-half)}`;
}

function Details({ item }: { item: ItemOf<"tool"> }): ReactNode {
  return (
    <div className="card tool-details">
      <div className="tool-name muted">
        <code>{item.name}</code>
        {item.durationMs !== undefined && (
          <span>{item.status === "cached" ? "cached" : duration(item.durationMs)}</span>
        )}
      </div>
      <dl className="arguments" tabIndex={0} aria-label="Arguments">
        {Object.entries(item.args).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <LinkedText whole text={bounded(typeof value === "string" ? value : JSON.stringify(value))} />
            </dd>
          </div>
        ))}
      </dl>
      {item.problem && <div className="tool-name muted">What the model got</div>}
      {item.text && (
        <div
          className={`output-frame ${item.status === "running" ? "follows" : ""}`}
          tabIndex={0}
          role="group"
          aria-label="Output"
        >
          <pre className="output">
            <LinkedText text={bounded(item.text)} />
          </pre>
        </div>
      )}
    </div>
  );
}
