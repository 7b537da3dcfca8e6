import { globSync, statSync } from "node:fs";
import path from "node:path";
import { readJunit, type FailedCase } from "../junit";
import { hasAny, textOf } from "../project-files";
import type { Failure, Runner, Selection } from "../runner";

function testFilter({ path: chosen, isFile, name }: Selection): string | undefined {
  const inPackage = /src\/test\/\w+\/(.+)/.exec(chosen ?? "")?.[1];
  const classes = isFile ? path.parse(chosen ?? "").name : inPackage && `${inPackage}/**/*`;
  const isMethod = name !== undefined && /^[a-z_][^#.]*$/.test(name);
  return isMethod ? `${classes ?? "*"}#${name}` : (name ?? classes);
}

function describe({ name, classname, message, trace }: FailedCase, module: string): Failure {
  const [place] = [...trace.matchAll(/^[ \t]+at ([\w.$/]+)\(([\w$]+\.\w+):(\d+)\)/gm)].flatMap(
    ([, method = "", source = "", line]) => {
      const inPackage = path.join(...method.split(".").slice(0, -2), source);
      const roots = ["test/java", "main/java", "test/kotlin", "main/kotlin"].map((root) =>
        path.join(module, "src", root),
      );
      return roots
        .filter((root) => hasAny(root, inPackage))
        .map((root) => ({ file: path.join(root, inPackage), line: Number(line) }));
    },
  );
  const compared = /expected: ?<(.*?)> but was: ?<(.*)>/s.exec(message.slice(0, 2000));
  const testName = `${classname.split(".").at(-1)}#${name}`;
  return {
    testName,
    ...place,
    message: trace.split(/\n[ \t]+at /, 1)[0]?.trimEnd() || message,
    expected: compared?.[1],
    actual: compared?.[2],
  };
}

export const maven: Runner = {
  framework: "maven",
  files: /\.(java|kt|groovy|scala)$/,
  recognises: (folder) => hasAny(folder, "pom.xml"),
  invocation(selection) {
    const wrapper = process.platform === "win32" ? "mvnw.cmd" : "mvnw";
    const filter = testFilter(selection);
    const only = filter ? [`-Dtest=${filter}`, "-Dsurefire.failIfNoSpecifiedTests=false"] : [];
    return {
      argv: [
        hasAny(selection.folder, wrapper) ? `./${wrapper}` : "mvn",
        "test",
        "-B",
        "-ntp",
        ...only,
        ...selection.args,
      ],
    };
  },
  read({ folder, output, startedAt }) {
    // Reports of earlier runs stay in place.
    const reports = globSync("{,*/,*/*/,*/*/*/}target/surefire-reports/TEST-*.xml", { cwd: folder })
      .map((file) => path.join(folder, file))
      .filter((file) => statSync(file).mtimeMs >= startedAt)
      .map((file) => readJunit([textOf(file)], (failed) => describe(failed, path.resolve(file, "../../.."))));
    const compileErrors = new Map(
      [...output.matchAll(/^\[ERROR\] (.{1,500}?\.java):\[(\d+),\d+\] (.*)$/gm)].map((match) => [match[0], match]),
    );
    return {
      passed: reports.reduce((sum, { passed }) => sum + passed, 0),
      skipped: reports.reduce((sum, { skipped }) => sum + skipped, 0),
      failures: [
        ...reports.flatMap(({ failures }) => failures),
        ...[...compileErrors.values()].map(([, file = "", line, message = ""]) => ({
          testName: "Compile error",
          file: file.replace(/^\/(?=[A-Z]:)/, ""),
          line: Number(line),
          message,
        })),
      ],
    };
  },
};
