import { z } from "zod";
import type { Language } from "../../services/lsp/language";
import type { EditContext } from "../edit/proposal";
import type { ToolContext } from "../tool";

export type LanguageContext = ToolContext<{ language: Language }>;
export type EditingContext = EditContext<{ language: Language }>;

export const filePath = z.string().min(1);
export const position = z.strictObject({
  line: z.number().int().min(1),
  character: z.number().int().min(1).default(1),
});
export const offset = z.number().int().min(0).default(0);

export const target = {
  position: position.optional().describe("Counted from 1"),
  symbol: z.string().min(1).optional().describe("A name in the file, such as Cart.add, in place of position"),
};

export const pageSize = 50;
