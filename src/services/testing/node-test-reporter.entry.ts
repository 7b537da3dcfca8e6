// A reporter for `node --test`, whose own reporters leave out either the file or the values. It runs in the project's
// Node, and writes a JSON line for each test.
import path from "node:path";
import type { TestEvent } from "node:test/reporters";
import { inspect } from "node:util";

type Thrown = {
  stack?: string;
  message?: string;
  failureType?: string;
  cause?: Thrown;
  expected?: unknown;
  actual?: unknown;
};

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const errorOutput = new Map<string, string>();
  const parents: string[] = [];
  for await (const event of events) {
    if (event.type === "test:stderr") {
      const file = path.resolve(event.data.file);
      errorOutput.set(file, ((errorOutput.get(file) ?? "") + event.data.message).slice(-8000));
    }
    if (event.type === "test:start") parents.splice(event.data.nesting, Infinity, event.data.name);
    if (event.type !== "test:pass" && event.type !== "test:fail") continue;

    const { name, nesting, file, line, skip, todo, details } = event.data;
    const error = "error" in details ? (details.error as Thrown) : undefined;
    // A file with no test to run is reported as a test that passed.
    const isFile = nesting === 0 && path.resolve(name) === (file ?? path.resolve(name));
    if (error ? error.failureType === "subtestsFailed" : isFile || details.type === "suite") continue;
    const cause = typeof error?.cause === "object" ? (error.cause ?? error) : error;
    const compared =
      cause && "expected" in cause ? { expected: inspect(cause.expected), actual: inspect(cause.actual) } : {};
    const record = {
      name: isFile ? `${path.basename(name)} did not run` : [...parents.slice(0, nesting), name].join(" "),
      status: skip || todo ? "skipped" : error ? "failed" : "passed",
      stack: (isFile && errorOutput.get(path.resolve(name))) || (cause?.stack ?? cause?.message),
    };
    yield `${JSON.stringify({ ...record, file, line, ...compared })}\n`;
  }
}
