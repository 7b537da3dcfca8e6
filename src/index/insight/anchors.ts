import { sha256 } from "../../base/hash";
import { linesOf } from "../../base/lines";
import type { IndexedProject } from "../graph/extension";
import { fileSymbol, symbolsIn, symbolsWhere, type GraphSymbol } from "../graph/queries/symbols";

/** Enough to find a symbol again after it has moved. */
export interface Anchor {
  path: string;
  symbol: string;
  kind: string;
  /** Of its code, without its name and white space. */
  fingerprint?: string;
  /** Hashes of the other symbols that had its name or its code at the time, and so cannot be what it became. */
  lookalikes?: string[];
}

export function anchorOf(project: IndexedProject, symbol: GraphSymbol): Anchor {
  const fingerprint = fingerprinter(project);
  const anchor = { path: symbol.path, symbol: symbol.symbolId, kind: symbol.label, fingerprint: fingerprint(symbol) };
  const lookalikes = successors(project, anchor).filter(({ id }) => id !== symbol.id);
  return { ...anchor, ...(lookalikes.length > 0 && { lookalikes: lookalikes.map(keyOf) }) };
}

/** Where an anchor's symbol is now: in its place, in another file, or under another name. Never a guess among several. */
export function follow(project: IndexedProject, anchor: Anchor): GraphSymbol | undefined {
  const { db } = project;
  const inPlace =
    anchor.kind === "File"
      ? fileSymbol(db, anchor.path)
      : symbolsWhere(db, "n.symbol_id = ? AND f.path = ?", anchor.symbol, anchor.path).at(-1);
  if (inPlace) return inPlace;
  const fresh = successors(project, anchor).filter((it) => !anchor.lookalikes?.includes(keyOf(it)));
  const candidates = [...new Map(fresh.map((it) => [keyOf(it), it])).values()];
  const fingerprint = fingerprinter(project);
  const best = candidates.length > 1 ? candidates.filter((it) => fingerprint(it) === anchor.fingerprint) : candidates;
  return best.length === 1 ? best[0] : undefined;
}

/** Whatever has its name anywhere, or its code in its file. */
function successors(project: IndexedProject, { path, symbol, kind, fingerprint }: Anchor): GraphSymbol[] {
  const name = symbol.split(kind === "File" ? "/" : /[#.]/).at(-1)!;
  const fingerprintOf = fingerprinter(project);
  const isSame = (it: GraphSymbol): boolean => fingerprintOf(it) === fingerprint;
  const named = symbolsWhere(project.db, "n.name = ? AND n.label = ?", name, kind).filter(
    (it) => it.symbolId === symbol || kind === "File" || isSame(it),
  );
  return [...named, ...symbolsIn(project.db, path).filter((it) => it.label === kind && it.name !== name && isSame(it))];
}

const keyOf = ({ path, symbolId }: GraphSymbol): string => sha256(`${path}:${symbolId}`).slice(0, 8);

function fingerprinter(project: IndexedProject): (symbol: GraphSymbol) => string {
  const files = new Map<string, string[]>();
  return ({ path, name, startLine, endLine }) => {
    if (!files.has(path)) files.set(path, linesOf(project.readSource(path) ?? ""));
    const lines = files.get(path)!.slice(Math.max(0, startLine - 1), endLine);
    const words = lines.join("\n").match(/[\p{L}\p{N}_$]+|\S/gu) ?? [];
    return sha256(words.filter((word) => word !== name).join(" ")).slice(0, 12);
  };
}
