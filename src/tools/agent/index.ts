import { askUser } from "./ask-user";
import { callTool } from "./call-tool";
import { loadTools } from "./load-tools";
import { manageTasks } from "./manage-tasks";
import { readResult } from "./read-result";
import { task } from "./task";
import { think } from "./think";

export const agentTools = [loadTools, callTool, task, manageTasks, think, askUser, readResult];
