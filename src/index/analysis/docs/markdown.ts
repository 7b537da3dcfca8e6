import { fenceFor } from "../../../base/fence";
import { splitLines } from "../../../base/lines";
import type { Claim, Document } from "./document";

const escaped = (text: string): string =>
  text.replace(/\s+/g, " ").replace(/[\\`*[\]<>|~&]|(?<!\w)_|_(?!\w)|^[#+=-]/g, "\\$&");

function inlineCode(text: string): string {
  const [fence, padding] = [fenceFor(text, 1), text.includes("`") ? " " : ""];
  return `${fence}${padding}${text.replace(/\s+/g, " ")}${padding}${fence}`;
}

function claimLines({ basis, subject, text, code, citation }: Claim): string {
  const words = [subject && inlineCode(subject), escaped(text)].filter(Boolean).join(": ");
  const line = `- ${words} (${basis}, ${inlineCode(`${citation.path}:${citation.line}`)})`;
  if (!code) return line;
  const fence = fenceFor(code.text, 3);
  return [line, fence + code.language, ...splitLines(code.text), fence].join("\n  ");
}

/** Names and doc comments stay text, whatever Markdown or HTML they hold. */
export function toMarkdown({ title, sections }: Document): string {
  const blocks = sections.map(({ heading, claims, omitted }) =>
    [
      `## ${escaped(heading)}\n`,
      ...claims.map(claimLines),
      ...(omitted ? [`- … ${omitted} more: raise limit or maxTokens.`] : []),
    ].join("\n"),
  );
  return [`# ${escaped(title)}`, ...blocks].join("\n\n");
}

const charactersPerToken = 3.5;

/** Drops claims from the longest sections until the rendered document fits. Each section says how many it lost. */
export function withinBudget(document: Document, maxTokens: number, render: (document: Document) => string): Document {
  const sections = document.sections.map((section) => ({ ...section, claims: [...section.claims] }));
  const size = ({ claims }: { claims: Claim[] }): number => JSON.stringify(claims).length;
  while (render({ ...document, sections }).length > maxTokens * charactersPerToken) {
    const longest = sections.reduce(
      (a, b) => (size(b) >= size(a) ? b : a),
      sections[0] ?? { heading: "", claims: [], omitted: 0 },
    );
    if (longest.claims.length === 0) break;
    longest.omitted += longest.claims.splice(Math.floor(longest.claims.length * 0.9)).length;
  }
  return { ...document, sections };
}
