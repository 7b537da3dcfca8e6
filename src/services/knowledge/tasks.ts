import { z } from "zod";
import { ToolError } from "../../base/errors";
import type { Task } from "../../protocol/transcript";
import type { Workspace } from "../../workspace/workspace";
import { ListFile, type ListContents } from "./list-file";

export const taskStatus = z.enum(["pending", "in_progress", "completed"]);
export const taskPriority = z.enum(["low", "medium", "high"]);

const storedTask = z.looseObject({
  id: z.union([z.string(), z.number()]).transform(String),
  content: z.string(),
  status: taskStatus.default("pending"),
  priority: taskPriority.default("medium"),
});

function addTo(tasks: Task[], { id, content, status = "pending", priority = "medium" }: Partial<Task>): Task {
  if (!content?.trim()) throw new ToolError("A new task needs content.");
  if (tasks.some((task) => task.id === id)) throw new ToolError(`Task ${id} exists. Update it, or leave out the id.`);
  const next = String(tasks.reduce((highest, task) => Math.max(highest, Number(task.id) || 0), 0) + 1);
  const task = { id: id ?? next, content, status, priority };
  tasks.push(task);
  return task;
}

/** The checklist in `.codebuddy/tasks.json`. */
export class TaskList {
  private readonly file: ListFile<Task>;

  constructor(workspace: Workspace) {
    this.file = ListFile.inWorkspace(workspace, "tasks.json", storedTask);
  }

  list(): Promise<ListContents<Task>> {
    return this.file.read();
  }

  add(drafts: Partial<Task>[]): Promise<Task[]> {
    return this.file.update((tasks) => drafts.map((draft) => addTo(tasks, draft)));
  }

  /** A whole checklist without ids: a task with the same words as a stored one is that one. */
  set(drafts: Partial<Task>[]): Promise<Task[]> {
    return this.file.update((tasks) =>
      drafts.map((draft) => {
        const known = tasks.findLast(({ content }) => content === draft.content);
        return known ? Object.assign(known, draft, { id: known.id }) : addTo(tasks, { ...draft, id: undefined });
      }),
    );
  }

  update(changes: Partial<Task>[]): Promise<Task[]> {
    return this.file.update((tasks) =>
      changes.map((change) => {
        const task = tasks.find(({ id }) => id === change.id);
        if (task) return Object.assign(task, change);
        const ids = tasks.slice(-20).map(({ id }) => id);
        const cause = change.id === undefined ? "An update needs the task's id." : `There is no task ${change.id}.`;
        throw new ToolError(`${cause} ${ids.length ? `The ids are ${ids.join(", ")}.` : "Add it first."}`);
      }),
    );
  }
}
