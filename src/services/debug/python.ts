import path from "node:path";
import { ToolError } from "../../base/errors";
import type { Host } from "../../host/host";
import { foldersAbove, relativeInside } from "../../workspace/paths";
import { environmentPython, findProgram } from "../../workspace/programs";
import { debugPython } from "./settings";

/**
 * The Python that the project in `folder` runs with, or a part of it that has `program` and an environment of its own.
 * It is only looked for here, and runs once the gate has allowed it.
 */
export function findPython({ settings, env }: Host, folder: string, program?: string): string {
  const parts = program ? foldersAbove(path.resolve(folder, program)) : [];
  const folders = [...parts.filter((part) => relativeInside(folder, part)), folder];
  const chosen = settings.get(debugPython);
  // On Windows, `python3` is usually a stub that opens the store.
  const usual = process.platform === "win32" ? ["python", "py"] : ["python3", "python"];
  const found = chosen
    ? findProgram(/[\\/]/.test(chosen) ? path.resolve(folder, chosen) : chosen, env)
    : (environmentPython(folders, env) ?? usual.map((name) => findProgram(name, env)).find(Boolean));
  if (found) return found;
  throw new ToolError(
    `${chosen || "Python"} was not found. Install it, or give its path in the setting codebuddy.${debugPython.key}.`,
  );
}
