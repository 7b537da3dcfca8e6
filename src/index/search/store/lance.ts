import path from "node:path";
import type { Connection, Session, Table } from "@lancedb/lancedb";
import { messageOf, ToolError } from "../../../base/errors";

export type Lance = typeof import("@lancedb/lancedb");

export async function loadLance(): Promise<Lance> {
  // Its warnings, such as that a table is being created, would land among the index process's errors.
  process.env.LANCEDB_LOG ??= "error";
  try {
    return await import("@lancedb/lancedb");
  } catch (error) {
    throw new ToolError(
      `The vector library LanceDB did not load on ${process.platform}-${process.arch} ` +
        `(${messageOf(error).split(/\n|\. /)[0]}). Install CodeBuddy's package for this platform, if there is one.`,
      { cause: error },
    );
  }
}

export async function connect(uri: string): Promise<Connection> {
  if (!path.isAbsolute(uri) && !/^[a-z][\w+]*:\/\//.test(uri)) {
    throw new ToolError(`${uri} is neither a URI nor an absolute folder. Correct codebuddy.search.lancedbUri.`);
  }
  const lance = await loadLance();
  // LanceDB's own limits for its caches are several gigabytes.
  const session: Session = new lance.Session(256n << 20n, 32n << 20n);
  return lance.connect(uri, { session }).catch((error: unknown) => {
    throw new ToolError(`LanceDB could not open ${uri} (${messageOf(error)}). Check the URI and its credentials.`);
  });
}

export async function tableNames(connection: Connection): Promise<string[]> {
  const names: string[] = [];
  let pageToken: string | undefined;
  do {
    const page = await connection.listTables({ pageToken });
    names.push(...page.tables);
    pageToken = page.pageToken;
  } while (pageToken);
  return names;
}

/** A filter that matches the rows whose `column` is one of `values`, whatever characters those hold. */
export function oneOf(column: string, values: readonly string[]): string {
  return `${column} IN (${values.map((value) => `'${value.replaceAll("'", "''")}'`).join(", ")})`;
}

const versionsBeforeCompaction = 16;

/** Every write leaves a version and a fragment behind. This merges them once there are enough to matter. */
export async function compact(table: Table, shared: boolean): Promise<void> {
  // Others may be reading an older version of a shared table, so those are kept for a while.
  const keepFrom = new Date(Date.now() - (shared ? 3_600_000 : 0));
  const old = (await table.listVersions()).filter(({ timestamp }) => timestamp <= keepFrom);
  if (old.length >= versionsBeforeCompaction) await table.optimize({ cleanupOlderThan: keepFrom });
}
