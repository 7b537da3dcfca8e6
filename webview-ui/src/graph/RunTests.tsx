import "./impact.css";
import { useState, type ReactNode } from "react";
import {
  lastEditsChanged,
  runTestFiles,
  showTestOutput,
  type LastEdits,
  type TestRun,
} from "../../../src/protocol/graph";
import { call, useEvent } from "../channel";
import { Icon, Spinner } from "../controls";

interface RunTestsProps {
  files: { path: string }[];
  label: string;
  /** Follows the result, where the tests ran on something else than the reader may think. */
  caveat?: string;
}

/** A button that runs test files, and then their result. */
export function RunTests({ files, label, caveat }: RunTestsProps): ReactNode {
  const [run, setRun] = useState<TestRun | "running">();
  const [edits, setEdits] = useState<LastEdits>({ code: 0, anyFile: 0 });
  useEvent(lastEditsChanged, setEdits);
  // What a run itself writes, such as a report, does not outdate it.
  const isOutdated = typeof run === "object" && (edits.code > run.began || edits.anyFile > run.ended);
  const paths = files.map(({ path }) => path);
  const start = (): void => {
    setRun("running");
    call(runTestFiles, { paths }).then(setRun, (error: Error) =>
      setRun({ passed: false, summary: error.message, began: Infinity, ended: Infinity }),
    );
  };
  return (
    <>
      <button
        type="button"
        className="link run-tests"
        aria-label={label}
        title={paths.join("\n")}
        disabled={run === "running"}
        onClick={start}
      >
        {run === "running" ? <Spinner /> : <Icon name="play" />} Run tests
      </button>
      <span role="status">
        {typeof run === "object" && (
          <button
            type="button"
            className={`run-tests ${isOutdated ? "muted" : run.passed ? "good" : "bad"}`}
            title="Show the output"
            onClick={() => void call(showTestOutput, {})}
          >
            <Icon name={isOutdated ? "history" : run.passed ? "pass" : "error"} />{" "}
            {isOutdated ? "Files have changed since the last run" : `${run.summary} ${caveat ?? ""}`}
          </button>
        )}
      </span>
    </>
  );
}
