import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { benchFolder } from "./benchmark";

export const peerName = "@colbymchenry/codegraph";
export const peerVersion = "1.6.1";

export interface Peer {
  /** The installed package. */
  packageFolder: string;
  /** Its command line: `node script init -y` indexes the current folder into `.codegraph/codegraph.db`. */
  script: string;
  /** The Node that it ships, to which that script hands the work. */
  node: string;
  /** Keeps it from calling home, downloading or leaving a daemon behind. */
  env: NodeJS.ProcessEnv;
}

/** Installs pinned npm packages into a bench folder, unless they are there, and gives that folder. */
export function installPackages(name: string, dependencies: Record<string, string>): string {
  const folder = benchFolder(name);
  const manifest = JSON.stringify({ private: true, dependencies });
  const done = path.join(folder, "installed.json");
  if (existsSync(done) && readFileSync(done, "utf8") === manifest) return folder;
  writeFileSync(path.join(folder, "package.json"), manifest);
  const result = spawnSync("npm install --ignore-scripts --no-audit --no-fund", { cwd: folder, shell: true });
  if (result.status !== 0) throw new Error(`Could not install ${manifest}: ${result.error ?? result.stderr}`);
  writeFileSync(done, manifest);
  return folder;
}

export async function installPeer(): Promise<Peer> {
  const packageFolder = path.join(installPackages("codegraph", { [peerName]: peerVersion }), "node_modules", peerName);
  const { bin } = JSON.parse(readFileSync(path.join(packageFolder, "package.json"), "utf8"));
  return {
    packageFolder,
    script: path.join(packageFolder, bin.codegraph),
    node: path.join(
      `${packageFolder}-${process.platform}-${process.arch}`,
      process.platform === "win32" ? "node.exe" : "node",
    ),
    env: {
      ...process.env,
      DO_NOT_TRACK: "1",
      CODEGRAPH_TELEMETRY: "0",
      CODEGRAPH_NO_UPDATE_CHECK: "1",
      CODEGRAPH_NO_DOWNLOAD: "1",
      CODEGRAPH_NO_DAEMON: "1",
    },
  };
}
