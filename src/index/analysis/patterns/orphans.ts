import { pacer, type Pace } from "../../../base/pacer";
import { isCodeFile, languageOf, manifestOf } from "../../../languages";
import type { DeadCodeRules } from "../../../languages/shared/analysis";
import { identifiersIn, mentionsIn } from "../../../languages/shared/mentions";
import { mayNameCode } from "../../graph/parsing/unparsed-files";
import { hasLibraryBase, isHook, isReadByPlace, registeringDecorator } from "../../graph/queries/implicit-calls";
import type { FactCache } from "../bridges/fact-cache";
import type { Entity, GraphView } from "../graph-view";
import { isPrivate, publicApi } from "./public-api";

export interface Orphan {
  entity: Entity;
  confidence: number;
  reason: string;
}

const uses = ["CALLS", "CALL_REFERENCE", "USAGE", "INHERITS", "IMPLEMENTS", "DATA_FLOWS"];
/** Names that are often called from outside, in any language. */
const likelyHooks = /^(main|init|default|handler|\w+Callback)$/;
const prose = /\.(rst|adoc)$/i;
const largestText = 300_000;

/** Definitions that nothing in the project uses, each with how sure that is. */
export async function findOrphans(view: GraphView, cache: FactCache, signal: AbortSignal): Promise<Orphan[]> {
  const api = await publicApi(view, cache);
  const used = usedIds(view);
  const pace = pacer(signal);
  const candidates: Entity[] = [];
  for (const { path, isTest } of view.codeFiles()) {
    await pace();
    const { deadCode: rules = {} } = view.analysisOf(path);
    if (isTest || isReadByPlace(path)) continue;
    const unused = view
      .definitionsIn(path)
      .filter((entity) => !used.has(entity.id) && !api.has(entity.id) && mayBeOrphan(view, entity, rules));
    const lines = unused.length ? view.linesOf(path) : [];
    candidates.push(
      ...unused.filter(
        (entity) =>
          !registeringDecorator(entity.startLine, entity.line, lines) && !rules.isUsedImplicitly?.(entity, lines),
      ),
    );
  }
  const doubts = await doubtsAbout(view, candidates, pace);
  const orphans = candidates.map((entity) => ({ entity, ...(doubts.get(entity) ?? verdictOn(view, entity)) }));
  // The members of an unused class are unused with it, and need no line each.
  const sure = new Set(orphans.filter(({ confidence }) => confidence >= 0.6).map(({ entity }) => entity.id));
  return orphans.filter(({ entity }) => !sure.has(entity.parentId ?? -1));
}

function usedIds(view: GraphView): Set<number> {
  const used = new Set(view.links(["HANDLES", "OVERRIDE"]).flatMap(({ source, target }) => [source, target]));
  for (const { source, target } of view.links(uses)) if (source !== target) used.add(target);
  const parents = view.rows<{ id: number; parent: number }>(
    "SELECT id, parent_id AS parent FROM nodes WHERE parent_id IS NOT NULL",
  );
  const inner = new Map(parents.map(({ id, parent }) => [id, parent]));
  // Using a member from outside uses its class or namespace.
  for (const { source, target } of view.links(uses)) {
    const owner = inner.get(target);
    if (owner !== undefined && owner !== source && owner !== inner.get(source)) used.add(owner);
  }
  return used;
}

