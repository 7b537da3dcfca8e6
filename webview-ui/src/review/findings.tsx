import "./receipt.css";
import type { ReactNode } from "react";
import { writeTestFor, type HunkFinding, type Verdict } from "../../../src/protocol/receipt";
import { call } from "../channel";
import { Icon } from "../controls";

export const looks: Record<Verdict, { icon: string; colour: string; label: string }> = {
  broke: { icon: "error", colour: "bad", label: "Broke" },
  "not checked": { icon: "question", colour: "warn", label: "Not checked" },
  unreached: { icon: "circle-slash", colour: "warn", label: "Not reached" },
  fixed: { icon: "pass", colour: "good", label: "Fixed" },
  passed: { icon: "pass", colour: "good", label: "Passed" },
};

export const withoutFile = (test: string): string => test.replace(/^.*?::/, "");

/** What the tests say of one hunk. `children` name the hunk. */
export function FindingLine({
  finding: { verdict, symbol, path, line, tests, testCount, cause, unreachedLines },
  children,
}: {
  finding: HunkFinding;
  children?: ReactNode;
}): ReactNode {
  const { icon, colour, label } = looks[verdict];
  const more = testCount > 2 ? ` and ${testCount - 2} more` : "";
  const gap = unreachedLines?.[0] ?? (verdict === "unreached" ? line : undefined);
  return (
    <div className="finding" data-verdict={verdict}>
      <Icon name={icon} className={colour} />
      <div>
        <span className={colour}>{label}</span> {children}
        <div className="muted" title={cause ?? tests.join("\n")}>
          {verdict === "unreached" ? "No test runs this. " : tests.slice(0, 2).map(withoutFile).join(", ") + more}
          {unreachedLines && `. No test runs line ${unreachedLines.slice(0, 5).join(", ")}. `}
          {gap && (
            <button
              type="button"
              className="finding-action"
              onClick={() => call(writeTestFor, { symbol, path, line: gap })}
            >
              Write a test for this
            </button>
          )}
        </div>
      </div>
    </div>
  );
}
