import { z } from "zod";
import { event, request } from "./channel";
import { reviewSource } from "./review";

export type Verdict = "broke" | "fixed" | "passed" | "unreached" | "not checked";

/** What the tests say of some changed code. Tests are named `file::name`. */
export interface Finding {
  symbol: string;
  path: string;
  line: number;
  verdict: Verdict;
  /** The tests behind the verdict. */
  tests: string[];
  /** Why it was not checked. */
  cause?: string;
  /** Changed lines that no test ran, although it ran others. */
  unreachedLines?: number[];
}

/** A hunk, or its part in one function. Where lines were only removed, `endLine` is `line - 1`. */
export interface HunkFinding extends Finding {
  endLine: number;
  /** How many tests there are, of which `tests` has the first few. */
  testCount: number;
}

export interface FailedTest {
  test: string;
  message: string;
}

/** What a check of a change found. All of it comes from what ran. */
export interface Receipt {
  /** What was checked, such as "the uncommitted change". */
  subject: string;
  /** `unreached` when no test reached any of it, and `unchanged` when it holds nothing that a test could run. */
  verdict: Exclude<Verdict, "fixed"> | "unchanged";
  functions: Finding[];
  hunks: HunkFinding[];
  /** Tests that fail twice on the change, and not on the base. */
  broke: FailedTest[];
  alreadyFailing: FailedTest[];
  flaky: FailedTest[];
  newTests: { test: string; passesWithoutChange: boolean }[];
  /** Errors of language servers that the base does not have. */
  diagnostics: { path: string; line: number; message: string }[];
  /** Why all or part of the change was not checked. */
  notChecked: string[];
  notes: string[];
  testsRun: number;
  testsTotal: number;
  durationMs: number;
  /** The changed files and those that the tests ran, with one hash of their content. It is stale once that differs. */
  inputs: { paths: string[]; hash: string };
}

/** The hunk that broke a test. */
export interface Culprit {
  test: string;
  turnId: string;
  /** When its turn was, in milliseconds since 1970. */
  time: number;
  hunks: { path: string; line: number; diff: string }[];
  /** The unified diff that undoes it in the files as they are now. Absent if that would not make the test pass. */
  undo?: string;
}

/** A hunk calls a function that another hunk of the same change set writes. */
export interface HunkCall {
  from: string;
  to: string;
  caller: string;
  callee: string;
  path: string;
  line: number;
}

export interface HunkMarks {
  /** By hunk id. */
  findings: Record<string, HunkFinding[]>;
  isStale: boolean;
}

const item = z.object({ conversationId: z.string(), itemId: z.string() });

/** `hash` is that of its inputs, so that a new receipt in the same row is asked about again. */
export const isReceiptStale = request<boolean>()("receipt.isStale", item.extend({ hash: z.string() }));
export const copyReceipt = request<void>()("receipt.copy", item);
/** Checks the item's turn, now or again. */
export const checkTurn = request<void>()("receipt.check", item);
export const findCulprit = request<void>()("receipt.findCulprit", z.object({ test: z.string() }));
export const writeTestFor = request<void>()(
  "receipt.writeTest",
  z.object({ symbol: z.string(), path: z.string(), line: z.number() }),
);
export const loadHunkMarks = request<HunkMarks>()("receipt.hunkMarks", reviewSource);
export const loadHunkCalls = request<HunkCall[]>()("review.hunkCalls", z.object({ changeSetId: z.string() }));
/** There is a new receipt, or files have changed so that one may be stale. */
export const receiptsChanged = event<null>("receipt.changed");
