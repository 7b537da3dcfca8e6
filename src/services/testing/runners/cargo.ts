import path from "node:path";
import { hasAny, upFrom } from "../project-files";
import type { Failure, Runner } from "../runner";

/** Cargo gives paths from the workspace's folder, which may lie above the crate's. */
function placeOf(folder: string, file: string | undefined, line: string | undefined): Pick<Failure, "file" | "line"> {
  if (!file) return {};
  return { file: path.resolve(upFrom(folder).find((each) => hasAny(each, file)) ?? folder, file), line: Number(line) };
}

function failureOf(testName: string, text: string, folder: string): Failure {
  const panic = /panicked at (.{1,500}?):(\d+):\d+:\n([^]*)/.exec(text);
  const message = (panic?.[3] ?? text).split(/^(?:note: run with|stack backtrace:)/m, 1)[0] ?? "";
  const [, actual, expected] = /^ +left: (.*)\n +right: (.*)$/m.exec(message) ?? [];
  const [, file, line] = /^(\S+) - .*\(line (\d+)\)/.exec(testName) ?? panic ?? [];
  return { testName, ...placeOf(folder, file, line), message: message.trim(), expected, actual };
}

export const cargo: Runner = {
  framework: "cargo",
  files: /\.rs$/,
  recognises: (folder) => hasAny(folder, "Cargo.toml"),
  invocation({ path: chosen = "", name, args }) {
    const target = /^tests\/([^/.]+)/.exec(chosen)?.[1];
    const module = /^src\/(?!(?:lib|main)\.rs$|bin\/)(.+?)(?:\/mod\.rs|\.rs)?$/
      .exec(chosen)?.[1]
      ?.replaceAll("/", "::");
    const filter = name?.replace(/^-+/, "") ?? (module && `${module}::`);
    return {
      argv: [
        "cargo",
        "test",
        "--no-fail-fast",
        ...(target ? ["--test", target] : []),
        ...(filter ? [filter] : []),
        ...args,
      ],
    };
  },
  // Stable Rust has no report but this text.
  read({ folder, output }) {
    const totals = [...output.matchAll(/^test result: \w+\. (\d+) passed; \d+ failed; (\d+) ignored/gm)];
    const failures = output.split(/^test result: .*$/m).flatMap((run) => {
      const [, details = "", list = ""] = /^failures:\n([^]*)^failures:\n([^]*)/m.exec(run) ?? [];
      const pieces = details.split(/^---- (.+) stdout ----$/m);
      const printed = (name: string): string => (pieces.includes(name) ? (pieces[pieces.indexOf(name) + 1] ?? "") : "");
      return (list.match(/(?<=^ {4}).+$/gm) ?? []).map((name) => failureOf(name, printed(name), folder));
    });
    const errors = totals.length
      ? []
      : [...output.matchAll(/^(error(?:\[\w+\])?: .*)\n +--> (.+?):(\d+):\d+((?:\n.+)*)/gm)];
    const compileErrors = new Map(
      errors.map(([whole, summary, file, line, detail]) => [
        whole,
        { testName: "Compile error", ...placeOf(folder, file, line), message: `${summary}${detail}` },
      ]),
    );
    return {
      passed: totals.reduce((sum, [, passed]) => sum + Number(passed), 0),
      skipped: totals.reduce((sum, [, , ignored]) => sum + Number(ignored), 0),
      failures: [...failures, ...compileErrors.values()],
    };
  },
};