function mayBeOrphan(view: GraphView, entity: Entity, rules: DeadCodeRules): boolean {
  const { label, name, isEntryPoint, isTest, signature } = entity;
  if (
    isEntryPoint ||
    isTest ||
    label === "Module" ||
    likelyHooks.test(name) ||
    isHook(entity) ||
    languageOf(entity.path)?.constructorNames?.includes(name) ||
    !/^#?[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name) ||
    name === "_"
  )
    return false;
  if (/\b(override|abstract|extern|declare)\b/.test(signature?.split("(")[0] ?? "")) return false;
  const owner = view.entity(entity.parentId);
  if (!owner) return label !== "Method" || rules.hasFreeMethods === true;
  // A member of an object literal is a callback for whoever gets the object; a field may be read by reflection.
  const cannotOverride = /^(#|__)/.test(name) || /^private\b/.test(signature ?? "");
  if (owner.label === "Class")
    return label !== "Variable" && (cannotOverride || !hasLibraryBase(view.project.db, owner));
  return (
    label === "Function" &&
    /^(async )?(def|function)\b/.test(signature ?? "") &&
    /^(Function|Method)$/.test(owner.label)
  );
}

type Verdict = Omit<Orphan, "entity">;

async function doubtsAbout(view: GraphView, candidates: Entity[], pace: Pace): Promise<Map<Entity, Verdict>> {
  const byName = Map.groupBy(candidates, ({ name }) => name.replace(/^#/, ""));
  const doubts = new Map<Entity, Verdict>();
  const prefixes = new Map<string, string>();
  const doubt = (entity: Entity, confidence: number, reason: string): void => {
    if (confidence < (doubts.get(entity)?.confidence ?? 1)) doubts.set(entity, { confidence, reason });
  };
  for (const { path } of view.codeFiles()) {
    await pace();
    const source = view.project.readSource(path) ?? "";
    for (const { word, line, kind } of mentionsIn(path, source)) {
      if (kind === "string" && /[a-z]{2}_$/.test(word) && source.includes("getattr"))
        prefixes.set(word, `${path}:${line}`);
      for (const entity of byName.get(word) ?? [])
        if (couldMean(view, entity, path, line, kind))
          doubt(entity, 0.3, `no use was resolved, but the name appears at ${path}:${line}`);
    }
  }
  for (const { path, size, skipped } of view.files.values()) {
    const isDocument = languageOf(path)?.isProse || prose.test(path);
    const isUnparsed =
      skipped && !/binary|minified/.test(skipped) && mayNameCode(path) && (!path.endsWith(".json") || manifestOf(path));
    if (!(isDocument || isUnparsed) || (size > largestText && !isCodeFile(path))) continue;
    await pace();
    for (const word of identifiersIn(view.project.readSource(path) ?? ""))
      for (const entity of byName.get(word) ?? [])
        doubt(entity, isDocument ? 0.5 : 0.3, `no code uses it, but ${path} names it`);
  }
  for (const [prefix, place] of prefixes)
    for (const entity of candidates)
      if (entity.name.startsWith(prefix)) doubt(entity, 0.3, `its name may be put together at ${place}`);
  return doubts;
}

function couldMean(view: GraphView, entity: Entity, path: string, line: number, kind: string): boolean {
  if (path === entity.path)
    return line < entity.startLine || line > entity.endLine
      ? kind !== "import" || / as /.test(view.linesOf(path)[line - 1] ?? "")
      : false;
  const namesake = view.definitionsIn(path).find(({ name }) => name === entity.name);
  if (namesake && (namesake.line === line || (kind === "name" && entity.label !== "Method"))) return false;
  const { hidesUnexported } = view.analysisOf(entity.path).deadCode ?? {};
  if (!hidesUnexported || entity.label === "Method" || entity.isExported) return true;
  return !hidesUnexported(
    entity.path,
    view.definitionsIn(entity.path).some(({ isExported }) => isExported),
  );
}

function verdictOn(view: GraphView, entity: Entity): Verdict {
  const reason = "nothing in the project calls or names it";
  const isHidden = entity.label === "Method" ? isPrivate(entity) : !entity.isExported;
  if (isHidden) return { confidence: 0.95, reason };
  const confidence = view.analysisOf(entity.path).deadCode?.publicConfidence?.(entity) ?? 0.5;
  return {
    confidence,
    reason: confidence > 0.8 ? `it is exported, but ${reason}` : `${reason}, though code outside may`,
  };
}
