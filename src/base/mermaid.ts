/** A label in quotes. Mermaid reads HTML and Markdown in a label, so all but the plainest characters become its entity codes. */
export function mermaidLabel(text: string): string {
  return `"${text.replace(/[^\p{L}\p{N} ,/-]/gu, (character, at: number) => (isInWord(text, at) ? character : `#${character.codePointAt(0)};`)) || " "}"`;
}

function isInWord(text: string, at: number): boolean {
  return at > 0 && /^[\p{L}\p{N}][._][\p{L}\p{N}]$/u.test(text.slice(at - 1, at + 2));
}
