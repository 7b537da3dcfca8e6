// What the observers of an edit share: the text of its source files, before and after.
import type { Host } from "../../host/host";
import type { Index } from "../../index/process/contract";
import { languageOf } from "../../languages";
import type { EditObserver } from "../../services/changes/contract";
import type { Language } from "../../services/lsp/language";
import { editCheckTimeout } from "../../services/lsp/settings";
import type { Workspace } from "../../workspace/workspace";

const maxFiles = 20;
const maxFileCharacters = 500_000;

export interface ObserverServices {
  host: Host;
  workspace: Workspace;
  index: Index;
  language: Pick<Language, "read">;
}

/** A file that was there before the edit. Without `after`, it is gone. */
export interface EditedText {
  file: string;
  before: string;
  after?: string;
}

/** Gives `report` the edited source files that `isWanted`, once the index has been told of them. */
export function observeTexts(
  { host, index, language }: ObserverServices,
  report: (texts: EditedText[], signal: AbortSignal) => Promise<string | undefined>,
  isWanted: (file: string) => boolean = () => true,
): EditObserver {
  const readAll = (files: string[]): Promise<(string | undefined)[]> =>
    Promise.all(files.map((file) => language.read(file).catch(() => undefined)));
  return async (edited, signal) => {
    const sources = host.settings.get(editCheckTimeout) ? edited.filter((file) => languageOf(file)?.grammar) : [];
    const watched = sources.filter(isWanted).slice(0, maxFiles);
    const earlier = await readAll(watched);
    return async () => {
      const later = await readAll(watched);
      const texts = watched.flatMap((file, at) => {
        const [before, after] = [earlier[at], later[at]];
        const isComparable = before !== undefined && Math.max(before.length, after?.length ?? 0) <= maxFileCharacters;
        return isComparable ? [{ file, before, after }] : [];
      });
      index.filesChanged(watched);
      return texts.length ? report(texts, signal) : undefined;
    };
  };
}
