/** LanceDB's name for each platform that VS Code names. It has no build for Intel Macs. */
const lanceBuilds = {
  "linux-x64": "linux-x64-gnu",
  "linux-arm64": "linux-arm64-gnu",
  "darwin-x64": undefined,
  "darwin-arm64": "darwin-arm64",
  "win32-x64": "win32-x64-msvc",
  "win32-arm64": "win32-arm64-msvc",
};

export type Target = keyof typeof lanceBuilds;
export const targets = Object.keys(lanceBuilds) as Target[];
export const hostTarget = `${process.platform}-${process.arch}`;

export function isTarget(name: string): name is Target {
  return Object.hasOwn(lanceBuilds, name);
}

/** The packages that hold nothing but one platform's binary. */
export function nativePackages(target: Target): string[] {
  const lance = lanceBuilds[target];
  const koffi = target.startsWith("linux") ? [`@koromix/koffi-${target}`] : [];
  return [`@vscode/ripgrep-${target}`, ...(lance ? [`@lancedb/lancedb-${lance}`] : []), ...koffi];
}

/** Whether a package for `wanted` needs this file. Some dependencies hold every platform's binaries in one package. */
export function isForTargets(name: string, file: string, wanted: readonly Target[]): boolean {
  const anyOf = (platform: string, arch: string): boolean => wanted.includes(`${platform}-${arch}` as Target);
  const parts = file.split("/");
  // The rest is its C++ source and its manual.
  if (name === "koffi") return /^(LICENSE\.txt|package\.json|(src\/koffi\/(src\/)?)?\w+\.c?js)$/.test(file);
  if (name === "onnxruntime-node" && parts[0] === "bin") {
    const [, , platform = "", arch = "", binary = ""] = parts;
    // macOS has the library twice, and the binding asks for the copy with the short version.
    return anyOf(platform, arch) && !/\.\d+\.\d+\.\d+\.dylib$/.test(binary);
  }
  if (name === "@anthropic-ai/sandbox-runtime" && parts[0] === "vendor") {
    const [, helper, arch = ""] = parts;
    if (helper === "seccomp") return anyOf("linux", arch);
    if (helper === "srt-win") return anyOf("win32", arch);
  }
  return true;
}
