import { z } from "zod";
import { ToolError } from "../../base/errors";
import { count } from "../../base/words";
import { taskPriority, taskStatus, type TaskList } from "../../services/knowledge/tasks";
import type { Task } from "../../protocol/transcript";
import { defineTool, type ToolContext } from "../tool";
import { objectsIn } from "../translation";

const maxCompletedListed = 10;

const draft = z.object({
  id: z.string().optional(),
  content: z.string().max(2000).optional(),
  status: taskStatus.optional(),
  priority: taskPriority.optional(),
});

const line = ({ id, content, status, priority }: Task): string =>
  `${id} [${status}${priority === "medium" ? "" : `, ${priority}`}] ${content}`;

export const manageTasks = defineTool({
  name: "manage_tasks",
  group: "agent",
  effect: "note",
  harmless: true,
  core: true,
  coreArgs: ["action", "tasks"],
  description: "Keep the user's checklist for multi-step work.",
  input: z.object({
    action: z.enum(["add", "update", "list", "set"]).describe("set replaces the checklist"),
    task: draft.optional(),
    tasks: z.array(draft).max(100).optional(),
  }),
  display: { icon: "tasklist", label: "Tasks", subject: ({ task, action }) => task?.content ?? action },
  aliases: ["todo", "todowrite", "todoread", "write_todos", "update_plan"],
  translate: (args, calledAs) => {
    const todos = objectsIn(args.todos ?? args.plan);
    if (!todos) return calledAs === "todoread" ? { action: "list" } : args;
    const tasks = todos
      .filter(({ status }) => status !== "cancelled")
      .map(({ step, description, content = step ?? description, status, priority }) => ({
        content,
        status: status === "blocked" ? "pending" : status,
        priority,
      }));
    return { action: "set", tasks };
  },
  forms: {
    claude: [
      { name: "TodoWrite", input: z.object({ todos: z.array(z.object({ content: z.string(), status: taskStatus })) }) },
    ],
    codex: [
      { name: "update_plan", input: z.object({ plan: z.array(z.object({ step: z.string(), status: taskStatus })) }) },
    ],
    gemini: [
      {
        name: "write_todos",
        input: z.object({ todos: z.array(z.object({ description: z.string(), status: taskStatus })) }),
      },
    ],
  },
  run: async ({ action, task, tasks = [] }, { taskList, session }: ToolContext<{ taskList: TaskList }>) => {
    const given = task ? [task, ...tasks] : tasks;
    if (action !== "list") {
      if (!given.length && action !== "set") throw new ToolError(`The action ${action} needs "task".`);
      const changed = await taskList[action](given);
      session.showTasks?.(changed, action === "set" ? "replace" : "merge");
      return {
        text: action === "set" ? "The checklist is updated." : changed.map(line).join("\n"),
        data: { tasks: changed },
      };
    }
    if (given.length) throw new ToolError(`"${task ? "task" : "tasks"}" does not belong to the action list.`);
    const { entries, problems } = await taskList.list();
    const older = entries.filter(({ status }) => status === "completed").slice(0, -maxCompletedListed);
    const lines = entries.filter((entry) => !older.includes(entry)).map(line);
    if (older.length) lines.push(`And ${count(older.length, "older completed task")}.`);
    return { text: [...lines, ...problems].join("\n") || "No tasks.", data: { tasks: entries, problems } };
  },
});
