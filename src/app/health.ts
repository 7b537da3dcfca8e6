import { accessSync, constants, mkdirSync } from "node:fs";
import { messageOf } from "../base/errors";
import type { HealthCheck, ReportsHealth } from "../base/health";
import { ripgrepPath } from "../base/ripgrep";
import { Database } from "../base/sqlite";
import { versionOf } from "../base/version-of";
import type { Host } from "../host/host";

async function probe(
  name: string,
  status: HealthCheck["status"],
  fix: string,
  find: () => Promise<string> | string,
): Promise<HealthCheck> {
  try {
    return { name, status: "ok", detail: await find() };
  } catch (error) {
    return { name, status, detail: messageOf(error), fix };
  }
}

function reportsHealth(service: unknown): service is ReportsHealth {
  return typeof (service as Partial<ReportsHealth> | undefined)?.checkHealth === "function";
}

/** What everything rests on, then what each service says of itself. */
export async function checkHealth(host: Host, services: object): Promise<HealthCheck[]> {
  const basics = [
    probe(
      "Node",
      "broken",
      "Install Node 22.16 or later; in the editor, update VS Code to 1.101 or later.",
      async () => {
        const database = new Database(":memory:");
        database.exec("CREATE VIRTUAL TABLE probe USING fts5(text)");
        database.close();
        return `${process.versions.node}, with SQLite and FTS5`;
      },
    ),
    probe("Data folder", "broken", "Set CODEBUDDY_HOME to a folder that you can write to.", () => {
      mkdirSync(host.dataHome, { recursive: true });
      accessSync(host.dataHome, constants.W_OK);
      return host.dataHome;
    }),
    probe("Text search", "broken", "Install CodeBuddy again, for this platform.", async () =>
      versionOf(await ripgrepPath()),
    ),
    probe("Git", "missing", "Install git for history, the git tools and worktrees.", () => versionOf("git")),
  ];
  const own = Object.entries(services).map(([name, service]) =>
    reportsHealth(service)
      ? service.checkHealth().catch((error): HealthCheck[] => [{ name, status: "broken", detail: messageOf(error) }])
      : [],
  );
  const checks = [...(await Promise.all(basics)), ...(await Promise.all(own)).flat()];
  return [...new Map(checks.map((check) => [check.name, check])).values()];
}
