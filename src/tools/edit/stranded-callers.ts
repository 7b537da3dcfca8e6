// After any edit, names the callers that a removed function or a changed signature leaves behind.
import { linesOf } from "../../base/lines";
import { some } from "../../base/words";
import type { Index } from "../../index/process/contract";
import type { Definition } from "../../languages/shared/facts";
import type { EditObserver } from "../../services/changes/contract";
import { observeTexts, type ObserverServices } from "./edited-texts";

const maxSignatures = 10;
/** An edit waits this long for an index that is still being built. */
const patienceMs = 15_000;

interface EditedFile {
  path: string;
  before: string;
  after: string;
}

/** The parameters in a signature, split at the commas that are outside any brackets. */
function parametersOf({ signature, name }: Definition): string[] {
  const list = signature.slice(signature.indexOf("(", signature.indexOf(name)) + 1).replaceAll(/[=-]>/g, "~");
  const parameters = [""];
  let depth = 0;
  for (const character of list.replace(/\s+/g, "")) {
    depth += "([{<".includes(character) ? 1 : ")]}>".includes(character) ? -1 : 0;
    if (depth < 0) break;
    if (character === "," && !depth) parameters.push("");
    else parameters[parameters.length - 1] += character;
  }
  return parameters.filter(Boolean);
}

/** Whether calls that fitted the old signature may not fit the new one. Optional parameters at the end break none. */
export function mayBreakCallers(old: Definition, now: Definition): boolean {
  const [before, after] = [parametersOf(old), parametersOf(now)];
  const isAsync = ({ signature, name }: Definition): boolean => /\basync\b/.test(signature.split(name)[0] ?? "");
  const isOptional = (parameter: string): boolean => /=|^\w+\?|^\*|\.\.\./.test(parameter);
  const fits = (parameter: string, at: number): boolean =>
    after[at] === parameter || (after[at]?.startsWith(`${parameter.split("=")[0]}=`) ?? false);
  return isAsync(old) !== isAsync(now) || !before.every(fits) || !after.slice(before.length).every(isOptional);
}

async function compare({ path, before, after }: EditedFile): Promise<{ hasLost: boolean; changed: Definition[] }> {
  const { extractFile } = await import("../../languages/extract-file");
  const [old, now] = [await extractFile(path, before), await extractFile(path, after)];
  // What does not parse seems to be gone, and the syntax error is the thing to report.
  if (now.unparsed.length > old.unparsed.length) return { hasLost: false, changed: [] };
  const present = Map.groupBy(now.definitions, ({ symbolId }) => symbolId);
  const changed = old.definitions.flatMap((was) => {
    const same = was.label === "Function" || was.label === "Method" ? (present.get(was.symbolId) ?? []) : [];
    return same.every((is) => mayBreakCallers(was, is)) ? same.slice(0, 1) : [];
  });
  return {
    hasLost: old.definitions.some(({ symbolId, isTest }) => !isTest && !present.has(symbolId)),
    changed: [...new Set(changed)],
  };
}

async function report(files: EditedFile[], index: Index, signal: AbortSignal): Promise<string[]> {
  const places = (users: { path: string; line: number }[]): string =>
    some([...new Set(users.map(({ path, line }) => `${path}:${line}`))], 15);
  /** A call on a line that this edit wrote has been seen to. */
  const isUntouched = ({ path, line }: { path: string; line: number }): boolean => {
    const file = files.find((edited) => edited.path === path);
    return !file || linesOf(file.before).includes(linesOf(file.after)[line - 1] ?? "");
  };
  const lines: string[] = [];
  let signatures = 0;
  for (const file of files) {
    const { path } = file;
    const { hasLost, changed } = await compare(file);
    const options = { paths: [path], signal };
    if (hasLost) {
      const { result } = await index.call("strandedUsers", { before: [{ path, text: file.before }] }, options);
      lines.push(
        ...result.map(
          ({ symbolId, users }) => `${symbolId} is gone from ${path}, but is still used at ${places(users)}.`,
        ),
      );
    }
    for (const { symbolId, name, nameLine: line } of changed.slice(0, maxSignatures - signatures)) {
      signatures++;
      const callers = (await index.call("callersOf", { path, name, line }, options)).result.callers.filter(isUntouched);
      if (callers.length) lines.push(`The signature of ${symbolId} changed. Check its callers at ${places(callers)}.`);
    }
  }
  return lines;
}

export function strandedCallers(services: ObserverServices): EditObserver {
  const { workspace, index } = services;
  return observeTexts(services, async (texts, signal) => {
    const files = texts.flatMap(({ file, before, after }) =>
      before && after !== undefined ? { path: workspace.display(file), before, after } : [],
    );
    const lines = await report(files, index, AbortSignal.any([signal, AbortSignal.timeout(patienceMs)])).catch(() => {
      signal.throwIfAborted();
      return [
        "A function was removed or its signature changed, and the index could not yet say who calls it. Use trace_path.",
      ];
    });
    return lines.join("\n") || undefined;
  });
}
