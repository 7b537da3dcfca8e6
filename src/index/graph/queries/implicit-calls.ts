// Code that runs although nothing names it: operators, hooks, and what a library or a framework calls back.
import { linesOf } from "../../../base/lines";
import { escapeRegExp } from "../../../base/regexp";
import type { Database } from "../../../base/sqlite";
import { some } from "../../../base/words";
import { languageOf } from "../../../languages";
import type { IndexedProject } from "../extension";
import type { StoredUses } from "../store/graph-writer";
import { linksOf } from "./links";
import { fileSymbol, type GraphSymbol } from "./symbols";

interface Place {
  path: string;
  name: string;
  /** The line of its name. */
  line: number;
}

interface Details {
  signature: string;
  isExported: number;
  isEntryPoint: number;
  ownerLabel: string | null;
  ownerName: string;
  ownerLine: number;
}

const commonHooks = /^(__\w+__|toString|equals|hashCode)$/;
/** `operator+`, `~Cart`, `<=>`, `[Symbol.iterator]`. */
const operatorName = /^operator\b.|^[^\p{L}_$#]/u;
/** Decorators that change a definition without handing it to a framework. */
const inertDecorators =
  `staticmethod classmethod property cached_property getter setter deleter lru_cache cache dataclass
  wraps contextmanager overload final derive inline cold cfg allow must_use doc track_caller deprecated Deprecated Obsolete
  MethodImpl Suppress SuppressWarnings SafeVarargs Nullable NonNull Throws Synchronized JvmStatic JvmName JvmOverloads OptIn
  tailrec available discardableResult`.split(/\s+/);

/** Whether the language, or one of its frameworks, calls what has this name. */
export function isHook({ path, name }: Omit<Place, "line">): boolean {
  return commonHooks.test(name) || Boolean(languageOf(path)?.hooks?.test(name));
}

/** Whether a framework or a tool reads the file's exports because of its path. */
export function isReadByPlace(path: string): boolean {
  return /(^|\/)migrations\//.test(path) || Boolean(languageOf(path)?.conventionalFiles?.test(path));
}

/** The first decorator or annotation that may hand a definition to a framework, given its file's lines. */
export function registeringDecorator(startLine: number, nameLine: number, lines: string[]): string | undefined {
  const header = lines.slice(startLine - 1, nameLine).join("\n");
  return [...header.matchAll(/^\s*(?:export\s+)?(?:@|#\[|\[)([\w.:]+)/gm)]
    .map((match) => match[1]!)
    .find((name) => !inertDecorators.includes(name.slice(name.lastIndexOf(".") + 1)));
}

/** Whether a class, or the type of a method that is written outside it, has a base that the project does not hold. */
export function hasLibraryBase(db: Database, { path, name, line }: Place): boolean {
  const sql = "SELECT uses -> ? AS uses FROM unresolved WHERE rowid = (SELECT id FROM files WHERE path = ?)";
  const stored = db.get<{ uses: string | null }>(sql, `$.${JSON.stringify(name)}`, path)?.uses;
  return (JSON.parse(stored ?? "[]") as StoredUses).some((kind, at, uses) => kind === "s" && uses[at + 1] === line);
}

/** A sentence on why a function may run with no call that names it, if it may. */
export function implicitCall(
  project: Pick<IndexedProject, "db" | "readSource">,
  symbol: GraphSymbol,
): string | undefined {
  const { db } = project;
  const { id, label, path, startLine, nameLine, isTest } = symbol;
  const sql = `SELECT coalesce(n.signature, '') AS signature, n.is_entry_point AS isEntryPoint, n.is_exported AS isExported,
    o.label AS ownerLabel, o.name AS ownerName, o.name_line AS ownerLine
    FROM nodes n LEFT JOIN nodes o ON o.id = n.parent_id WHERE n.id = ?`;
  const details = /^(Function|Method|Class)$/.test(label) && db.get<Details>(sql, id);
  if (!details) return undefined;
  if (isTest) return "It is a test, which its runner calls.";
  const [route] = linksOf(db, [id], "outbound", ["HANDLES"]);
  if (route) return `It handles ${route.symbol.name}.`;
  const source = project.readSource(path) ?? "";
  const decorator = registeringDecorator(startLine, nameLine, linesOf(source));
  const overrides = /^override$/i.test(decorator ?? "") || /\boverride\b(?!\()/.test(details.signature);
  if (decorator && !/^override$/i.test(decorator)) return `It is marked ${decorator}, so a framework may call it.`;
  if (details.isEntryPoint) return "It is an entry point, which is called from outside the code.";
  return (
    byName(symbol, details) ??
    (label === "Method" ? asMember(db, symbol, details) : asExport(db, symbol, details, source)) ??
    (overrides && !linksOf(db, [id], "outbound", ["OVERRIDE"]).length
      ? "It overrides a method that was not found, whose callers may reach it."
      : undefined)
  );
}

function byName({ label, name, path }: GraphSymbol, { signature }: Details): string | undefined {
  if (label === "Class") return undefined;
  const [modifiers = ""] = signature.split(name);
  if (operatorName.test(name) || /\boperator\b/.test(modifiers))
    return "The language runs it where it is not named, as it does an operator or a destructor.";
  if (/^(pub\S* )?(unsafe )?extern\b/.test(modifiers)) return "It is external, so other programs may call it.";
  const isConstructor = languageOf(path)?.constructorNames?.includes(name);
  return isHook({ path, name }) && !isConstructor ? "The language or a framework calls what has this name." : undefined;
}

function asMember(db: Database, { name, path, nameLine }: GraphSymbol, details: Details): string | undefined {
  const { signature, ownerLabel, ownerName, ownerLine } = details;
  if (/\bprivate\b/.test(signature.split(name)[0]!) || name.startsWith("#")) return undefined;
  if (name === ownerName) return "It is a constructor, which may also run for a subclass, a field or a variable.";
  const types = [{ name, line: nameLine }, ...(ownerLabel ? [{ name: ownerName, line: ownerLine }] : [])];
  if (types.some((type) => hasLibraryBase(db, { path, ...type })))
    return "Its type extends or implements a library's, which may call it.";
  return /^(Variable|Function|Method)$/.test(ownerLabel ?? "")
    ? "It is a member of an object, so code that is given the object may call it."
    : undefined;
}

function asExport(db: Database, { name, path }: GraphSymbol, details: Details, source: string): string | undefined {
  if (!details.isExported || details.ownerLabel) return undefined;
  if (isReadByPlace(path)) return "A framework or a tool may load it, because of where its file is.";
  // `lazy(() => import("./Cart"))` and a router's `() => import("./Cart.vue")` name nothing but the file.
  const isDefault = new RegExp(`^export default .*(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`, "m").test(
    `${details.signature}\n${source}`,
  );
  const importers = isDefault ? linksOf(db, [fileSymbol(db, path)!.id], "inbound", ["IMPORTS"]) : [];
  return importers.length
    ? `It may be loaded with its file, which is imported by ${some(importers.map(({ symbol }) => symbol.path))}.`
    : undefined;
}
