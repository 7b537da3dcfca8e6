// Places that may use a symbol although no edge says so. A reader takes "no callers" for proof that code is dead, so
// every answer about a symbol's users gives these too.
import { linesOf } from "../../../base/lines";
import { escapeRegExp } from "../../../base/regexp";
import type { Database } from "../../../base/sqlite";
import { familyOf, languageOf } from "../../../languages";
import type { Language } from "../../../languages/shared/language";
import { mentionsIn, type Mention } from "../../../languages/shared/mentions";
import { pathInSibling, type IndexedProject } from "../extension";
import { mayHoldCode } from "../parsing/unparsed-files";
import type { StoredUses } from "../store/graph-writer";
import { implicitCall } from "./implicit-calls";
import type { GraphSymbol } from "./symbols";
import type { UnresolvedUse, UnresolvedUses } from "./unresolved-text";
import { wordSearch } from "./word-search";

type Project = Pick<IndexedProject, "db" | "part" | "readSource" | "siblings">;

const maxFilesRead = 200;
const looksUpNames = /getattr|send\b|respond_to|method_exists|call_user_func|[gG]etMethod|(this|self)(\[|->[${])/;

/** What the index recorded. It is cheap enough for every query. */
export function recordedUses(project: Project, symbol: GraphSymbol): UnresolvedUses {
  return new UseSearch(project, symbol).recorded(false).result();
}

/** The same, and whatever else the text of the project shows: for an answer that would otherwise be "none". */
export async function searchedUses(
  project: Project,
  symbol: GraphSymbol,
  signal: AbortSignal,
): Promise<UnresolvedUses> {
  const search = new UseSearch(project, symbol).recorded(true);
  await search.searchText(signal);
  await search.searchBeginnings(signal);
  const found = search.result();
  for (const sibling of await project.siblings(signal)) {
    const other = new UseSearch(sibling.project, { ...symbol, path: `../${symbol.path}` }).recorded(true);
    await other.searchText(signal);
    found.uses.push(...other.result().uses.map((use) => ({ ...use, path: pathInSibling(sibling, use.path) })));
  }
  return { ...found, implicit: implicitCall(project, symbol) };
}

/** For a symbol with this many known users. */
export function unresolvedUses(
  project: Project,
  symbol: GraphSymbol,
  users: number,
  signal: AbortSignal,
): UnresolvedUses | Promise<UnresolvedUses> {
  return users ? recordedUses(project, symbol) : searchedUses(project, symbol, signal);
}

function recordsOf(db: Database, name: string): { path: string; isParsed: number; uses: string | null }[] {
  const token = /[\w$\u0080-\uffff]+/.exec(name)?.[0];
  const sql = `SELECT f.path, u.uses NOT NULL AS isParsed, u.uses -> ? AS uses
    FROM unresolved u JOIN files f ON f.id = u.rowid WHERE unresolved MATCH ?`;
  return token ? db.all(sql, `$.${JSON.stringify(name)}`, `"${token}"`) : [];
}

class UseSearch {
  private readonly found = new Map<string, UnresolvedUse>();
  private readonly name: string;
  private readonly isMember: boolean;
  private readonly language: Language | undefined;
  private readonly filesRead = new Set<string>();
  private isCut = false;

  constructor(
    private readonly project: Project,
    private readonly symbol: GraphSymbol,
  ) {
    this.language = languageOf(symbol.path);
    const owner = symbol.symbolId.slice(0, -symbol.name.length - 1).replace(/.*[.#]/, "");
    // Code runs a constructor by naming its class.
    const isConstructor = symbol.symbolId !== symbol.name && this.language?.constructorNames?.includes(symbol.name);
    this.name = /^(File|Section|Route|Package)$/.test(symbol.label) ? "" : isConstructor ? owner : symbol.name;
    this.isMember = symbol.symbolId !== symbol.name && !isConstructor;
  }

  /** `withExternal` adds the names that were taken for a library's. */
  recorded(withExternal: boolean): this {
    const exact = this.language?.hasExactNames;
    const counts: Record<string, boolean | undefined> = {
      m: this.isMember || withExternal,
      n: !this.isMember || !exact,
      e: withExternal && (!this.isMember || !exact),
    };
    for (const { path, isParsed, uses } of recordsOf(this.project.db, this.name)) {
      if (!isParsed) this.read(path, () => "not parsed");
      const stored = JSON.parse(uses ?? "[]") as StoredUses;
      for (let at = 0; at < stored.length; at += 2) {
        const line = stored[at + 1] as number;
        if (stored[at] === "u") this.add({ path, line, reason: "not parsed" });
        else if (counts[stored[at]!] && this.isOfFamily(path)) this.add({ path, line, reason: "not resolved" });
      }
    }
    return this;
  }

  async searchText(signal: AbortSignal): Promise<void> {
    if (!/^\S+$/.test(this.name)) return;
    const files = await this.project.part(wordSearch).filesWith(this.name, signal);
    for (const { path, skipped, unparsed, problem } of files) {
      const errors = JSON.parse(unparsed ?? "[]") as [number, number][];
      this.read(path, (mention, text) => {
        if (skipped) return mayHoldCode(path) || this.isQualifiedIn(text) ? "not parsed" : undefined;
        if (mention.kind === "string") return this.isWholeString(text) ? "in a string" : undefined;
        if (problem || errors.some(([start, end]) => start <= mention.line && mention.line <= end)) return "not parsed";
        return this.mayBeMissed(path, mention, text) ? "not resolved" : undefined;
      });
    }
  }

  /** `"visit_" + kind` and `"sql_for_#{field}"`, which code then looks up. */
  async searchBeginnings(signal: AbortSignal): Promise<void> {
    const ends = this.isMember ? [...this.name.matchAll(/(?<=[a-z]{2})_(?=\w)/g)].slice(0, 2) : [];
    for (const beginning of ends.map(({ index }) => this.name.slice(0, index + 1))) {
      const isCompleted = new RegExp(String.raw`["'\x60]${escapeRegExp(beginning)}(%|[#$]?\{|["']\s*[+.])`);
      for (const { path } of await this.project.part(wordSearch).filesWith(beginning, signal)) {
        const source = this.isOfFamily(path) ? (this.project.readSource(path) ?? "") : "";
        for (const [at, text] of looksUpNames.test(source) ? linesOf(source).entries() : [])
          if (isCompleted.test(text)) this.add({ path, line: at + 1, reason: "in a string" });
      }
    }
  }

  result(): UnresolvedUses {
    const uses = this.withoutExplained([...this.found.values()]);
    return {
      uses: uses.sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1)),
      isCut: this.isCut,
    };
  }

  private isOfFamily(path: string): boolean {
    return familyOf(languageOf(path)) === familyOf(this.language);
  }

  /** A language that is read through queries has corners that they do not reach, such as the body of a macro. */
  private mayBeMissed(path: string, { kind }: Mention, text: string): boolean {
    if (!this.isOfFamily(path)) return Boolean(this.language?.isNative) && !this.isMember;
    if (languageOf(path)?.hasExactNames || kind === "import") return false;
    return (
      !this.isMember ||
      kind === "member" ||
      this.pattern(String.raw`(->|:|&)\s*NAME|NAME\s*[({<]|\sNAME\s+\S`).test(text)
    );
  }

  /** `"total"`, or the end of a path to it such as `"shop.cart.total"` or `"Cart@total"`, but no word in a sentence. */
  private isWholeString(text: string): boolean {
    return this.pattern(String.raw`["'\x60]([\w.:#@\\]*[.:#@\\])?NAME["'\x60]|\{[^{}]*NAME\(`).test(text);
  }

  /** In configuration, a name counts where it ends a path or is a whole value. */
  private isQualifiedIn(text: string): boolean {
    return this.pattern(String.raw`\w[.:#\\]+NAME\b|[:=]\s*["']?NAME["']?\s*(,|/?>|$)`).test(text);
  }

  private pattern(source: string): RegExp {
    return new RegExp(source.replaceAll("NAME", () => escapeRegExp(this.name)));
  }

  private read(path: string, judge: (mention: Mention, text: string) => UnresolvedUse["reason"] | undefined): void {
    if (this.filesRead.has(path)) return;
    if (this.filesRead.size >= maxFilesRead) return void (this.isCut = true);
    this.filesRead.add(path);
    const source = this.project.readSource(path) ?? "";
    const lines = linesOf(source);
    const word = /[\p{L}\p{N}_$]+/u.exec(this.name)?.[0];
    for (const mention of mentionsIn(path, source)) {
      const reason = mention.word === word && judge(mention, lines[mention.line - 1] ?? "");
      if (reason) this.add({ path, line: mention.line, reason });
    }
  }

  private add(use: UnresolvedUse): void {
    const { path, startLine, endLine } = this.symbol;
    const isInside = use.path === path && startLine <= use.line && use.line <= endLine;
    if (!isInside && !this.found.has(`${use.path}:${use.line}`)) this.found.set(`${use.path}:${use.line}`, use);
  }

  /** Leaves out the lines that define the name, and those that an edge accounts for. */
  private withoutExplained(uses: UnresolvedUse[]): UnresolvedUse[] {
    if (!uses.length) return uses;
    const sql = `SELECT f.path || ':' || n.name_line AS place FROM nodes n JOIN files f ON f.id = n.file_id WHERE n.name = ?1
      UNION SELECT f.path || ':' || e.line FROM nodes t JOIN edges e ON e.target_id = t.id
      JOIN nodes s ON s.id = e.source_id JOIN files f ON f.id = s.file_id WHERE t.name = ?1 AND e.line NOT NULL`;
    const explained = new Set(this.project.db.all<{ place: string }>(sql, this.name).map(({ place }) => place));
    return uses.filter(({ path, line }) => !explained.has(`${path}:${line}`));
  }
}
