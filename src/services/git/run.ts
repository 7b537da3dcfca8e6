import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { ToolError } from "../../base/errors";
import { findProgram } from "../../workspace/programs";
import { defusedFilters, filterKeys, harmlessArguments, harmlessEnvironment, readsWorkingTree } from "./harmless";

export interface GitOptions {
  signal?: AbortSignal;
  /** Written to git's standard input. */
  input?: string | Buffer;
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv;
}

/** Git is missing (`exitCode` is undefined), or it failed. */
export class GitError extends ToolError {
  override name = "GitError";

  constructor(
    message: string,
    readonly exitCode?: number,
  ) {
    super(message);
  }
}

const bufferLimit = 256 * 1024 * 1024;

/**
 * The output of a git command that only reads, as it arrives. `args` begins with the subcommand. Nothing in the
 * repository's configuration can make it run a program. Leaving the loop early ends git. Throws `GitError`.
 */
export async function* streamGit(
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): AsyncGenerator<Buffer> {
  const safe = harmlessArguments(args);
  const config = readsWorkingTree(args) ? defusedFilters(await configuredFilters(cwd, options.signal)) : {};
  const index = args[0] === "diff" ? await copyOfIndex(cwd, options.signal) : undefined;
  try {
    const env = { ...harmlessEnvironment(config), ...(index && { GIT_INDEX_FILE: index }), ...options.env };
    yield* start(cwd, safe, { ...options, env });
  } finally {
    if (index) await rm(path.dirname(index), { recursive: true, force: true });
  }
}

/** The same output as text, one record at a time: lines, or with `"\0"` the records of `-z`. */
export async function* streamGitRecords(
  cwd: string,
  args: readonly string[],
  separator = "\n",
  options: GitOptions = {},
): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let rest = "";
  for await (const chunk of streamGit(cwd, args, options)) {
    const records = decoder.decode(chunk, { stream: true }).split(separator);
    records[0] = rest + records[0];
    rest = records.pop() ?? "";
    yield* records;
  }
  rest += decoder.decode();
  if (rest) yield rest;
}

export function readGitBytes(cwd: string, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  return collect(streamGit(cwd, args, options));
}

/** The whole output as text, untrimmed. */
export async function readGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await readGitBytes(cwd, args, options)).toString("utf8");
}

/** Undefined where `readGit` would throw a `GitError`: no git, no repository, no such revision. */
export async function tryGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string | undefined> {
  try {
    return await readGit(cwd, args, options);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

/** The contents of those of `ids` that the repository has. */
export async function readBlobs(cwd: string, ids: string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  const input = ids.map((id) => `${id}\n`).join("");
  const output = input
    ? await readGitBytes(cwd, ["cat-file", "--batch"], { input }).catch(() => Buffer.alloc(0))
    : Buffer.alloc(0);
  for (let at = 0, end; (end = output.indexOf("\n", at)) >= 0;) {
    const [id = "", , size = "-1"] = output.toString("latin1", at, end).split(" ");
    if (Number(size) >= 0) contents.set(id, output.subarray(end + 1, end + 1 + Number(size)));
    at = end + Number(size) + 2;
  }
  return contents;
}

/** The names of the filters that are switched off when git only reads. */
export async function disabledFilters(cwd: string, signal?: AbortSignal): Promise<string[]> {
  const keys = Object.keys(defusedFilters(await configuredFilters(cwd, signal)));
  return keys.flatMap((key) => /^filter\.(.*)\.clean$/s.exec(key)?.[1] ?? []);
}

/** As `tryGit`, for a caller that cannot wait, and a command that passes no file through a filter. */
export function tryGitSync(cwd: string, args: readonly string[], { input, env }: GitOptions = {}): Buffer | undefined {
  const program = findProgram("git", process.env);
  const options = {
    cwd,
    input,
    env: { ...harmlessEnvironment({}), ...env },
    maxBuffer: bufferLimit,
    windowsHide: true,
  };
  const result = program ? spawnSync(program, harmlessArguments(args), options) : undefined;
  return result?.status === 0 ? result.stdout : undefined;
}

/** Runs a command that writes, with hooks off. The repository's filters do run, so it needs a trusted workspace. */
export async function runGitWithoutHooks(
  cwd: string,
  args: string[],
  { env, input }: GitOptions = {},
): Promise<string> {
  return (await collect(start(cwd, args, { input, env: { ...harmlessEnvironment({}), ...env } }))).toString("utf8");
}

/** `git diff` rewrites the index when it meets a file that was only touched, whatever it is told about locks. */
async function copyOfIndex(cwd: string, signal?: AbortSignal): Promise<string | undefined> {
  const named = await tryGit(cwd, ["rev-parse", "--git-path", "index"], { signal });
  const index = named && path.resolve(cwd, named.trimEnd());
  if (!index || !existsSync(index)) return undefined;
  const copy = path.join(await mkdtemp(path.join(os.tmpdir(), "codebuddy-index-")), "index");
  await cp(index, copy, { preserveTimestamps: true, dereference: true });
  return copy;
}

async function configuredFilters(cwd: string, signal?: AbortSignal): Promise<string> {
  const args = ["config", "-z", "--show-scope", "--name-only", "--get-regexp", filterKeys];
  try {
    return (await collect(start(cwd, args, { signal, env: harmlessEnvironment({}) }))).toString("utf8");
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return "";
    throw error;
  }
}

async function collect(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const all: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > bufferLimit) throw new ToolError("Git printed more than 256 MB. Ask for less.");
    all.push(chunk);
  }
  return Buffer.concat(all);
}

async function* start(cwd: string, args: string[], { signal, input, env }: GitOptions): AsyncGenerator<Buffer> {
  signal?.throwIfAborted();
  if (args.some((arg) => arg.includes("\0")))
    throw new ToolError("A revision or path for git cannot hold a NUL character.");
  const program = findProgram("git", process.env);
  if (!program) throw new GitError("Git is not installed, or not on PATH. Install it from https://git-scm.com.");
  const child = spawn(program, args, { cwd, env, signal, windowsHide: true });
  const ended = new Promise<number | Error>((resolve) => {
    child.once("error", resolve).once("close", (code) => resolve(code ?? -1));
  });
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (errors = (errors + text).slice(-2000)));
  child.stdin.on("error", () => undefined).end(input);
  try {
    yield* child.stdout;
    const result = await ended;
    signal?.throwIfAborted();
    if (result instanceof Error) throw new GitError(`Git could not start in ${cwd}: ${result.message}`);
    if (result !== 0) throw new GitError(errors.trim() || `Git ended with exit code ${result}.`, result);
  } finally {
    child.kill();
  }
}
