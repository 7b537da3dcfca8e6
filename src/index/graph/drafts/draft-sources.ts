import { extractFile } from "../../../languages/extract-file";
import type { FileFacts } from "../../../languages/shared/facts";
import { SourceSet } from "../../../languages/shared/resolve/project";
import type { Project } from "../project";
import { FactsStore } from "../store/facts-store";
import type { FileRecords } from "../store/files";
import { storedFiles } from "../store/project-files";

interface Opened {
  sources: SourceSet;
  records: FileRecords;
  draft: { path: string; facts?: FileFacts };
}

const keptMs = 5 * 60_000;

/** The indexed project, with the unsaved text of one file in place of what is stored for it. Nothing is written. */
export class DraftSources {
  private opened?: Opened;
  private timer?: NodeJS.Timeout;

  constructor(private readonly project: Project) {}

  /** `read` must not wait for anything, since the next call puts another text in place. */
  async with<T>(path: string, text: string, read: (sources: SourceSet) => T): Promise<T> {
    const facts = await extractFile(path, text);
    const { sources, draft } = await this.open(path);
    const before = sources.files.facts(path);
    draft.facts = facts;
    sources.trim();
    sources.replace(path, before);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.opened = undefined), keptMs).unref();
    return read(sources);
  }

  /** What has been decoded is kept while only the draft's own file is saved, which is what happens as one types. */
  private async open(path: string): Promise<Opened> {
    const records = this.project.updates.files;
    const known = this.opened;
    if (known?.draft.path === path && differOnlyIn(path, known.records, records))
      return Object.assign(known, { records });
    const stored = storedFiles(this.project.root, records, new FactsStore(this.project.db));
    const draft: Opened["draft"] = { path };
    const sources = await SourceSet.open({
      ...stored,
      paths: () => new Set([...records.keys(), path]),
      has: (file) => file === path || stored.has(file),
      facts: (file) => (file === path ? draft.facts : stored.facts(file)),
    });
    return (this.opened = { sources, records, draft });
  }
}

function differOnlyIn(path: string, before: FileRecords, now: FileRecords): boolean {
  if (before === now) return true;
  return (
    before.size === now.size && [...now].every(([file, { hash }]) => file === path || before.get(file)?.hash === hash)
  );
}
