// Runs the Mocha tests of test/host inside code-server's extension host, on dist/ as it is:
// `npx tsx test/host/support/run.ts [PART_OF_A_FILE_NAME …] [--grep TITLE] [--report FILE]`.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { format, parseArgs, stripVTControlCharacters } from "node:util";
import { root, toolsFolder } from "../../../scripts/bootstrap/programs.mjs";
import "../../../scripts/text-files.mjs";
import { initRepository, makeFolder, removeFolder } from "../../support/folders";
import { bundleHostTests, mochaOptions } from "./bundle.mjs";

// It reaches the source, and so prompts, which load only once the hook above is in place.
const { launch } = await import("../../e2e/support/launch");

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { grep: { type: "string" }, report: { type: "string" } },
});
const editorChatter =
  /^(Resolv\w+ connection|Creating a socket|Ignoring fetching|Updating additional|\[(reconn|Service W))/;
const giveUpAfterMs = 10 * 60_000;

const files = await bundleHostTests(positionals);
const folder = initRepository(makeFolder({ "README.md": "A folder for tests.\n" }));
const editor = await launch({
  vsix: false,
  extensions: [path.join(root, "test/fixtures/model-extension")],
  env: {
    VSCODE_TEST_OPTIONS: JSON.stringify({ mochaOpts: { ...mochaOptions, grep: values.grep }, files, preload: [] }),
    // Without this, the editor takes PATH from a login shell.
    VSCODE_CLI: "1",
    PATH: path.join(toolsFolder, "python", "bin") + path.delimiter + process.env.PATH,
  },
});
try {
  let output = "";
  const exit = Promise.withResolvers<number>();
  await editor.page.exposeFunction("codeAutomationExit", exit.resolve);
  await editor.page.exposeFunction("codeAutomationLog", (_level: string, args: unknown[]) => {
    if (!editorChatter.test(String(args[0]))) console.log(...args);
    output += `${stripVTControlCharacters(format(...args))}\n`;
  });
  editor.page.on("crash", () => exit.reject(new Error("The editor's page crashed.")));
  setTimeout(() => exit.reject(new Error("The host tests did not end.")), giveUpAfterMs).unref();

  const remote = (file: string) => `vscode-remote://${new URL(editor.url).host}${file}`;
  const payload = JSON.stringify([
    ["extensionDevelopmentPath", remote(root)],
    ["extensionTestsPath", remote(path.join(root, "node_modules/@vscode/test-cli/out/runner.cjs"))],
  ]);
  await editor.page.goto(`${editor.url}/?${new URLSearchParams({ folder, payload })}`);
  process.exitCode = await exit.promise;

  const count = (word: string) => Number(new RegExp(`^ +(\\d+) ${word}`, "m").exec(output)?.[1] ?? 0);
  const report = { numPassedTests: count("passing"), numFailedTests: count("failing") };
  if (values.report) writeFileSync(values.report, JSON.stringify(report));
  if (report.numPassedTests === 0) process.exitCode = 1;
  if (process.exitCode)
    console.log(
      editor
        .log()
        .split("\n")
        .filter((line) => !line.includes("[info]"))
        .slice(-40)
        .join("\n"),
    );
} finally {
  await editor.close();
  removeFolder(folder);
}
