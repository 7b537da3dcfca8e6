// After any edit, names the tests that are the most likely to notice it.
import { count, some } from "../../base/words";
import { isTestFile } from "../../languages";
import type { EditObserver } from "../../services/changes/contract";
import { editCheckTimeout } from "../../services/lsp/settings";
import { observeTexts, type EditedText, type ObserverServices } from "./edited-texts";

const testsNamed = 3;

export function reachingTests(services: ObserverServices): EditObserver {
  const { host, workspace, index } = services;
  const isCode = (file: string): boolean => {
    const place = workspace.locate(file);
    return !!place && !isTestFile(place.relative);
  };
  const report = async (texts: EditedText[], signal: AbortSignal): Promise<string | undefined> => {
    const { root } = workspace.locate(texts[0]!.file)!;
    const changes = texts.flatMap(({ file, before, after }) => {
      const place = workspace.locate(file)!;
      return place.root === root ? { path: place.relative, before, after } : [];
    });
    const inTime = AbortSignal.any([signal, AbortSignal.timeout(host.settings.get(editCheckTimeout))]);
    const options = { target: { root: root.path }, signal: inTime };
    const answer = await index.call("selectTests", { changes, quick: true }, options).catch(() => undefined);
    const tests = answer?.result.tests.filter(({ basis }) => basis !== "named") ?? [];
    const names = tests.map(({ file, name, symbol }) => {
      const own = name ?? (file.endsWith(".py") ? symbol.replace(/[#.]/g, "::") : symbol);
      return `${workspace.display(`${root.path}/${file}`)}::${own}`;
    });
    return names.length ? `Reached by ${count(names.length, "test")}: ${some(names, testsNamed)}.` : undefined;
  };
  return observeTexts(services, report, isCode);
}
