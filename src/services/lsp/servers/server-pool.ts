import path from "node:path";
import { abortable } from "../../../base/async";
import { messageOf, ToolError } from "../../../base/errors";
import type { Host } from "../../../host/host";
import type { LanguageDocument, ServerLaunch } from "../../../host/language";
import type { Gate } from "../../../permissions/gate";
import type { Shell } from "../../shell/shell";
import type { Workspace } from "../../../workspace/workspace";
import { serverFor, typescriptServer, type ServerDefinition } from "./catalogue";
import { ServerConnection } from "./connection";
import { DocumentSync, type ReadText } from "./document-sync";
import { findServer, UnconfirmedError } from "./find-server";
import { ServerDocument } from "./server-document";

export interface PoolServices {
  host: Host;
  workspace: Workspace;
  gate: Pick<Gate, "confirmContent">;
  shell: Pick<Shell, "spawn" | "environment">;
}

interface Server {
  connection: ServerConnection;
  sync: DocumentSync;
  initialized: Promise<void>;
}

const maxStartsPerMinute = 3;

/** The language servers that CodeBuddy starts itself, each on first use. */
export class ServerPool {
  private readonly servers = new Map<string, Promise<Server | undefined>>();
  private readonly stops = new Map<string, number[]>();
  private readonly answers = new Map<string, Promise<boolean>>();

  constructor(
    private readonly services: PoolServices,
    private readonly read: ReadText,
  ) {}

  async open(file: string, signal: AbortSignal): Promise<LanguageDocument | undefined> {
    const definition = serverFor(file, this.services.host.settings);
    const server = definition && (await abortable(this.running(definition), signal));
    if (!server) return undefined;
    const { connection, sync, initialized } = server;
    await abortable(initialized, signal);
    const text = await sync.load(file);
    if (text === undefined) throw new ToolError(`${this.services.workspace.display(file)} does not exist.`);
    await connection.readiness.wait(AbortSignal.any([signal, connection.ended])).catch(() => {
      signal.throwIfAborted();
      connection.ended.throwIfAborted();
    });
    return new ServerDocument(file, text, connection, sync, signal);
  }

  /** How to start a server, once the user has confirmed what needs it. Undefined when it is not installed. */
  async launchOf(definition: ServerDefinition): Promise<ServerLaunch | undefined> {
    const { host, workspace, shell } = this.services;
    if (!host.isTrusted())
      throw new UnconfirmedError("Language servers do not start in a workspace that is not trusted.");
    const found = await findServer(definition, {
      workspace,
      env: host.env,
      confirm: (subject, content) => this.confirm(subject, content),
    });
    return (
      found && {
        ...found,
        env: { ...shell.environment(), ...found.env },
        extensions: Object.keys(definition.languageIds),
      }
    );
  }

  async dispose(): Promise<void> {
    await Promise.allSettled([...this.servers.values()].map(async (server) => (await server)?.connection.dispose()));
  }

  private running(definition: ServerDefinition): Promise<Server | undefined> {
    const key = JSON.stringify(definition);
    const known = this.servers.get(key);
    if (known) return known;
    const starting = this.start(definition, () => this.stopped(key));
    // One that is missing now may be installed a moment later.
    starting.then(
      (server) => server ?? this.servers.delete(key),
      () => this.servers.delete(key),
    );
    this.servers.set(key, starting);
    return starting;
  }

  /** A server that stopped is started again on next use. One that keeps stopping gives its last error for a minute. */
  private stopped(key: string): void {
    const recent = [...(this.stops.get(key) ?? []).filter((time) => Date.now() - time < 60_000), Date.now()];
    this.stops.set(key, recent);
    if (recent.length < maxStartsPerMinute) this.servers.delete(key);
    else setTimeout(() => this.servers.delete(key), 60_000).unref();
  }

  private async start(definition: ServerDefinition, onEnd: () => void): Promise<Server | undefined> {
    const { workspace, shell } = this.services;
    const found = await this.launchOf(definition);
    if (!found) return undefined;
    const name = path.parse(definition === typescriptServer ? "typescript-language-server" : found.argv[0]!).name;
    const connection = new ServerConnection(
      name,
      await shell.spawn({ argv: found.argv, env: found.env }, { sandboxed: false }),
      workspace.roots,
      this.read,
    );
    connection.ended.addEventListener("abort", onEnd);
    const initialized = connection.initialize(found.initializationOptions).catch((cause: unknown) => {
      throw new ToolError(`${messageOf(cause)}\nIf it is not fully installed: ${definition.install}`, { cause });
    });
    initialized.catch(() => connection.dispose());
    return { connection, initialized, sync: new DocumentSync(connection, definition, workspace, this.read) };
  }

  /** A no is remembered, or every edit would ask again. */
  private confirm(subject: string, content: string): Promise<boolean> {
    const key = `${subject}\n${content}`;
    const answer = this.answers.get(key) ?? this.services.gate.confirmContent(subject, content);
    this.answers.set(key, answer);
    return answer;
  }
}
