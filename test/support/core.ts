import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { text as readAll } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { createCore } from "../../src/app/create-core";
import { createHeadlessHost } from "../../src/cli/headless-host";
import type { Caller, UserChannel } from "../../src/host/caller";
import type { Host } from "../../src/host/host";
import { alreadyApproved } from "../../src/host/standing-answers";
import type { ApprovalMode, ApprovalRequest, Profile } from "../../src/protocol/permissions";
import type { ReviewRequest } from "../../src/protocol/review";
import { noMetadataServices } from "./no-metadata.mjs";
import { makeFolder, removeFolder, writeFiles, type Files } from "./folders";

export interface CoreOptions {
  files?: Files;
  /** An existing folder and data home, to open again. They are not removed. */
  root?: string;
  home?: string;
  /** User settings, without the `codebuddy.` prefix. */
  settings?: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
  profile?: Profile;
  mode?: ApprovalMode;
  /** How the user answers. By default they approve and accept everything. */
  user?: Partial<UserChannel>;
  host?: Partial<Host>;
  trustWorkspace?: boolean;
}

/** The machine's environment without the developer's own keys and model servers, so that no test can reach them. */
export function testEnvironment(home: string, extra: NodeJS.ProcessEnv = {}) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/API_KEY|AUTH_TOKEN|BASE_URL|OLLAMA_HOST|LANG(SMITH|CHAIN)|^(AWS|AZURE|GOOGLE)_/.test(name),
  );
  return {
    ...Object.fromEntries(own),
    CODEBUDDY_HOME: home,
    CODEBUDDY_NO_DISCOVERY: "1",
    ...noMetadataServices,
    ...extra,
  };
}

/** A test that is not about language servers should not start one with each edit. */
const quietSettings = { "language.editCheckTimeout": 0 };

export function writeSettings(home: string, settings: Record<string, unknown>) {
  const prefixed = Object.entries({ ...quietSettings, ...settings }).map(([key, value]) => [`codebuddy.${key}`, value]);
  writeFiles(home, { "settings.json": JSON.stringify(Object.fromEntries(prefixed)) });
}

/** A real core on a temporary folder. The caller closes it; inside a test, use `openCore`. */
export async function startCore(options: CoreOptions = {}) {
  const root = options.root ?? makeFolder();
  const home = options.home ?? makeFolder();
  writeFiles(root, options.files ?? {});
  if (options.settings || !options.home) writeSettings(home, options.settings ?? {});
  const notices: string[] = [];
  const env = testEnvironment(home, options.env);
  const host: Host = {
    ...createHeadlessHost({ workspace: root, trustWorkspace: false, env }),
    userHome: path.join(home, "user"),
    notify: (_level, message) => void notices.push(message),
    confirm: async () => options.trustWorkspace ?? false,
    ...options.host,
  };
  const core = await createCore(host);
  if (options.profile || options.mode) core.gate.choose({ profile: options.profile, mode: options.mode });

  const approvals: ApprovalRequest[] = [];
  const reviews: ReviewRequest[] = [];
  const answers = { ...alreadyApproved, ...options.user };
  const user: UserChannel = {
    ...answers,
    approve: (request, signal) => (approvals.push(request), answers.approve(request, signal)),
    review: (request, signal) => (reviews.push(request), answers.review(request, signal)),
  };
  const caller = (own: Partial<Caller> = {}): Caller => ({
    ...{ agent: "main", conversationId: "test", turnId: randomUUID(), user, signal: new AbortController().signal },
    ...own,
  });
  return {
    ...{ core, host, root, home, notices, approvals, reviews, caller },
    /** One call through the pipeline, as a turn of its own unless `own` names one. */
    call: (tool: string, args: unknown = {}, own: Partial<Caller> = {}) =>
      core.tools.call(tool, args, caller(own)) as Promise<Awaited<ReturnType<typeof core.tools.call>> & { data?: any }>,
    read: (file: string) => readFileSync(path.join(root, file), "utf8"),
    write: (files: Files) => writeFiles(root, files),
    close: async () => {
      await core.dispose();
      if (!options.root) removeFolder(root);
      if (!options.home) removeFolder(home);
    },
  };
}

export type TestCore = Awaited<ReturnType<typeof startCore>>;

/** A real core on a temporary folder, closed when the running test ends. */
export async function openCore(options: CoreOptions = {}) {
  const opened = await startCore(options);
  onTestFinished(opened.close);
  return opened;
}

export interface CliOptions {
  root: string;
  home: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
}

/** Starts the built command line. */
export function spawnCli(args: string[], { root, home, env, input = "" }: CliOptions) {
  const script = path.join(import.meta.dirname, "..", "..", "dist", "cli.js");
  const child = spawn(process.execPath, [script, ...args], { cwd: root, env: testEnvironment(home, env) });
  child.stdin.on("error", () => undefined).end(input);
  const ended = Promise.all([readAll(child.stdout), readAll(child.stderr), once(child, "close")]);
  return { child, ended: ended.then(([stdout, stderr, [code]]) => ({ stdout, stderr, code: code as number | null })) };
}

export function runCli(args: string[], options: CliOptions) {
  return spawnCli(args, options).ended;
}

export function auditRecords(root: string) {
  const lines = readFileSync(path.join(root, ".codebuddy", "logs", "audit.jsonl"), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}
