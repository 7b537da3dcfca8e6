import { Annotations } from "../../services/knowledge/annotations";
import { Guidance } from "../../services/knowledge/guidance";
import { GuidanceFiles, type Place } from "../../services/knowledge/guidance-files";
import { Instructions } from "../../services/knowledge/instructions";
import { Memories } from "../../services/knowledge/memory";
import { Skills } from "../../services/knowledge/skills";
import { TaskList } from "../../services/knowledge/tasks";
import type { BaseServices } from "./base";
import type { IndexServices } from "./code-index";

export interface KnowledgeServices {
  taskList: TaskList;
  skills: Skills;
  memory: Memories;
  guidance: Guidance;
  annotations: Annotations;
}

export function wireKnowledge({ host, workspace, index }: BaseServices & IndexServices): KnowledgeServices {
  const files = new GuidanceFiles(workspace, (message) => host.notify("warn", message));
  const homes: Place[] = [
    { folder: workspace.root, owner: "workspace" },
    { folder: host.userHome, owner: "user" },
  ];
  const skills = new Skills(homes, files);
  const memory = new Memories(workspace, host.userHome);
  const instructions = new Instructions(workspace, host.settings, files);
  return {
    taskList: new TaskList(workspace),
    skills,
    memory,
    annotations: new Annotations(
      workspace,
      async (root, anchors, signal) =>
        (
          await index.call(
            "followAnchors",
            { anchors },
            { target: { root }, paths: anchors.map(({ path }) => path), signal },
          )
        ).result,
    ),
    guidance: new Guidance({ workspace, homes, files, instructions, skills, memory }),
  };
}
