import { z } from "zod";
import { describeAuthor, type Annotation } from "../../services/knowledge/annotations";
import { lines } from "../graph/format";
import { defineTool } from "../tool";
import { anchorFor, type AnnotationContext } from "./anchor";

export const annotations = defineTool({
  name: "annotations",
  group: "knowledge",
  effect: "read",
  live: true,
  description: "The notes that people and agents left on a symbol, or on any, newest first.",
  input: z.object({
    symbol: z.string().trim().min(1).max(1000).optional(),
    limit: z.number().int().min(1).max(200).default(50),
  }),
  display: { icon: "comment", label: "Annotations", subject: ({ symbol }) => symbol },
  aliases: ["bb_annotations"],
  async run({ symbol, limit }, context: AnnotationContext) {
    const on = symbol === undefined ? undefined : await anchorFor(symbol, context);
    const { annotations: all, problems } = await context.annotations.list(context.signal, on);
    const shown = all.toReversed().slice(0, limit);
    return {
      text: lines(
        shown.length ? shown.map(describe) : `No annotations${on ? ` on ${on.symbol}` : ""}.`,
        all.length > limit && `Showing the newest ${limit} of ${all.length}. Raise limit, or pass a symbol.`,
        problems,
      ),
      data: { annotations: shown, total: all.length, problems },
    };
  },
});

function describe({ symbol, path, line, movedFrom, author, createdAt, body }: Annotation): string {
  const place = line === undefined ? `(gone from ${path})` : `${path}:${line}${movedFrom ? ` (was ${movedFrom})` : ""}`;
  const by = `${describeAuthor(author)} [${author.class}], ${createdAt.slice(0, 10)}`;
  return `${symbol} ${place}, by ${by}\n${body.replace(/^/gm, "  ")}`;
}
