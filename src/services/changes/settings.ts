import { z } from "zod";
import type { Host } from "../../host/host";
import { defineSetting } from "../../host/settings";

export const undoSizeLimit = defineSetting({
  key: "undo.maxMegabytes",
  schema: z.number().min(1),
  default: 2048,
  description:
    "How much undo data to keep for a workspace, in megabytes. Past it, the oldest turns are dropped. In mode `auto`, a command asks before it changes more than half of this.",
  scope: "machine",
});

export function maxStoreBytes({ settings }: Pick<Host, "settings">): number {
  return settings.get(undoSizeLimit) * 1024 * 1024;
}
