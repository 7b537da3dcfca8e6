import { existsSync } from "node:fs";
import path from "node:path";
import { ToolError } from "../../base/errors";
import type { Access, Grant } from "../../permissions/access";
import { foldersAbove, relativeInside } from "../../workspace/paths";
import { Workspace, type Root } from "../../workspace/workspace";
import { planTests, runners } from "../testing/detect";
import type { LineRanges } from "../testing/probes/contract";
import { testAccess, type TestServices } from "../testing/run";
import { runSuite, type ChosenTests, type Suite, type SuiteRun } from "../testing/run-suite";
import { testCommand, testTimeout } from "../testing/settings";
import type { ScratchCopy } from "./scratch";

/** A tool's context fits. */
export interface RunContext {
  signal: AbortSignal;
  /** For what `Suites.access` gave before the call. */
  grant: Grant;
  authorize(access: Access): Promise<Grant>;
  emit?(text: string): void;
  /** When the time budget ends, in milliseconds since 1970. */
  deadline?: number;
}

/** Whether some runner's tests are written in a file's language. Others, such as templates and settings, are not followed. */
export function isFollowed(file: string): boolean {
  return runners.some(({ files }) => files.test(file));
}

/** Finds the suites that the files of one of the workspace's folders belong to. Each is one object. */
export class Suites {
  readonly services: TestServices;
  private readonly byFile = new Map<string, Promise<Suite | ToolError>>();
  private readonly known = new Map<string, Suite>();

  constructor(
    { host, shell }: TestServices,
    readonly root: Root,
  ) {
    this.services = { host, shell, workspace: new Workspace([root], host.dataHome) };
  }

  /** The error says why there is none. */
  of(file: string): Promise<Suite | ToolError> {
    if (!this.byFile.has(file)) this.byFile.set(file, this.find(file));
    return this.byFile.get(file)!;
  }

  async ofAll(files: string[]): Promise<Suite[]> {
    const found = await Promise.all(files.map((file) => this.of(file)));
    return [...new Set(found.filter((suite): suite is Suite => !(suite instanceof ToolError)))];
  }

  /** What `run_tests` would put before the gate for the whole suite. */
  access({ framework, folder }: Suite): Promise<Access> {
    return testAccess(framework === "custom" ? {} : { framework, testPath: folder }, this.services);
  }

  private async find(file: string): Promise<Suite | ToolError> {
    const { host, workspace, shell } = this.services;
    let suite: Suite = { framework: "custom", folder: "" };
    if (!host.settings.get(testCommand).trim()) {
      const absolute = path.join(this.root.path, file);
      const testPath = [absolute, ...foldersAbove(absolute)].find(existsSync);
      try {
        const { framework, cwd } = await planTests(workspace, { testPath }, shell.environment());
        suite = { framework, folder: relativeInside(this.root.path, cwd) ?? "" };
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        return error;
      }
    }
    const key = `${suite.framework} ${suite.folder}`;
    if (!this.known.has(key)) this.known.set(key, suite);
    return this.known.get(key)!;
  }
}

interface RunOptions {
  copy?: ScratchCopy;
  measures?: boolean;
  lines?: LineRanges;
  /** The share of the time budget by which it must have ended. */
  share?: number;
}

/** Runs tests under the gate's grant and within the time budget. */
export class TestRuns {
  private readonly started = Date.now();
  private readonly grants = new Map<Suite, Grant>();

  /** `granted` are the suites that the context's grant is for. */
  constructor(
    readonly suites: Suites,
    private readonly context: RunContext,
    granted: Suite[],
  ) {
    for (const suite of granted) this.grants.set(suite, context.grant);
  }

  async run(
    suite: Suite,
    chosen: ChosenTests,
    { copy, measures = true, lines, share = 1 }: RunOptions = {},
  ): Promise<SuiteRun> {
    const { services, root } = this.suites;
    const { signal, deadline = Infinity, emit } = this.context;
    const cutShort = (unfinished: string): SuiteRun => ({ tests: [], loads: [], leaked: [], unfinished });
    const left = this.started + (deadline - this.started) * share - Date.now();
    const timeoutMs = Math.round(Math.min(services.host.settings.get(testTimeout), left));
    if (timeoutMs <= 0) return cutShort("The time ran out. Raise codebuddy.verify.timeout.");
    try {
      const options = {
        grant: await this.grantFor(suite),
        signal,
        emit,
        timeoutMs,
        measures,
        lines,
        original: root.path,
      };
      return await runSuite(suite, chosen, { ...services, workspace: copy?.workspace ?? services.workspace }, options);
    } catch (error) {
      if (signal.aborted || !(error instanceof ToolError)) throw error;
      return cutShort(error.message);
    }
  }

  private async grantFor(suite: Suite): Promise<Grant> {
    if (!this.grants.has(suite)) {
      const grant = await this.context.authorize(await this.suites.access(suite));
      this.grants.set(suite, { ...grant, recording: this.context.grant.recording });
    }
    return this.grants.get(suite)!;
  }
}
