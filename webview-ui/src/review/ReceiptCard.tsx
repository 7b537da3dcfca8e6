import { useState, type ReactNode } from "react";
import {
  checkTurn,
  copyReceipt,
  findCulprit,
  isReceiptStale,
  receiptsChanged,
  type Receipt,
} from "../../../src/protocol/receipt";
import type { TranscriptItem } from "../../../src/protocol/transcript";
import { useAct } from "../chat/actions";
import { useEvent, useQuery } from "../channel";
import { Button, Icon, IconButton } from "../controls";
import { plural } from "../plural";
import { FindingLine, looks, withoutFile } from "./findings";

interface Row {
  conversationId: string;
  itemId: string;
}

const hunksShown = 8;
const failuresShown = 3;

/** What the tests say of a turn's change, or the button that asks them. */
export function ReceiptCard({
  item: { id: itemId, status, receipt },
  conversationId,
}: {
  item: TranscriptItem & { kind: "receipt" };
  conversationId: string;
}): ReactNode {
  const act = useAct();
  const row = { conversationId, itemId };
  if (status === "done" && receipt) return <Findings receipt={receipt} row={row} />;
  return (
    <section className="card receipt receipt-title" aria-label="Test receipt">
      <Icon
        name={status === "running" ? "loading" : "beaker"}
        className={status === "running" ? "codicon-modifier-spin" : ""}
      />
      <span className="receipt-heading">
        {status === "running" ? "Running the tests that reach this change…" : "This change is not checked."}
      </span>
      {status !== "running" && <Button onClick={() => act(checkTurn, row)}>Verify</Button>}
    </section>
  );
}

function Findings({ receipt, row }: { receipt: Receipt; row: Row }): ReactNode {
  const act = useAct();
  const { data: isStale, refresh } = useQuery(isReceiptStale, { ...row, hash: receipt.inputs.hash });
  useEvent(receiptsChanged, refresh);
  const [showsAll, setShowsAll] = useState(false);
  const [isCopied, setCopied] = useState(false);
  const { verdict, broke, testsRun, testsTotal, durationMs } = receipt;
  const { icon, colour, label } = looks[verdict === "unchanged" ? "unreached" : verdict];
  const order = Object.keys(looks);
  const hunks = receipt.hunks.toSorted((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict));
  const heading = verdict === "broke" ? `Broke ${plural(broke.length, "test")}` : label;
  return (
    <section className={`card receipt ${isStale ? "stale" : ""}`} aria-label="Test receipt">
      <div className="receipt-title">
        <Icon name={isStale ? "history" : icon} className={isStale ? "muted" : colour} />
        <div className="receipt-heading">
          <strong>{verdict === "unchanged" ? "Nothing to check" : heading}</strong>
          <div className="muted">
            {testsRun > 0 && `${testsRun} of ${plural(testsTotal, "test")} ran · ${(durationMs / 1000).toFixed(1)} s`}
          </div>
        </div>
        <IconButton
          icon={isCopied ? "check" : "copy"}
          label="Copy as Markdown"
          onClick={async () => setCopied(await act(copyReceipt, row))}
        />
        <IconButton icon="refresh" label="Verify again" onClick={() => act(checkTurn, row)} />
      </div>
      {isStale && <div className="receipt-stale warn">Stale: the code has changed since this check.</div>}
      <div className="receipt-body">
        {hunks.slice(0, showsAll ? undefined : hunksShown).map((finding, at) => (
          <FindingLine key={at} finding={finding}>
            <code>{finding.symbol}</code>{" "}
            <span className="muted" title={finding.path}>
              {finding.path.replace(/.*\//, "")}:{finding.line}
            </span>
          </FindingLine>
        ))}
        {!showsAll && hunks.length > hunksShown && (
          <button type="button" className="finding-action" onClick={() => setShowsAll(true)}>
            Show {hunks.length - hunksShown} more
          </button>
        )}
        {broke.slice(0, failuresShown).map(({ test, message }) => (
          <details key={test}>
            <summary title={test}>{withoutFile(test)}</summary>
            <pre>{message}</pre>
            {!isStale && <Button onClick={() => act(findCulprit, { test })}>Find the hunk that broke it</Button>}
          </details>
        ))}
        {remarksOf(receipt).map(([colour, text]) => (
          <div key={text} className={colour}>
            {text}
          </div>
        ))}
      </div>
    </section>
  );
}

function remarksOf({ notChecked, diagnostics, newTests, alreadyFailing, flaky, notes }: Receipt): [string, string][] {
  const listed = (colour: string, lead: string, tests: { test: string }[]): [string, string][] => {
    const names = tests.slice(0, 3).map(({ test }) => withoutFile(test));
    return tests.length
      ? [[colour, `${lead}: ${names.join(", ")}${tests.length > 3 ? ` and ${tests.length - 3} more` : ""}`]]
      : [];
  };
  return [
    ...notChecked.map((cause): [string, string] => ["warn", cause]),
    ...diagnostics
      .slice(0, 5)
      .map(({ path, line, message }): [string, string] => ["bad", `${path}:${line} ${message}`]),
    ...listed(
      "warn",
      "New, but passing without the change too",
      newTests.filter((test) => test.passesWithoutChange),
    ),
    ...listed("muted", "Failing before the change too", alreadyFailing),
    ...listed("muted", "Flaky", flaky),
    ...notes.map((note): [string, string] => ["muted", note]),
  ];
}
