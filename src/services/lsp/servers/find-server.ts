import { existsSync } from "node:fs";
import path from "node:path";
import { dependencyFile } from "../../../base/assets";
import { ToolError } from "../../../base/errors";
import { realPath } from "../../../workspace/paths";
import { findPrograms } from "../../../workspace/programs";
import type { Workspace } from "../../../workspace/workspace";
import { typescriptServer, type ServerDefinition } from "./catalogue";

export interface FoundServer {
  argv: string[];
  env?: NodeJS.ProcessEnv;
  initializationOptions?: Record<string, unknown>;
}

export interface ServerSearch {
  workspace: Workspace;
  env: NodeJS.ProcessEnv;
  /** Whether the user lets this program from the workspace run. */
  confirm(subject: string, content: string): Promise<boolean>;
}

const projectBinFolders = ["node_modules/.bin", ".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts"];
const tsserver = "node_modules/typescript/lib/tsserver.js";

export function isInside(workspace: Workspace, file: string): boolean {
  return Boolean(workspace.locate(file) ?? workspace.locate(realPath(file)));
}

/** The `tsserver.js` that Node would find from a folder. */
function tsserverAbove(folder: string): string | undefined {
  if (existsSync(path.join(folder, tsserver))) return path.join(folder, tsserver);
  return folder === path.dirname(folder) ? undefined : tsserverAbove(path.dirname(folder));
}

/** The project's own TypeScript is code that the workspace supplies. Without it, and for TypeScript 7, which has no tsserver, ours is used. */
async function typescriptOptions({ workspace, confirm }: ServerSearch): Promise<Record<string, unknown>> {
  const own = tsserverAbove(workspace.root);
  const allowed = own && (!isInside(workspace, own) || (await confirm("its own TypeScript", workspace.display(own))));
  return {
    disableAutomaticTypingAcquisition: true,
    // The syntax server answers while the project loads, from one file alone.
    tsserver: { path: allowed ? own : dependencyFile("typescript/lib/tsserver.js"), useSyntaxServer: "never" },
  };
}

/** Every installed program for a server: the project's own first, then those on PATH. */
export function installedCommands(
  { commands }: ServerDefinition,
  { workspace, env }: Omit<ServerSearch, "confirm">,
): string[][] {
  const folders = workspace.roots.flatMap((root) => projectBinFolders.map((folder) => path.join(root.path, folder)));
  return commands.flatMap(([name = "", ...args]) => {
    const command = /[\\/]/.test(name) ? path.resolve(workspace.root, name) : name;
    return findPrograms(command, env, folders).map((program) => [program, ...args]);
  });
}

/** The server is installed, and may not run until the user confirms the workspace. */
export class UnconfirmedError extends ToolError {}

/** Undefined when none is installed. The server for TypeScript and JavaScript comes with CodeBuddy. */
export async function findServer(definition: ServerDefinition, search: ServerSearch): Promise<FoundServer | undefined> {
  const { workspace, confirm } = search;
  if (definition === typescriptServer) {
    const argv = [process.execPath, dependencyFile("typescript-language-server/lib/cli.mjs"), "--stdio"];
    // In the editor, `process.execPath` is Electron.
    return { argv, env: { ELECTRON_RUN_AS_NODE: "1" }, initializationOptions: await typescriptOptions(search) };
  }
  const installed = installedCommands(definition, search);
  for (const argv of installed) {
    const [program = "", ...args] = argv;
    const shown = [workspace.locate(program)?.display ?? program, ...args].join(" ");
    if (isInside(workspace, program) && !(await confirm(`a language server for ${definition.language}`, shown)))
      continue;
    if (
      definition.runsProjectCode &&
      !(await confirm(`build scripts that the ${definition.language} language server runs`, shown))
    )
      break;
    return { argv, initializationOptions: definition.initializationOptions };
  }
  if (!installed.length) return undefined;
  throw new UnconfirmedError(
    `The language server for ${definition.language} would run code from this workspace, which has not been confirmed. On the command line, --trust-workspace confirms it.`,
  );
}
