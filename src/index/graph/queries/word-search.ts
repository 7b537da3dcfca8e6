import type { ClosablePart, IndexedProject } from "../extension";
import { mayNameCode } from "../parsing/unparsed-files";
import { ripgrep } from "./ripgrep";

export interface SearchedFile {
  path: string;
  skipped: string | null;
  unparsed: string | null;
  problem: string | null;
}

/**
 * Finds the files that hold a word, and remembers them until a file changes. Callers, impact and the guard on deletes
 * ask about one name in a row, and starting ripgrep slows this process for a while, as it has to copy its pages again.
 */
class WordSearch implements ClosablePart {
  private known = { revision: 0, byWord: new Map<string, SearchedFile[]>() };

  constructor(private readonly project: IndexedProject) {}

  async filesWith(word: string, signal: AbortSignal): Promise<SearchedFile[]> {
    const { revision } = this.project;
    if (this.known.revision !== revision) this.known = { revision, byWord: new Map() };
    const { byWord } = this.known;
    if (!byWord.has(word)) byWord.set(word, await this.search(word, signal));
    return byWord.get(word)!;
  }

  async close(): Promise<void> {
    this.known.byWord.clear();
  }

  private async search(word: string, signal: AbortSignal): Promise<SearchedFile[]> {
    const sql = `SELECT path, skipped, unparsed, problem FROM files
      WHERE coalesce(skipped, '') NOT IN ('binary', 'minified', 'unreadable') ORDER BY path`;
    const files = this.project.db.all<SearchedFile>(sql).filter(({ path }) => mayNameCode(path));
    const paths = files.map(({ path }) => path);
    const flags = ["--count", "--null", "--with-filename", "--word-regexp", "--fixed-strings", `--regexp=${word}`];
    const found = new Set<string>();
    await ripgrep(this.project.root, paths, flags, signal, (record) => {
      found.add(record.slice("./".length, record.indexOf("\0")));
      return true;
    });
    return files.filter(({ path }) => found.has(path));
  }
}

export const wordSearch = (project: IndexedProject): WordSearch => new WordSearch(project);
