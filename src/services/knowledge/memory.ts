import { randomUUID } from "node:crypto";
import path from "node:path";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { Emitter } from "../../base/events";
import { sha256 } from "../../base/hash";
import {
  memoryCategories,
  memoryScopes,
  type Memory,
  type MemoryDraft,
  type MemoryList,
} from "../../protocol/knowledge";
import type { Workspace } from "../../workspace/workspace";
import { ListFile } from "./list-file";

type Scope = Memory["scope"];

/** An entry as a person may have typed it. Its file decides its scope, whatever it says itself. */
function storedMemory(scope: Scope): z.ZodType<Memory> {
  const category = (given: unknown): unknown =>
    memoryCategories.find((name) => name.toLowerCase() === String(given).toLowerCase()) ?? given;
  return z
    .looseObject({
      id: z.union([z.string(), z.number()]).transform(String).optional(),
      category: z.preprocess(category, z.enum(memoryCategories).default("Knowledge")),
      title: z.string().default(""),
      content: z.string(),
      keywords: z.union([z.string(), z.array(z.string()).transform((words) => words.join(", "))]).default(""),
      timestamp: z.number().default(0),
    })
    .transform((entry) => ({ ...entry, id: entry.id ?? sha256(entry.title + entry.content).slice(0, 8), scope }));
}

/** What the agent remembers across conversations: about this project, and about the user in every project. */
export class Memories {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly files: Record<Scope, ListFile<Memory>>;

  constructor(workspace: Workspace, userHome: string) {
    const userFile = path.join(userHome, ".codebuddy", "user-memory.json");
    this.files = {
      project: ListFile.inWorkspace(workspace, "memory.json", storedMemory("project")),
      user: new ListFile(() => userFile, userFile, storedMemory("user")),
    };
  }

  async list(): Promise<MemoryList> {
    const lists = await Promise.all(memoryScopes.map((scope) => this.files[scope].read()));
    return { memories: lists.flatMap(({ entries }) => entries), problems: lists.flatMap(({ problems }) => problems) };
  }

  async get(id: string): Promise<Memory> {
    const { memories, problems } = await this.list();
    const memory = memories.find((candidate) => candidate.id === id);
    if (!memory) throw new ToolError([`There is no memory ${id}. Search for its id first.`, ...problems].join(" "));
    return memory;
  }

  /** Best first: those that hold the most of the query's words, in their title or keywords above all. */
  async search(query: string): Promise<MemoryList> {
    const { memories, problems } = await this.list();
    const words = query.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
    const hits = (text: string): number => words.filter((word) => text.toLowerCase().includes(word)).length;
    const scored = memories.map((memory) => ({
      memory,
      score: 2 * hits(`${memory.title} ${memory.keywords}`) + hits(memory.content),
    }));
    const found = scored
      .filter(({ score }) => score > 0 || !words.length)
      .sort((a, b) => b.score - a.score || b.memory.timestamp - a.memory.timestamp);
    return { memories: found.map(({ memory }) => memory), problems };
  }

  async save(draft: MemoryDraft): Promise<Memory> {
    const before = draft.id === undefined ? undefined : await this.get(draft.id);
    const given = Object.fromEntries(Object.entries(draft).filter(([, value]) => value !== undefined));
    const fresh = {
      id: randomUUID().slice(0, 8),
      category: "Knowledge",
      title: "",
      content: "",
      keywords: "",
      scope: "project",
    } as const;
    const memory: Memory = { ...fresh, ...before, ...given, timestamp: Date.now() };
    if (!memory.content) throw new ToolError("A new memory needs content.");
    await this.files[memory.scope].update((entries) => {
      const index = entries.findIndex(({ id }) => id === memory.id);
      entries[index < 0 ? entries.length : index] = memory;
    });
    // Written to its new file before it leaves the old one, so that a crash between the two loses nothing.
    if (before && before.scope !== memory.scope) await this.remove(before);
    this.changed.fire();
    return memory;
  }

  async delete(id: string): Promise<Memory> {
    const memory = await this.get(id);
    await this.remove(memory);
    this.changed.fire();
    return memory;
  }

  private remove({ id, scope }: Memory): Promise<void> {
    return this.files[scope].update((entries) => {
      const index = entries.findIndex((entry) => entry.id === id);
      if (index >= 0) entries.splice(index, 1);
    });
  }
}

export function memoryLine({ id, category, scope, title, content }: Memory): string {
  return `- [${id}, ${category}${scope === "user" ? ", user" : ""}] ${title ? `${title}: ` : ""}${content}`;
}
