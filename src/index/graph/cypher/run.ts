import { messageOf, ToolError } from "../../../base/errors";
import { splitLines } from "../../../base/lines";
import { Database, isDamage, isDiskFault } from "../../../base/sqlite";
import type { PageInfo, PageRequest } from "../queries/paging";
import { compilePart } from "./clauses";
import { Context, entities } from "./context";
import { compilePatterns, selectFrom } from "./patterns";
import { registerHelpers } from "./functions";
import { parseCypher } from "./parse";
import { CypherError, visitTree, type Named, type Query } from "./syntax";
import type { Type } from "./values";

export const maxRows = 100_000;
export const timeLimitMs = 5000;

export interface CypherResult extends PageInfo {
  columns: string[];
  rows: unknown[][];
  /** There are more rows than the limit; `total` is then the limit. */
  truncated: boolean;
  warnings: string[];
}

export interface PreparedCypher {
  /** The labels and edge types that it names, some of which a stage may have to derive first. */
  needs: string[];
  run(graphFile: string, page: PageRequest, limits?: { rows?: number; milliseconds?: number }): CypherResult;
}

export function prepareCypher(text: string): PreparedCypher {
  const query = explained(text, () => parseCypher(text));
  const needs: string[] = [];
  explained(text, () =>
    visitTree(query, (part) => {
      const names = [part.types ?? [], part.labels ?? []].flat(2) as Named[];
      needs.push(...names.map(({ name }) => name));
      // A relationship of any type may be a derived one.
      if (Array.isArray(part.types) && !part.types.length) needs.push("HANDLES");
    }),
  );
  return {
    needs,
    run(graphFile, page, { rows = maxRows, milliseconds = timeLimitMs } = {}) {
      // A connection of its own, which can write nothing and whose helper functions no other code meets.
      const db = new Database(graphFile, { readOnly: true, timeoutMs: 5000 });
      const deadline = performance.now() + milliseconds;
      let ticks = 0;
      const tick = (): void => {
        if (++ticks % 64 || performance.now() < deadline) return;
        throw new ToolError(
          `The query ran past its time limit of ${milliseconds / 1000} s. Pin a node down by name, give paths an upper bound such as *1..3, or join the patterns.`,
        );
      };
      try {
        registerHelpers(db, tick);
        db.exec("PRAGMA cache_size = -32000; BEGIN");
        return explained(text, () => execute(db, query, page, rows));
      } finally {
        db.close();
      }
    },
  };
}

function execute(db: Database, query: Query, { limit, offset }: PageRequest, rowLimit: number): CypherResult {
  const warnings = new Set<string>();
  const parts = [query.head, ...query.tail.map(({ part }) => part)].map((part) => {
    const context = new Context(db, asksForEvidence(query), warnings, (...exists) =>
      selectFrom("1", compilePatterns(...exists)),
    );
    return { ...compilePart(part, context), parameters: context.parameters };
  });
  const columns = parts[0]!.columns.map(({ name }) => name);
  query.tail.forEach(({ at, all }, place) => {
    if (all !== query.tail[0]!.all) throw new CypherError(at, "UNION and UNION ALL cannot be mixed");
    const names = parts[place + 1]!.columns.map(({ name }) => name);
    if (names.join("\0") !== columns.join("\0"))
      throw new CypherError(at, "Each side of a UNION must return the same columns");
  });
  const seen = query.tail[0]?.all === false ? new Set<string>() : undefined;
  const decode = decoder(db);
  const rows: unknown[][] = [];
  let total = 0;
  const result = (truncated: boolean): CypherResult => ({
    columns,
    rows,
    total,
    offset,
    has_more: offset + rows.length < total,
    truncated,
    warnings: [...warnings],
  });
  for (const part of parts) {
    const statement = db.prepare(part.sql);
    statement.setAllowUnknownNamedParameters(true);
    for (const raw of statement.iterate(part.parameters)) {
      const row = (): unknown[] => part.columns.map(({ type }, at) => decode(raw[`c${at}`], type));
      if (seen && seen.size === seen.add(JSON.stringify(row())).size) continue;
      if (total === rowLimit) return result(true);
      if (total++ >= offset && rows.length < limit) rows.push(row());
    }
  }
  return result(false);
}

