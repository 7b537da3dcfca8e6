import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import type { GraphSymbol } from "../../index/graph/queries/symbols";
import type { Anchor } from "../../index/insight/anchors";
import type { Workspace } from "../../workspace/workspace";
import { ListFile } from "./list-file";

export const annotationsFile = "annotations.json";
const maxLength = 2000;

export const annotationBody = z
  .string()
  .trim()
  .min(1, "An annotation cannot be empty")
  .refine((body) => [...body].length <= maxLength, { error: "An annotation holds at most 2,000 characters" });

const author = z.looseObject({
  class: z.enum(["person", "agent"]),
  /** A person's name in git, or an agent's role. */
  name: z.string(),
  /** What it was written through: `editor`, `chat`, `cli` or `mcp`. */
  tool: z.string(),
});
export type Author = z.infer<typeof author>;

const stored = z.looseObject({
  version: z.literal(1),
  id: z.string(),
  path: z.string(),
  symbol: z.string(),
  kind: z.string(),
  body: z.string(),
  author,
  createdAt: z.iso.datetime({ offset: true }),
  fingerprint: z.string().optional(),
  lookalikes: z.array(z.string()).optional(),
});
type Stored = z.infer<typeof stored>;

/** With the path and symbol of today. */
export interface Annotation extends Pick<Stored, "id" | "path" | "symbol" | "body" | "author" | "createdAt"> {
  /** Absent when the symbol is gone. */
  line?: number;
  movedFrom?: string;
}

/** Asks the index of the workspace folder at `root`. */
export type FollowAnchors = (root: string, anchors: Anchor[], signal: AbortSignal) => Promise<(GraphSymbol | null)[]>;

/** Notes on symbols, in `.codebuddy/annotations.json` of the folder that holds the code, so that they go with it. */
export class Annotations {
  private readonly changed = new Emitter<void>();
  readonly onChange = this.changed.event;

  constructor(
    private readonly workspace: Workspace,
    private readonly follow: FollowAnchors,
  ) {}

  async add(anchor: Anchor, body: string, by: Author): Promise<Stored> {
    const { path, symbol, kind, ...marks } = anchor;
    const id = randomUUID().slice(0, 8);
    const createdAt = new Date().toISOString();
    const entry: Stored = { version: 1, id, path, symbol, kind, body: checked(body), author: by, createdAt, ...marks };
    const place = this.workspace.locate(this.workspace.absolute(path));
    await this.fileIn(this.rootOf(path)).update((entries) => entries.push({ ...entry, path: place?.relative ?? path }));
    this.changed.fire();
    return entry;
  }

  async remove(id: string): Promise<void> {
    for (const root of this.annotatedRoots()) {
      const file = this.fileIn(root);
      if ((await file.read()).entries.some((entry) => entry.id === id))
        await file.update((entries) => entries.splice(0, Infinity, ...entries.filter((entry) => entry.id !== id)));
    }
    this.changed.fire();
  }

  /** All of them, or one symbol's, oldest first. */
  async list(
    signal: AbortSignal,
    on?: Pick<Anchor, "path" | "symbol">,
  ): Promise<{ annotations: Annotation[]; problems: string[] }> {
    const [entries, problems]: [Stored[], string[]] = [[], []];
    for (const root of this.annotatedRoots()) {
      const read = await this.fileIn(root).read();
      entries.push(...read.entries.map((entry) => ({ ...entry, path: this.shownPath(root, entry.path) })));
      problems.push(...read.problems);
    }
    const lastName = (symbol: string): string | undefined => symbol.split(/[#./]/).at(-1);
    const likely = entries.filter((it) => !on || it.path === on.path || lastName(it.symbol) === lastName(on.symbol));
    const places = new Map<Stored, GraphSymbol | null | undefined>();
    for (const [root, anchors] of Map.groupBy(likely, ({ path }) => this.rootOf(path))) {
      const found = await this.follow(root, anchors, signal);
      anchors.forEach((anchor, at) => places.set(anchor, found[at]));
    }
    const annotations = likely
      .map((entry) => placed(entry, places.get(entry)))
      .filter(({ path, symbol }) => !on || (path === on.path && symbol === on.symbol));
    return { annotations, problems };
  }

  /** Every hover asks, and most workspaces have no annotations. */
  private annotatedRoots(): string[] {
    const { workspace } = this;
    return workspace.roots
      .map(({ path }) => path)
      .filter((root) => existsSync(workspace.ownFile(annotationsFile, root)));
  }

  private fileIn(root: string): ListFile<Stored> {
    return ListFile.inWorkspace(this.workspace, annotationsFile, stored, root);
  }

  /** A stored path counts from its file's folder. In the first folder's file, it may also begin with a folder's name. */
  private shownPath(root: string, path: string): string {
    const { workspace } = this;
    const own = join(root, path);
    return (
      workspace.locate(root === workspace.root && !existsSync(own) ? workspace.absolute(path) : own)?.display ?? path
    );
  }

  private rootOf(path: string): string {
    return this.workspace.locate(this.workspace.absolute(path))?.root.path ?? this.workspace.root;
  }
}

function checked(body: string): string {
  const parsed = annotationBody.safeParse(body);
  if (!parsed.success) throw new ToolError(`${parsed.error.issues[0]!.message}.`);
  return parsed.data;
}

function placed(
  { id, path, symbol, body, author, createdAt }: Stored,
  now: GraphSymbol | null | undefined,
): Annotation {
  const annotation = { id, path, symbol, body, author, createdAt };
  if (!now) return annotation;
  const hasMoved = now.path !== path || now.symbolId !== symbol;
  const place = { path: now.path, symbol: now.symbolId, line: now.nameLine || 1 };
  return { ...annotation, ...place, ...(hasMoved && { movedFrom: `${path}:${symbol}` }) };
}

/** `Sam Sample`, `CodeBuddy (reviewer)`, `An agent (mcp)`. */
export function describeAuthor({ class: kind, name, tool }: Author): string {
  if (kind === "person") return name;
  if (tool !== "chat") return `An agent (${tool})`;
  return name === "main" ? "CodeBuddy" : `CodeBuddy (${name})`;
}
