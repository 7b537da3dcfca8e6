import { parseJsonc } from "../../base/jsonc";
import { languageOf } from "../../languages";

/** A larger file is generated, and would hold up the editor while it is parsed. */
const maxCharacters = 1_000_000;

/** The lines (from 1) at which a file does not parse. Undefined when there is no parser for it. */
export async function syntaxErrorLines(file: string, text: string): Promise<number[] | undefined> {
  if (text.length > maxCharacters) return undefined;
  if (/\.jsonc?$/i.test(file)) {
    const json = parseJsonc(text);
    return json.kind === "invalid" ? [json.line] : [];
  }
  const language = languageOf(file);
  if (!language?.grammar) return undefined;
  const [{ withTree }, { problemLines }] = await Promise.all([
    import("../../languages/shared/syntax/parsers"),
    import("../changes/structure/syntax-edit"),
  ]);
  return withTree(language, text.replace(/\r\n?/g, "\n"), ({ rootNode }) => problemLines(language, rootNode));
}
