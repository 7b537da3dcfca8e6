// Makes a dist/ folder that runs away from the checkout.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { run } from "../bootstrap/programs.mjs";
import { packagesOf, thirdPartyNotices } from "./notices";
import { runtimeParts, wholePackage, type Part } from "./runtime-files";
import { nativePackages, type Target } from "./targets";

export interface Assembly {
  webviews: boolean;
  /** The platforms whose binaries it holds. */
  targets: readonly Target[];
  /** It holds the binaries that npm would fetch as `optionalDependencies`, too. */
  standalone?: boolean;
}

export function assemble(dist: string, { webviews, targets, standalone }: Assembly): void {
  const bundled = bundle(dist, webviews);
  const natives = standalone ? targets.flatMap(nativePackages) : [];
  const parts = [...runtimeParts(targets), ...natives.map((name) => wholePackage(name, targets))];
  for (const part of parts) copyPart(part, path.join(dist, "node_modules", part.place));
  const notices = thirdPartyNotices([...bundled, ...parts.map(({ folder }) => folder)]);
  writeFileSync(path.join(dist, "THIRD-PARTY-NOTICES.txt"), notices);
}

/** Gives the folders of the packages that went into the bundle. */
function bundle(dist: string, webviews: boolean): string[] {
  const list = path.join(dist, "inputs.json");
  const flags = [`--outdir=${dist}`, `--inputs=${list}`, ...(webviews ? [] : ["--no-webview"])];
  if (!run(process.execPath, ["scripts/build.mjs", ...flags]))
    throw new Error("The build failed. Its errors are above.");
  const inputs = JSON.parse(readFileSync(list, "utf8")) as string[];
  rmSync(list);
  return packagesOf(inputs);
}

function copyPart({ folder, files }: Part, to: string): void {
  for (const file of files) {
    mkdirSync(path.dirname(path.join(to, file)), { recursive: true });
    copyFileSync(path.join(folder, file), path.join(to, file));
  }
}
