// `npm start [-- FOLDER] [--browser]`: installs what is missing, builds, and opens an editor with CodeBuddy running.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { addCheckout, quietSettings, startCodeServer, writeJson } from "./bootstrap/code-server.mjs";
import { editorPort } from "./bootstrap/editor-port.mjs";
import { isProgram, onPath, root, run, SetupError, toolsFolder } from "./bootstrap/programs.mjs";
import { build, ensureDependencies, withRecentNode } from "./bootstrap/project.mjs";

function chosenFolder(words) {
  const given = words.find((word) => !word.startsWith("--"));
  const folder = given ? path.resolve(process.env.INIT_CWD ?? ".", given) : root;
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new SetupError(`${folder} is not a folder. Use: npm start -- FOLDER`);
}

function desktopEditor() {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  const onMac = "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code";
  const found = onPath("code", "code-insiders", "codium") ?? [onMac].find(isProgram);
  // In a remote window's terminal, `code` is a stub that cannot load an extension.
  return found?.includes("remote-cli") ? undefined : found;
}

async function serve(folder) {
  const profile = path.join(toolsFolder, "editor");
  const config = path.join(profile, "config.yaml");
  const settings = path.join(profile, "data", "User", "settings.json");
  mkdirSync(profile, { recursive: true });
  if (!existsSync(config)) {
    writeFileSync(config, `auth: password\npassword: "${randomBytes(16).toString("hex")}"\n`, { mode: 0o600 });
  }
  if (!existsSync(settings)) writeJson(settings, quietSettings);
  addCheckout(profile);

  // Either would replace the password in the file that we point the user to.
  const { PASSWORD, HASHED_PASSWORD, ...env } = process.env;
  const { port, own } = await editorPort(profile);
  if (port !== own)
    console.log(
      `\nPort ${own} is taken, perhaps by an earlier npm start. Keys that you stored there are not at this address.`,
    );
  const server = await startCodeServer({ profile, port, env });
  console.log(`\nCodeBuddy is running at ${server.url}/?folder=${encodeURIComponent(folder).replaceAll("%2F", "/")}`);
  console.log(`The password is in ${config}\nPress Ctrl+C to stop.`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => server.stop().then(() => process.exit()));
  if (await server.exited) throw new SetupError(`code-server stopped:\n${server.output()}`);
}

await withRecentNode(async () => {
  const words = process.argv.slice(2);
  const folder = chosenFolder(words);
  ensureDependencies();
  build();
  const desktop = words.includes("--browser") ? undefined : desktopEditor();
  if (!desktop) return serve(folder);
  if (!run(desktop, ["--new-window", `--extensionDevelopmentPath=${root}`, folder])) {
    throw new SetupError(`${desktop} did not start. To use a browser instead: npm start -- --browser`);
  }
  console.log("CodeBuddy is running in a new VS Code window.");
});
