import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { milliseconds } from "./benchmark";

export interface Contender {
  folder: string;
  script: string;
  env: NodeJS.ProcessEnv;
  index: string[];
  store: string;
  serve: string[];
  callers(symbol: string): { name: string; arguments: Record<string, unknown> };
}

/** Wall time, and the processor time and peak memory of all the command's processes. */
export async function measure(
  args: string[],
  { folder, env }: Pick<Contender, "folder" | "env">,
  node = process.execPath,
) {
  const file = `${folder}.usage`;
  rmSync(file, { force: true });
  const preload = `--require ${JSON.stringify(path.join(import.meta.dirname, "peak-memory.cjs"))}`;
  const options = { cwd: folder, env: { ...env, NODE_OPTIONS: preload, BENCH_USAGE_FILE: file }, maxBuffer: 2 ** 28 };
  const wall = await milliseconds(() => promisify(execFile)(node, args, options));
  const usage = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const sum = (key: string): number => usage.reduce((total, it) => total + it[key], 0);
  return { wall: wall / 1000, cpu: sum("seconds"), memory: sum("megabytes") };
}
