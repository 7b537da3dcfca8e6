import { findNodeAtLocation, parse, parseTree, printParseErrorCode, type ParseError } from "jsonc-parser";
import type { z } from "zod";
import { splitLines } from "./lines";

export type JsonResult = { kind: "parsed"; value: unknown } | { kind: "invalid"; line: number; problem: string };

const lineAt = (text: string, offset: number): number => splitLines(text.slice(0, offset)).length;

/** The line on which a value inside a JSON text begins. */
export function lineOfValue(text: string, path: (string | number)[]): number {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  return lineAt(text, (tree && findNodeAtLocation(tree, path))?.offset ?? 0);
}

/** Parses JSON as people write it, with comments and trailing commas. Empty text gives `undefined`. */
export function parseJsonc(text: string): JsonResult {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return { kind: "parsed", value };
  return {
    kind: "invalid",
    line: lineAt(text, error.offset),
    problem: printParseErrorCode(error.error)
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase(),
  };
}

/** What is wrong with a value, on one line, with each problem's place. */
export function describeIssues(error: z.ZodError): string {
  return error.issues.map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message)).join("; ");
}
