import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { parseJsonc } from "../../base/jsonc";
import { splitLines } from "../../base/lines";
import { escapeRegExp } from "../../base/regexp";
import { parseCommand } from "../../permissions/commands/parse";
import { toPosix } from "../../workspace/paths";
import { textOf, upFrom } from "./project-files";
import type { Failure, Selection } from "./runner";

export const scriptFiles = /\.[cm]?[jt]sx?$/;

const names = z.record(z.string(), z.string()).catch({});
const manifest = z.object({
  scripts: names,
  dependencies: names,
  devDependencies: names,
  bin: z.union([z.string(), names]),
});

function manifestIn(folder: string): z.infer<typeof manifest> {
  const json = parseJsonc(textOf(folder, "package.json"));
  return manifest.safeParse(json.kind === "parsed" ? json.value : {}).data ?? manifest.parse({});
}

export function testScript(folder: string): string {
  return manifestIn(folder).scripts.test ?? "";
}

/** The test script decides between runners that are both installed. */
export function usesRunner(folder: string, name: string): boolean {
  const { scripts, dependencies, devDependencies } = manifestIn(folder);
  const named = /\b(vitest|jest|mocha)\b|(?<=\s)--test\b/.exec(scripts.test ?? "")?.[0];
  return named ? named === name : name in dependencies || name in devDependencies;
}

/** The runner's launcher as a command names it, and its script for a debugger. */
export function installedRunner(folder: string, name: string): { launcher: string; script: string } {
  const modules = upFrom(folder)
    .map((each) => path.join(each, "node_modules"))
    .find((each) => existsSync(path.join(each, ".bin", name)));
  if (!modules)
    throw new ToolError(
      `${name} is not installed in this project. Install its dependencies, then run the tests again.`,
    );
  const { bin } = manifestIn(path.join(modules, name));
  return {
    launcher: toPosix(path.relative(folder, path.join(modules, ".bin", name))),
    script: path.join(modules, name, typeof bin === "string" ? bin : (bin[name] ?? "")),
  };
}

const takesNoValue =
  /^--(test|test-only|recursive|exit|bail|parallel|coverage|ci|verbose|silent|globals|runInBand|forceExit|passWithNoTests|check-leaks|enable-source-maps|(no|experimental)-[\w-]+)$/;
const notForUs = /^(--(watch(All)?|ui|run|(test-)?reporters?(-destination|-options?)?|outputFile)(=|$)|-[wR]$)/;

/** What the project's test script gives to `program`, such as its configuration and loaders, and the files to run. */
export async function scriptArguments(
  { folder, path: chosen }: Selection,
  program: RegExp,
): Promise<{ options: string[]; files: string[] }> {
  const { parts } = await parseCommand(testScript(folder), folder, folder);
  const words = parts.map((part) => part.words).find((each) => each.some(({ text }) => program.test(text))) ?? [];
  const args = words.slice(words.findIndex(({ text }) => program.test(text)) + 1);
  const found = { options: [] as string[], files: [] as string[] };
  const texts = args.some(({ dynamic }) => dynamic) ? [] : args.map(({ text }) => text);
  for (let text = texts.shift(); text !== undefined; text = texts.shift()) {
    const hasValue =
      /^-[^=]+$/.test(text) &&
      !takesNoValue.test(text) &&
      !/^--?(w|watch(All)?|ui|run)$/.test(text) &&
      /^[^-]/.test(texts[0] ?? "");
    const value = texts.splice(0, hasValue ? 1 : 0);
    if (!text.startsWith("-")) found.files.push(...(/^(run|watch)$/.test(text) ? [] : [text]));
    else if (!notForUs.test(text)) found.options.push(text, ...value);
  }
  return chosen ? { ...found, files: [] } : found;
}

/** The variables that the test script sets for its runner, directly or through `env` or `cross-env`. */
export function scriptVariables(folder: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const steps = testScript(folder).split(/&&|;/);
  const last = steps.findIndex((step) => /\b(vitest|jest|mocha)\b|\s--test\b/.test(step));
  const exported = steps.slice(0, Math.max(last, 0)).filter((step) => /^\s*(export|set)\s/.test(step));
  const assignment = /\s*(?:(?:export|set|env|(?:npx )?cross-env)\s+)?([A-Za-z_]\w*)=("[^"]*"|'[^']*'|[^\s"']*)/gy;
  const variables: Record<string, string> = {};
  for (const [, name = "", value = ""] of [...exported, steps[last] ?? ""].flatMap((step) => [
    ...step.matchAll(assignment),
  ])) {
    const bare = value.replace(/^(["'])(.*)\1$/s, "$2");
    variables[name] =
      value[0] === "'"
        ? bare
        : bare.replace(
            /\$\{?(\w+)\}?/g,
            (_, other: string) => variables[other] ?? (other === "PWD" ? folder : env[other]) ?? "",
          );
  }
  return variables;
}

/** These runners take a pattern, and a model gives a test's name as it stands, brackets and all. */
export function namePattern(name: string): string {
  // Vitest joins a suite's name and a test's with " > " since version 5, and with a space before.
  const literal = escapeRegExp(name).replaceAll(" ", " (?:> )?");
  try {
    return literal === name ? name : new RegExp(`${name}|${literal}`).source;
  } catch {
    return literal;
  }
}

/** A failure from a JavaScript stack: the text above its frames, and the first frame in the project's own code. */
export function failureFromStack(
  testName: string,
  coloured: string,
  folder: string,
  fallback: Pick<Failure, "file" | "line">,
): Failure {
  const lines = splitLines(stripVTControlCharacters(coloured));
  const frames = lines.flatMap((line) => {
    const [, place, number] =
      /^(?:\s+at (?:async )?(?:[^(]* \()?|(?=\/|file:|[A-Z]:\\))(.+?):(\d+)(?::\d+)?\)?(?: \{)?$/.exec(
        line.slice(0, 2000),
      ) ?? [];
    if (!place || /node_modules|^node:|^internal\/|<anonymous>/.test(place)) return [];
    return { file: fileOf(place, folder), line: Number(number) };
  });
  const firstFrame = lines.findIndex((line) => /^\s+at \S/.test(line));
  return {
    testName,
    ...(frames[0] ?? fallback),
    message: lines
      .slice(0, firstFrame < 0 ? undefined : firstFrame)
      .join("\n")
      .trim(),
  };
}

export function messageWithPlace({ message, file, line }: Failure): string {
  return file && line ? `${message}\n${file}:${line}` : message;
}

function fileOf(place: string, folder: string): string {
  try {
    return fileURLToPath(place);
  } catch {
    return path.resolve(folder, place);
  }
}

export function shown(value: unknown): string | undefined {
  return typeof value === "string" ? value : JSON.stringify(value);
}
