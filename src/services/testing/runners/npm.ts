import { ArgumentError } from "../../../base/errors";
import { scriptFiles, testScript } from "../node-project";
import type { Runner } from "../runner";

const nameFlags: [RegExp, string[]][] = [
  [/\b(vitest|jest)\b/, ["-t"]],
  [/\bmocha\b/, ["--grep"]],
  [/\bpytest\b/, ["-k"]],
  [/\bgo test\b/, ["-run"]],
  [/\bcargo\b/, []],
];

/** How to choose a test by name, for a command that is the user's own. */
export function nameArguments(command: string, name: string | undefined): string[] {
  if (!name) return [];
  const flags = nameFlags.find(([runner]) => runner.test(command))?.[1];
  if (!flags)
    throw new ArgumentError(`testName cannot be used with "${command}". Pass that command's own option in args.`);
  return [...flags, name];
}

export const npm: Runner = {
  framework: "npm",
  files: scriptFiles,
  recognises: (folder) => !/^$|no test specified/.test(testScript(folder)),
  invocation({ folder, path, name, args }) {
    const rest = [...(path ? [path] : []), ...nameArguments(testScript(folder), name), ...args];
    return { argv: ["npm", "test", ...(rest.length ? ["--", ...rest] : [])] };
  },
  read: () => undefined,
};