/** Inferred edges take part only where the reader can tell them from the rest. */
function asksForEvidence(query: Query): boolean {
  let asks = false;
  visitTree(query, (part) => {
    const name = part.kind === "property" ? part.name : Array.isArray(part) && part[0];
    asks ||= name === "tier" || name === "confidence";
  });
  return asks;
}

function decoder(db: Database): (value: unknown, type: Type) => unknown {
  const cache = new Map<string, Record<string, unknown>>();
  const propertiesOf = (kind: keyof typeof entities, id: number): Record<string, unknown> => {
    const { table, id: key, properties } = entities[kind];
    const columns = Object.entries(properties).map(([name, { sql }]) => `${sql("t")} AS "${name}"`);
    const own = kind === "node" ? "" : ", type, source_id AS source, target_id AS target";
    const { extra, ...row } = db.get<Record<string, unknown>>(
      `SELECT ${columns.join(", ")}${own}, properties AS extra FROM ${table} t WHERE ${key} = ?`,
      id,
    )!;
    const present = Object.entries(row).filter(([, value]) => value !== null);
    const fixed = present.map(([name, value]) => [name, properties[name]?.type === "boolean" ? value === 1 : value]);
    return { ...(JSON.parse(String(extra)) as object | null), ...Object.fromEntries(fixed) };
  };
  const entity = (kind: keyof typeof entities, id: number): Record<string, unknown> =>
    cache.get(kind + id) ?? cache.set(kind + id, propertiesOf(kind, id)).get(kind + id)!;
  const parsed = <T>(value: unknown): T => (typeof value === "string" ? JSON.parse(value) : value) as T;
  const decode = (value: unknown, type: Type): unknown => {
    if (value === null || value === undefined) return null;
    switch (type.kind) {
      case "boolean":
        return Boolean(value);
      case "node":
      case "relationship":
        return { id: value, ...entity(type.kind, value as number) };
      case "properties":
        return entity(type.of, value as number);
      case "json":
        return typeof value === "string" && /^[[{"]|^(true|false|null|-?[\d.]+)$/.test(value)
          ? JSON.parse(value)
          : value;
      case "list":
        return parsed<unknown[]>(value).map((item) => decode(item, type.of));
      case "map": {
        const fields = parsed<Record<string, unknown>>(value);
        return Object.fromEntries([...type.fields].map(([name, field]) => [name, decode(fields[name], field)]));
      }
      default:
        return value;
    }
  };
  return decode;
}

/** Gives a fault in the query its line, its column and a pointer to it. */
function explained<T>(text: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof ToolError || isDamage(cause) || isDiskFault(cause)) throw cause;
    if (!(cause instanceof CypherError)) {
      if (cause instanceof RangeError)
        throw new ToolError("The query is too large or too deeply nested. Simplify it.", { cause });
      const beyondLimits = /too (large|big|many|deep)|at most \d+|overflow|recursion limit/i.test(messageOf(cause));
      throw beyondLimits
        ? new ToolError(`The query is too large or too deeply nested (${messageOf(cause)}). Simplify it.`, { cause })
        : cause;
    }
    const before = splitLines(text.slice(0, cause.at));
    const lead = before.at(-1)!;
    const pointer = `${lead.slice(-60)}${/^[^\r\n]{0,40}/.exec(text.slice(cause.at))![0]}\n${" ".repeat(Math.min(60, lead.length))}^`;
    const sentence = cause.message.replace(/(?<![.?])$/, ".");
    throw new ToolError(`Cypher error at line ${before.length}, column ${lead.length + 1}: ${sentence}\n${pointer}`, {
      cause,
    });
  }
}
