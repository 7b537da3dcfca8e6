import path from "node:path";
import { messageOf } from "../base/errors";
import { readJsonLines } from "../base/json-lines";
import { SecretMask } from "../base/secrets";
import { shorten } from "../base/words";
import type { Host } from "../host/host";
import { auditRecord, type AuditQuery, type AuditRecord } from "../protocol/audit";
import type { Workspace } from "../workspace/workspace";
import { isObject } from "./arguments";
import { rotatedFiles, RotatingLog } from "./rotating-log";

const formatVersion = 1;
const maxValueLength = 2000;
const maxListLength = 50;
const maxDepth = 8;

/** Stage 6: a line for every call, whatever became of it. */
export class AuditLog {
  private readonly secrets: SecretMask;
  private readonly log = new RotatingLog(() => this.workspace.ownFileForWriting("logs/audit.jsonl"));
  private readonly spareLog = new RotatingLog(() => this.spareFile);
  private warned = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {
    this.secrets = new SecretMask(host.env);
  }

  get file(): string {
    return this.workspace.ownFile("logs/audit.jsonl");
  }

  /** Where records go when the workspace cannot be written to. */
  private get spareFile(): string {
    return path.join(this.workspace.dataFolder, "logs", "audit.jsonl");
  }

  append(record: AuditRecord): void {
    const line = {
      v: formatVersion,
      ...record,
      args: this.masked("", record.args),
      reason: this.masked("", record.reason),
    };
    try {
      this.log.append(line);
    } catch (error) {
      if (!this.warned)
        this.host.notify("warn", `The audit log goes to ${this.spareFile} for now: ${messageOf(error)}`);
      this.warned = true;
      try {
        this.spareLog.append(line);
      } catch (again) {
        this.host.log("error", `A call of ${record.tool} could not be audited: ${messageOf(again)}`);
      }
    }
  }

  /** The newest records that match, newest first. */
  async read({ agent, tool, outcome, text, limit = 200 }: AuditQuery = {}): Promise<AuditRecord[]> {
    const found: AuditRecord[] = [];
    for (const file of [this.spareFile, this.file, ...rotatedFiles(this.file)]) {
      for (const { value } of (await readJsonLines(file)).records.reverse()) {
        const { data } = auditRecord.safeParse(value);
        if (!data || (agent && data.agent !== agent) || (tool && data.tool !== tool)) continue;
        if (outcome && data.outcome !== outcome) continue;
        if (text && !JSON.stringify(data).toLowerCase().includes(text.toLowerCase())) continue;
        if (found.push(data) === limit) return found;
      }
    }
    return found;
  }

  dispose(): void {
    this.log.close();
    this.spareLog.close();
  }

  private masked(name: string, value: unknown, depth = 0): unknown {
    // Masking sees more than is kept, so that the cut never leaves the front of a secret.
    if (typeof value === "string")
      return shorten(this.secrets.field(name, value.slice(0, 2 * maxValueLength)), maxValueLength);
    if (depth > maxDepth) return "…";
    if (Array.isArray(value)) {
      const rest = value.length > maxListLength ? [`… ${value.length - maxListLength} more`] : [];
      return [...value.slice(0, maxListLength).map((element) => this.masked(name, element, depth + 1)), ...rest];
    }
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, this.masked(key, inner, depth + 1)]));
  }
}
