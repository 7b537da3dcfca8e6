import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { sha256 } from "../../src/base/hash";
import { benchFolder } from "../support/benchmark";

export const folder = benchFolder("analysis");

export const versions = {
  radon: "6.0.1",
  vulture: "2.16",
  bandit: "1.9.4",
  flask: "3.1.3",
  knip: "6.56.0",
  jinja2: "3.1.6",
  click: "8.3.1",
};

// What Flask's suite needs is pinned as in its own uv.lock. Jinja's needs trio.
const requirements = [
  ...(["radon", "vulture", "bandit", "flask", "jinja2", "click"] as const).map((name) => `${name}==${versions[name]}`),
  ...["pytest==9.0.2", "pytest-cov==7.1.0", "werkzeug==3.1.5", "trio==0.30.0"],
  ...["asgiref==3.11.0", "python-dotenv==1.2.1", "greenlet==3.3.1"],
];

const sourceHashes = {
  bandit: "b589e5de2afe70bd4d53fa0c1da6199f4085af666fde00e8a034f152a52cd628",
  click: "12ff4785d337a1bb490bb7e9c2b1ee5da3112e94a8622f26a6c77f5d2fc6842a",
  jinja2: "0137fb05990d35f1275a587e9aee6d56da821fc83491a0fb838183be43f66d6d",
  flask: "0ef0e52b8a9cd932855379197dd8f94047b359ca0a78695144304cb45f87c9eb",
};

/** A program's output. Analysers exit with a code of their own when they find something, so `accepted` lists those. */
export function output(program: string, args: string[], cwd: string, accepted = [0], env = process.env) {
  const result = spawnSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (!accepted.includes(result.status ?? -1))
    throw new Error(
      `${program} ${args.join(" ")} failed: ${result.error ?? result.stderr + result.stdout.slice(-2000)}`,
    );
  return result.stdout;
}

/** The Python of an environment that holds the peers. */
export function python() {
  const isWindows = process.platform === "win32";
  const program = path.join(folder, "venv", ...(isWindows ? ["Scripts", "python.exe"] : ["bin", "python"]));
  cached(`installed-${sha256(requirements.join()).slice(0, 8)}`, () => {
    output(isWindows ? "python" : "python3", ["-m", "venv", "venv"], folder);
    return output(program, ["-m", "pip", "install", "--quiet", ...requirements], folder);
  });
  return program;
}

/** A package's unpacked source distribution from PyPI. */
export function sourceDistribution(name: keyof typeof sourceHashes) {
  const unpacked = path.join(folder, `${name}-${versions[name]}`);
  if (existsSync(unpacked)) return unpacked;
  output(python(), ["-m", "pip", "download", "--no-deps", "--no-binary", name, `${name}==${versions[name]}`], folder);
  const archive = readdirSync(folder).find((file) => file.startsWith(name) && file.endsWith(".tar.gz"))!;
  if (sha256(readFileSync(path.join(folder, archive))) !== sourceHashes[name])
    throw new Error(`${archive} has another hash than the pinned one.`);
  output(python(), ["-m", "tarfile", "--extract", archive, "."], folder);
  return unpacked;
}

/** A peer's result on pinned input, which is slow to get and never changes. */
export function cached<T>(name: string, make: () => T): T {
  const file = path.join(folder, `${name}.json`);
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(make()));
  return JSON.parse(readFileSync(file, "utf8"));
}

export const percent = (part: number, whole: number) => `${((100 * part) / (whole || 1)).toFixed(1)}%`;
export const share = (part: number, whole: number) =>
  `${part.toLocaleString("en-US")} of ${whole.toLocaleString("en-US")}`;
export const posix = (file: string) => file.replaceAll("\\", "/").replace(/^\.\//, "");
export const everything = { limit: 1_000_000, offset: 0 };

/** With BENCH_DETAILS=1, every disagreement is printed. */
export function detail(...parts: unknown[]) {
  if (process.env.BENCH_DETAILS) console.log(...parts);
}
