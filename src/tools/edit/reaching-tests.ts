// After any edit, names the tests that are the most likely to notice it.
import { count, some } from "../../base/words";
import type { Host } from "../../host/host";
import type { Index } from "../../index/process/contract";
import { isTestFile, languageOf } from "../../languages";
import type { EditObserver } from "../../services/changes/contract";
import type { Language } from "../../services/lsp/language";
import { editCheckTimeout } from "../../services/lsp/settings";
import type { Workspace } from "../../workspace/workspace";

const maxFiles = 20;
const maxFileCharacters = 500_000;
const testsNamed = 3;

interface Services {
  host: Host;
  workspace: Workspace;
  index: Index;
  language: Pick<Language, "read">;
}

export function reachingTests({ host, workspace, index, language }: Services): EditObserver {
  const read = (file: string): Promise<string | undefined> => language.read(file).catch(() => undefined);
  return async (edited, signal) => {
    const patienceMs = host.settings.get(editCheckTimeout);
    const places = (patienceMs ? edited : [])
      .flatMap((file) => workspace.locate(file) ?? [])
      .filter(({ relative }) => languageOf(relative)?.grammar && !isTestFile(relative));
    const watched = places.filter(({ root }) => root === places[0]!.root).slice(0, maxFiles);
    const earlier = await Promise.all(watched.map(({ absolute }) => read(absolute)));
    return async () => {
      const later = await Promise.all(watched.map(({ absolute }) => read(absolute)));
      const changes = watched
        .map(({ relative: path }, at) => ({ path, before: earlier[at], after: later[at] }))
        .filter(({ before, after = "" }) => before !== undefined && after.length <= maxFileCharacters);
      if (!changes.length) return undefined;
      const root = watched[0]!.root.path;
      const options = { target: { root }, signal: AbortSignal.any([signal, AbortSignal.timeout(patienceMs)]) };
      index.filesChanged(watched.map(({ absolute }) => absolute));
      const answer = await index.call("selectTests", { changes, quick: true }, options).catch(() => undefined);
      const tests = answer?.result.tests.filter(({ basis }) => basis !== "named") ?? [];
      const names = tests.map(({ file, name, symbol }) => {
        const own = name ?? (file.endsWith(".py") ? symbol.replace(/[#.]/g, "::") : symbol);
        return `${workspace.display(`${root}/${file}`)}::${own}`;
      });
      return names.length ? `Reached by ${count(names.length, "test")}: ${some(names, testsNamed)}.` : undefined;
    };
  };
}
