import { messageOf } from "../../../base/errors";
import type { HealthCheck } from "../../../base/health";
import { versionOf } from "../../../base/version-of";
import { sourceFiles } from "../source-files";
import { configuredServers, endingOf, knownServers, typescriptServer, type ServerDefinition } from "./catalogue";
import { installedCommands, isInside } from "./find-server";
import type { PoolServices } from "./server-pool";

/** A line for each server that is installed, and for each that is not although the workspace has files for it. */
export async function checkServers(services: PoolServices): Promise<HealthCheck[]> {
  const checks: HealthCheck[] = [];
  for (const server of [...configuredServers(services.host.settings), ...knownServers]) {
    const name = `Language server for ${server.language}`;
    try {
      checks.push({ name, status: "ok", detail: await workingProgram(server, services) });
    } catch (error) {
      if ((await sourceFiles(services.workspace, Object.keys(server.languageIds))).length)
        checks.push({ name, status: "missing", detail: messageOf(error), fix: `Install it: ${server.install}` });
    }
  }
  return checks;
}

async function workingProgram(server: ServerDefinition, { host, workspace, shell }: PoolServices): Promise<string> {
  if (server === typescriptServer) return "built in";
  const program = installedCommands(server, { workspace, env: host.env })[0]?.[0];
  if (!program) throw new Error("not found on PATH");
  // The workspace's own program runs only once the user has confirmed it, and a batch file only through a shell.
  if (!server.versionArgs || isInside(workspace, program) || /\.(cmd|bat)$/i.test(program)) return program;
  await versionOf(program, server.versionArgs, shell.environment()).catch((cause: unknown) => {
    throw new Error(`${program} does not run: ${messageOf(cause)}`, { cause });
  });
  return program;
}

/** The languages of this workspace whose server is installed and runs, and those whose server does not. */
export async function serverSummary(services: PoolServices): Promise<{ working: string[]; missing: string[] }> {
  const servers = [...configuredServers(services.host.settings), ...knownServers];
  const files = await sourceFiles(
    services.workspace,
    servers.flatMap(({ languageIds }) => Object.keys(languageIds)),
  );
  const endings = new Set(files.map(endingOf));
  const needed = servers.filter(({ languageIds }) => Object.keys(languageIds).some((ending) => endings.has(ending)));
  const works = await Promise.all(needed.map((server) => workingProgram(server, services).then(Boolean, () => false)));
  const named = (isWanted: boolean): string[] => [
    ...new Set(needed.filter((_server, at) => works[at] === isWanted).map(({ language }) => language)),
  ];
  return { working: named(true), missing: named(false).filter((language) => !named(true).includes(language)) };
}
