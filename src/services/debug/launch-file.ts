import path from "node:path";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { readTextIfExists } from "../../base/files";
import { describeIssues, parseJsonc } from "../../base/jsonc";
import type { DebugConfiguration } from "../../host/debug";
import type { Host } from "../../host/host";
import type { Workspace } from "../../workspace/workspace";

const launchFile = z
  .object({ configurations: z.array(z.looseObject({ name: z.string().optional() })).default([]) })
  .default({ configurations: [] });
const entry = z.looseObject({ name: z.string(), type: z.string(), request: z.enum(["launch", "attach"]) });
const systemKey = { win32: "windows", darwin: "osx" }[process.platform as string] ?? "linux";

async function entriesIn(folder: string, workspace: Workspace): Promise<z.infer<typeof launchFile>["configurations"]> {
  const file = path.join(folder, ".vscode", "launch.json");
  const json = parseJsonc((await readTextIfExists(file)) ?? "");
  if (json.kind === "invalid")
    throw new ToolError(
      `${workspace.display(file)}:${json.line} is not valid JSON (${json.problem}). Correct it first.`,
    );
  const parsed = launchFile.safeParse(json.value);
  if (!parsed.success)
    throw new ToolError(`${workspace.display(file)} is not a launch file: ${describeIssues(parsed.error)}`);
  return parsed.data.configurations;
}

/** Fills in the variables that we know, so that the gate judges what will run. The editor fills in the others. */
function expand(value: unknown, variables: (name: string) => string | undefined): unknown {
  if (typeof value === "string")
    return value.replace(/\$\{([^}]+)\}/g, (whole, name: string) => variables(name) ?? whole);
  if (Array.isArray(value)) return value.map((item) => expand(item, variables));
  if (typeof value !== "object" || !value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expand(item, variables)]));
}

export async function readLaunchEntry(
  name: string,
  host: Host,
  workspace: Workspace,
): Promise<{ folder: string; configuration: DebugConfiguration }> {
  const names = [];
  for (const { path: folder } of workspace.roots) {
    const entries = await entriesIn(folder, workspace);
    names.push(...entries.map((candidate) => `"${candidate.name}"`));
    const found = entries.find((candidate) => candidate.name === name);
    if (!found) continue;
    const known: Record<string, string | undefined> = {
      workspaceFolder: folder,
      workspaceRoot: folder,
      workspaceFolderBasename: path.basename(folder),
      userHome: host.userHome,
      pathSeparator: path.sep,
      "/": path.sep,
      file: host.editor?.language?.activeEditor()?.file,
    };
    const {
      windows: _windows,
      osx: _osx,
      linux: _linux,
      ...merged
    } = { ...found, ...(found[systemKey] as object) } as Record<string, unknown>;
    const parsed = entry.safeParse(expand(merged, (variable) => known[variable]));
    if (!parsed.success)
      throw new ToolError(`The launch.json entry "${name}" is not complete: ${describeIssues(parsed.error)}`);
    return { folder, configuration: parsed.data };
  }
  const hint = names.length ? `The entries are ${names.join(", ")}.` : "There are none: pass program or test instead.";
  throw new ToolError(`.vscode/launch.json has no entry "${name}". ${hint}`);
}
