import { setTimeout as wait } from "node:timers/promises";
import type { Core } from "../../app/core";
import { ToolError } from "../../base/errors";
import { maxQueryLength, type SearchSubject } from "../../index/search/request";
import { codeEditor, lineSpan } from "../host/selection";
import { searchWorkspace } from "./hits";
import { ResultPick } from "./result-pick";

const typingPauseMs = 150;
const page = { limit: 30, offset: 0 };

export function searchByMeaning(core: Core, initialQuery: string): void {
  const pick = new ResultPick(core, {
    title: "Search by Meaning",
    placeholder: "Describe what the code does, or paste a stack trace",
  });
  const search = (typed: string): void =>
    void pick.show(async (signal) => {
      const query = typed.trim().slice(0, maxQueryLength);
      if (!query) return undefined;
      await wait(typingPauseMs, undefined, { signal });
      return searchWorkspace(core, { subject: { kind: "query", query, mode: "hybrid" }, ...page }, signal);
    });
  pick.input.value = initialQuery;
  pick.input.onDidChangeValue(search);
  search(initialQuery);
}

export async function findSimilarCode(core: Core): Promise<void> {
  const editor = codeEditor();
  const code = editor?.document.getText(editor.selection);
  if (!editor || !code?.trim()) throw new ToolError("Select some code first, then run Find Similar Code.");
  const { line: startLine, endLine } = lineSpan(editor.selection);
  const origin = { path: core.workspace.display(editor.document.uri.fsPath), startLine, endLine };
  // The selection is sent to the embedding endpoint, if one is set.
  const verdict = core.workspace.judge(origin.path, "read");
  if (verdict.kind === "secret" || verdict.kind === "ignored") throw new ToolError(verdict.message);
  const subject: SearchSubject = { kind: "examples", positiveCode: [code], negativeCode: [], origin };
  const pick = new ResultPick(core, { title: "Find Similar Code", placeholder: "Filter", showsSimilarity: true });
  pick.input.matchOnDescription = true;
  await pick.show((signal) => searchWorkspace(core, { subject, ...page }, signal));
}
