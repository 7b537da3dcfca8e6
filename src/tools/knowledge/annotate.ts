import { z } from "zod";
import { annotationBody } from "../../services/knowledge/annotations";
import { authorOf } from "../../services/knowledge/annotations-author";
import { defineTool } from "../tool";
import { anchorFor, type AnnotationContext } from "./anchor";

export const annotate = defineTool({
  name: "annotate",
  group: "knowledge",
  effect: "note",
  description: "Leave a note on a symbol, for what its code does not say. People see it in the editor.",
  input: z.object({
    symbol: z.string().trim().min(1).max(1000),
    body: annotationBody.describe("Plain text, up to 2,000 characters"),
  }),
  display: { icon: "comment", label: "Annotate", subject: ({ symbol }) => symbol },
  aliases: ["bb_annotate"],
  async run({ symbol, body }, context: AnnotationContext) {
    const anchor = await anchorFor(symbol, context);
    const author = await authorOf(context.caller.agent, context.workspace.root);
    const { id, path, createdAt } = await context.annotations.add(anchor, body, author);
    return {
      text: `Annotated ${anchor.kind === "File" ? path : `${path}:${anchor.symbol}`}.`,
      data: { annotation: { id, path, symbol: anchor.symbol, body, author, createdAt } },
    };
  },
});
