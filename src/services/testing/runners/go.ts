import { globSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { splitLines } from "../../../base/lines";
import { hasAny, textOf } from "../project-files";
import type { Failure, Report, Runner } from "../runner";

const event = z.object({
  Action: z.string(),
  Package: z.string().default(""),
  Test: z.string().optional(),
  Output: z.string().default(""),
});
type GoEvent = z.infer<typeof event>;

/** Before Go 1.24, the compiler's errors come as plain lines between the events. */
function eventOf(line: string): GoEvent {
  try {
    return event.parse(JSON.parse(line));
  } catch {
    return { Action: "build-output", Package: "", Output: `${line}\n` };
  }
}

function failureOf(testName: string, output: string, packageFolder: string): Failure {
  const lines = splitLines(output).filter((line) => line.trim() && !/^\s*(=== |--- |FAIL\b)/.test(line));
  const [, file, line] =
    lines
      .map((text) => /^\s*(\S+\.go):(\d+)/.exec(text))
      .find(
        (match) => match && !path.relative(packageFolder, path.resolve(packageFolder, match[1] ?? "")).startsWith(".."),
      ) ?? [];
  const stack = lines.findIndex((text) => /^goroutine \d+/.test(text));
  const message = lines.slice(0, stack < 0 ? undefined : stack).map((text) => text.trim());
  return {
    testName,
    ...(file && { file: path.resolve(packageFolder, file), line: Number(line) }),
    message: message.join("\n").replace(/^\S+\.go:\d+: /, ""),
  };
}

export const go: Runner = {
  framework: "go",
  files: /\.go$/,
  recognises: (folder) => hasAny(folder, "go.mod"),
  invocation({ folder, path: chosen, isFile, name, args }) {
    // Go runs packages, so a file is chosen by the names of its tests.
    const inFile = chosen && isFile ? textOf(folder, chosen).match(/(?<=^func )(Test|Example|Fuzz)\w*/gm) : null;
    const pattern = name ?? (inFile && `^(${inFile.join("|")})$`);
    const packages = chosen && isFile ? `./${path.posix.dirname(chosen)}` : `./${chosen ? `${chosen}/` : ""}...`;
    // A debugger builds one package, so a test that is named alone is looked for.
    const declares = (file: string): boolean => textOf(folder, file).includes(`func ${name?.split("/")[0]}(`);
    const file = isFile ? chosen : name && globSync(`${chosen ?? "."}/**/*_test.go`, { cwd: folder }).find(declares);
    const program = path.join(folder, file ? path.dirname(file) : (chosen ?? ""));
    const exact = name && /^[\w/#-]+$/.test(name) && file && declares(file) ? name.replace(/[^/]+/g, "^$&$") : pattern;
    return {
      argv: ["go", "test", "-json", packages, ...(pattern ? [`-run=${pattern}`] : []), ...args],
      debug: { runtime: "go", mode: "test", program, cwd: program, args: exact ? [`-test.run=${exact}`] : [] },
    };
  },
  read({ folder, output }) {
    const module = /^module\s+"?([^\s"]+)/m.exec(textOf(folder, "go.mod"))?.[1] ?? "";
    const events = output.split("\n").filter(Boolean).map(eventOf);
    const report: Report = { passed: 0, skipped: 0, failures: [], output: events.map(({ Output }) => Output).join("") };
    const printed = new Map<string, string>();
    // Subtests end before their parents, which are counted only when they have none.
    const parents = new Set<string>();
    const explained = new Set<string>();
    for (const { Action, Package, Test, Output } of events) {
      const key = Test ? `${Package} /${Test}` : `${Package} `;
      const parent = key.slice(0, key.lastIndexOf("/"));
      printed.set(key, (printed.get(key) ?? "") + Output);
      if (Action === "build-output") {
        const [, file, line, message = ""] = /^(\S+\.go):(\d+):\d+: (.*)/.exec(Output) ?? [];
        if (file)
          report.failures.push({
            testName: "Compile error",
            file: path.resolve(folder, file),
            line: Number(line),
            message,
          });
      } else if (Action === "fail") {
        const text = printed.get(key) ?? "";
        if (!explained.has(key) && !(report.failures.length && /\[(build|setup) failed\]/.test(text))) {
          report.failures.push(failureOf(Test ?? Package, text, path.join(folder, Package.slice(module.length))));
        }
        if (Test) explained.add(parent).add(`${Package} `);
      } else if (Test && (Action === "pass" || Action === "skip")) {
        if (!parents.has(key)) report[Action === "pass" ? "passed" : "skipped"]++;
        parents.add(parent);
      }
    }
    return report;
  },
};
