import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { readTextIfExists, writeAtomic } from "../../base/files";
import { describeIssues, parseJsonc } from "../../base/jsonc";
import { withLock } from "../../base/lock";
import { realPath } from "../../workspace/paths";

const version = 1;
const stored = z.looseObject({
  version: z.number().int(),
  projects: z.array(z.looseObject({ name: z.string(), path: z.string() })),
});
type Stored = z.infer<typeof stored>;

export interface RegisteredProject {
  name: string;
  /** A real path. */
  path: string;
}

/** The names that the user gave to projects. A person made it, so a file that cannot be read is never written over. */
export class ProjectRegistry {
  private readonly file: string;

  constructor(dataHome: string) {
    this.file = path.join(dataHome, "projects.json");
  }

  async list(): Promise<RegisteredProject[]> {
    return (await this.read()).projects.map(({ name, path }) => ({ name, path }));
  }

  async register(name: string, folder: string): Promise<RegisteredProject> {
    if (!/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u.test(name)) {
      throw new ToolError(
        `"${name}" cannot name a project. Use up to 64 letters, digits, dots, dashes and underscores.`,
      );
    }
    if (!existsSync(folder) || !statSync(folder).isDirectory()) {
      throw new ToolError(`${folder} is not a folder. Give the project's folder.`);
    }
    const project = { name, path: realPath(folder) };
    await this.change(({ projects }) => {
      const taken = projects.find((it) => it.name === name);
      // A name whose folder is gone follows the project to its new place.
      if (taken && taken.path !== project.path && statSync(taken.path, { throwIfNoEntry: false })) {
        throw new ToolError(`${name} already names ${taken.path}. Unregister it first, or choose another name.`);
      }
      return [...projects.filter((it) => it !== taken), { ...taken, ...project }];
    });
    return project;
  }

  /** Gives what was removed: nothing, if no project has that name or path. */
  async unregister(nameOrPath: string): Promise<RegisteredProject[]> {
    let removed: RegisteredProject[] = [];
    await this.change(({ projects }) => {
      removed = projects.filter((it) => it.name === nameOrPath || it.path === nameOrPath);
      return projects.filter((it) => !removed.includes(it));
    });
    return removed;
  }

  private change(edit: (before: Stored) => Stored["projects"]): Promise<void> {
    return withLock(this.file, async () => {
      const before = await this.read();
      const projects = edit(before).toSorted((a, b) => a.name.localeCompare(b.name));
      await writeAtomic(this.file, `${JSON.stringify({ ...before, projects }, null, 2)}\n`);
    });
  }

  private async read(): Promise<Stored> {
    const json = parseJsonc((await readTextIfExists(this.file)) ?? "");
    const advice = "Correct or remove the file.";
    if (json.kind === "invalid") throw new ToolError(`${this.file}, line ${json.line}: ${json.problem}. ${advice}`);
    const parsed = stored.safeParse(json.value ?? { version, projects: [] });
    if (!parsed.success) throw new ToolError(`${this.file}: ${describeIssues(parsed.error)}. ${advice}`);
    if (parsed.data.version > version) throw new ToolError(`${this.file} is from a later CodeBuddy. Update CodeBuddy.`);
    return parsed.data;
  }
}
