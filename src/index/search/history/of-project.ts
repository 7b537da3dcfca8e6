import type { IndexedProject } from "../../graph/extension";
import { searchOf } from "../project-search";
import type { ProjectSignals } from "./project-signals";

/** A project's git signals, for other extensions of the index process. */
export function gitSignalsOf(
  project: IndexedProject,
): Pick<ProjectSignals, "gitSignals" | "coChanges" | "commitsTouching"> {
  return searchOf(project).signals;
}
