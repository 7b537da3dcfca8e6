import { execFileSync } from "node:child_process";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { chromium, type Page } from "playwright-core";
import {
  addCheckout,
  ensureCodeServer,
  profileArguments,
  quietSettings,
  startCodeServer,
  writeJson,
} from "../../../scripts/bootstrap/code-server.mjs";
import { ensureHeadlessBrowser } from "../../../scripts/bootstrap/test-tools.mjs";
import { testEnvironment } from "../../support/core";
import { makeFolder, removeFolder } from "../../support/folders";

export interface LaunchOptions {
  /** The user's settings, by their full names. */
  settings?: Record<string, unknown>;
  /** CodeBuddy's own, without the prefix, as a model server's `settings()` gives them. */
  codebuddy?: Record<string, unknown>;
  env?: Record<string, string>;
  /** A package to install in place of the checkout, or `false` for no extension. */
  vsix?: string | false;
  /** The folders of further extensions. */
  extensions?: string[];
  /** Turns Workspace Trust on, so that the folder opens untrusted. */
  untrusted?: boolean;
  viewport?: { width: number; height: number };
  deviceScaleFactor?: number;
}

export interface Launched {
  page: Page;
  url: string;
  /** This editor's CODEBUDDY_HOME. */
  home: string;
  /** The extension's log channel, and the extension host's own log. */
  log(): string;
  /** Kills the editor and its extension host with no chance to save, then starts it again at the same address. */
  crash(): Promise<void>;
  close(): Promise<void>;
}

const testSettings = {
  ...quietSettings,
  "workbench.colorTheme": "Dark Modern",
  "workbench.reduceMotion": "on",
  "workbench.editor.useModal": "off",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.openRepositoryInParentFolders": "never",
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "remote.autoForwardPorts": false,
  "remote.autoForwardPortsSource": "output",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off",
};

const browserArguments = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

export function launchBrowser() {
  return chromium.launch({ executablePath: ensureHeadlessBrowser(), args: browserArguments });
}

export function editorEnvironment(home: string, extra: LaunchOptions["env"]) {
  const all = testEnvironment(home, { EXTENSIONS_GALLERY: "{}", CODEBUDDY_EMBEDDINGS: "off", ...extra });
  return Object.fromEntries(Object.entries(all).filter(([name]) => !/^(VITEST|NODE_ENV$)/.test(name)));
}

function prepareProfile(profile: string, { settings: given, codebuddy = {}, vsix, extensions = [] }: LaunchOptions) {
  const settings = {
    ...given,
    ...Object.fromEntries(Object.entries(codebuddy).map(([key, value]) => [`codebuddy.${key}`, value])),
  };
  writeFileSync(path.join(profile, "config.yaml"), "auth: none\n");
  // A served editor reads settings of machine scope only from the second file.
  const own = Object.entries(settings).filter(([name]) => /^(codebuddy|http)\./.test(name));
  writeJson(path.join(profile, "data", "User", "settings.json"), { ...testSettings, ...settings });
  writeJson(path.join(profile, "data", "Machine", "settings.json"), Object.fromEntries(own));
  for (const folder of extensions) addCheckout(profile, folder);
  if (vsix === undefined) addCheckout(profile);
  if (!vsix) return;
  const [program, ...first] = ensureCodeServer();
  execFileSync(program, [...first, ...profileArguments(profile), "--install-extension", vsix], {
    env: { ...process.env, EXTENSIONS_GALLERY: "{}" },
  });
}

/** Starts code-server and Chromium, with a page that has not been opened yet. */
export async function launch(options: LaunchOptions): Promise<Launched> {
  const profile = makeFolder();
  const home = path.join(profile, "home");
  const endings: (() => unknown)[] = [() => removeFolder(profile)];
  const close = async () => {
    for (const end of endings.splice(0).reverse()) await Promise.resolve().then(end).catch(console.warn);
  };
  try {
    mkdirSync(home);
    prepareProfile(profile, options);
    const env = editorEnvironment(home, options.env);
    // The time-out ends an editor whose test was killed before it could clean up.
    const args = ["--idle-timeout-seconds", "300", ...(options.untrusted ? [] : ["--disable-workspace-trust"])];
    let server = await startCodeServer({ profile, args, env });
    endings.push(async () => {
      // A signal that can be caught lets the extension end the commands and servers that it started.
      await server.stop();
      await new Promise((resolve) => setTimeout(resolve, 300));
      await server.stop("SIGKILL");
    });
    const browser = await launchBrowser();
    endings.push(() => browser.close());
    const page = await browser.newPage({
      viewport: options.viewport ?? { width: 1280, height: 800 },
      deviceScaleFactor: options.deviceScaleFactor,
      reducedMotion: "reduce",
      // The server would compress the editor's scripts anew for each page.
      extraHTTPHeaders: { "accept-encoding": "identity" },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(Number(process.env.CODEBUDDY_TEST_TIMEOUT ?? 120_000));
    const log = () =>
      globSync("data/logs/**/{CodeBuddy,remoteexthost}.log", { cwd: profile })
        .sort()
        .map((file) => readFileSync(path.join(profile, file), "utf8"))
        .join("\n");
    const crash = async () => {
      await server.stop("SIGKILL");
      server = await startCodeServer({ profile, args, env, port: Number(new URL(server.url).port) });
    };
    return { page, url: server.url, home, log, crash, close };
  } catch (error) {
    await close();
    throw error;
  }
}
