import { languageOf, tokensOf } from "../../languages";
import type { Entity } from "./graph-view";

/** The parameters in a signature, as they are written, without a method's receiver. */
export function parametersOf({ signature, name, path }: Entity): string[] {
  const text = signature ?? "";
  const list = text.slice(text.indexOf("(", text.indexOf(name)) + 1 || text.length);
  const parameters = [""];
  const open: string[] = [];
  // Arrows and strings are taken whole, since their commas and brackets mean nothing.
  const tokens = new RegExp(`[=-]>|${tokensOf(languageOf(path)).string}|\`[^\`]*\`| [<>]=? |[^]`, "g");
  for (const [token] of list.matchAll(tokens)) {
    if (token === ")" && !open.includes("(")) break;
    // An angle bracket may be a comparison, so it counts only where it closes one.
    if (/^[([{<]$/.test(token)) open.push(token);
    else if (/^[)\]}]$/.test(token)) open.splice(open.findLastIndex((bracket) => bracket !== "<"));
    else if (token.trim() === ">" && open.at(-1) === "<") open.pop();
    if (token === "," && open.length === 0) parameters.push("");
    else parameters[parameters.length - 1] += token;
  }
  return parameters.map((part) => part.trim()).filter((part) => !/^(|&?(mut )?self|cls|\*|\/)$/.test(part));
}

export function lengthOf({ startLine, endLine }: Entity): number {
  return endLine - startLine + 1;
}

/** The first sentence of a doc comment. */
export function summaryOf({ docstring }: Pick<Entity, "docstring">): string | undefined {
  const [paragraph] = (docstring ?? "").trim().split(/\n\s*\n|\n\s*[@:]/);
  return paragraph?.replace(/\s+/g, " ").replace(/(?<=\.) (?=[A-Z]).*/, "") || undefined;
}
