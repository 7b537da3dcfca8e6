import { z } from "zod";

/** Tools as front matter lists them: a YAML list, or one line with spaces or commas. `Bash(git:*)` counts as `Bash`. */
export const toolList = z.union([z.string(), z.array(z.string())]).transform((given) =>
  [given]
    .flat()
    .join(" ")
    .replace(/\([^)]*\)/g, "")
    .split(/[\s,]+/)
    .filter(Boolean),
);
