import path from "node:path";
import { ToolError } from "../../base/errors";
import type { Host } from "../../host/host";
import { findProgram } from "../../workspace/programs";
import { browserPath } from "./settings";

/** Where each system installs Chrome, Edge and Chromium: absolute paths, or names to look for on PATH. */
export function browserCandidates(platform: NodeJS.Platform, env: NodeJS.ProcessEnv, userHome: string): string[] {
  if (platform === "win32") {
    const roots = [
      env.LOCALAPPDATA,
      env.ProgramFiles ?? env.PROGRAMFILES,
      env["ProgramFiles(x86)"] ?? env["PROGRAMFILES(X86)"],
    ];
    return [
      "Google/Chrome/Application/chrome.exe",
      "Microsoft/Edge/Application/msedge.exe",
      "Chromium/Application/chrome.exe",
    ].flatMap((program) => roots.flatMap((root) => (root ? [path.win32.join(root, program)] : [])));
  }
  if (platform === "darwin") {
    return ["Google Chrome", "Microsoft Edge", "Chromium"].flatMap((name) =>
      ["/", userHome].map((root) => path.posix.join(root, "Applications", `${name}.app/Contents/MacOS/${name}`)),
    );
  }
  const names = [
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
    "chromium",
    "chromium-browser",
  ];
  return [...names, "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium"];
}

export function findBrowser({ settings, env, userHome }: Host): string {
  const chosen = settings.get(browserPath);
  for (const candidate of chosen ? [chosen] : browserCandidates(process.platform, env, userHome)) {
    const found = findProgram(candidate, env);
    if (found) return found;
  }
  const setting = `codebuddy.${browserPath.key}`;
  throw new ToolError(
    chosen
      ? `The setting ${setting} names ${chosen}, which is not a program. Correct it, or clear it.`
      : `No browser was found. Install Chrome, Edge or Chromium, or give its path in the setting ${setting}.`,
  );
}
