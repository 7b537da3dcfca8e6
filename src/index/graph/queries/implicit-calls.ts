// Code that runs although nothing names it: operators, hooks, and what a library or a framework calls back.
import { linesOf } from "../../../base/lines";
import type { Database } from "../../../base/sqlite";
import { languageOf } from "../../../languages";
import type { IndexedProject } from "../extension";
import type { StoredUses } from "../store/graph-writer";
import type { GraphSymbol } from "./symbols";

interface Place {
  path: string;
  name: string;
  /** The line of its name. */
  line: number;
}

interface Details {
  signature: string | null;
  isEntryPoint: number;
  ownerLabel: string | null;
  ownerName: string;
  ownerLine: number;
}

const commonHooks = /^(__\w+__|toString|equals|hashCode)$/;
/** `operator+`, `~Cart`, `<=>`, `[Symbol.iterator]`. */
const operatorName = /^operator\b.|^[^\p{L}_$#]/u;
/** Decorators that change a definition without handing it to a framework. */
const inertDecorators = new Set(
  `staticmethod classmethod property cached_property lru_cache cache dataclass wraps contextmanager overload final
  derive inline cold cfg allow must_use doc track_caller deprecated Deprecated Obsolete MethodImpl Suppress SuppressWarnings
  SafeVarargs Nullable NonNull Throws Synchronized JvmStatic JvmName JvmOverloads tailrec available discardableResult`.split(
    /\s+/,
  ),
);

/** Whether the language, or one of its frameworks, calls what has this name. */
export function isHook({ path, name }: Omit<Place, "line">): boolean {
  return commonHooks.test(name) || Boolean(languageOf(path)?.hooks?.test(name));
}

/** The first decorator or annotation that may hand a definition to a framework, given its file's lines. */
export function registeringDecorator(startLine: number, nameLine: number, lines: string[]): string | undefined {
  const header = lines.slice(startLine - 1, nameLine).join("\n");
  return [...header.matchAll(/^\s*(?:export\s+)?(?:@|#\[|\[)([\w.:]+)/gm)]
    .map((match) => match[1]!)
    .find((name) => !inertDecorators.has(name.slice(name.lastIndexOf(".") + 1)));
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
  { id, label, name, path, startLine, nameLine, isTest }: GraphSymbol,
): string | undefined {
  const sql = `SELECT n.signature, n.is_entry_point AS isEntryPoint, o.label AS ownerLabel, o.name AS ownerName,
    o.name_line AS ownerLine FROM nodes n LEFT JOIN nodes o ON o.id = n.parent_id WHERE n.id = ?`;
  const details = /^(Function|Method|Class)$/.test(label) && project.db.get<Details>(sql, id);
  if (!details) return undefined;
  if (isTest) return "It is a test, which its runner calls.";
  const decorator = registeringDecorator(startLine, nameLine, linesOf(project.readSource(path) ?? ""));
  if (decorator && !/^override$/i.test(decorator)) return `It is marked ${decorator}, so a framework may call it.`;
  if (details.isEntryPoint) return "It is an entry point, which is called from outside the code.";
  if (label === "Class") return undefined;
  const modifiers = details.signature?.split(name)[0] ?? "";
  if (operatorName.test(name) || /\boperator\b/.test(modifiers))
    return "The language runs it where it is not named, as it does an operator or a destructor.";
  if (/^(pub\S* )?(unsafe )?extern\b/.test(modifiers)) return "It is external, so other programs may call it.";
  if (isHook({ path, name }) && !languageOf(path)?.constructorNames?.includes(name))
    return "The language or a framework calls what has this name.";
  if (label !== "Method" || /\bprivate\b/.test(modifiers) || name.startsWith("#")) return undefined;
  const owner = { path, name: details.ownerName, line: details.ownerLine };
  if (
    hasLibraryBase(project.db, { path, name, line: nameLine }) ||
    (details.ownerLabel && hasLibraryBase(project.db, owner))
  )
    return "Its type extends or implements a library's, which may call it.";
  return /^(Variable|Function|Method)$/.test(details.ownerLabel ?? "")
    ? "It is a member of an object, so code that is given the object may call it."
    : undefined;
}
