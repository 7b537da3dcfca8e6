// Characters that a model cannot tell from their ASCII twins, or does not write back as it read them.
const twins: [RegExp, string][] = [
  [/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " "],
  [/[\u2018-\u201b]/g, "'"],
  [/[\u201c-\u201f]/g, '"'],
  [/[\u2010-\u2015\u2212]/g, "-"],
];

/** A text with special spaces, quotes and dashes as ASCII. Its length stays the same. */
export function foldLookalikes(text: string): string {
  return twins.reduce((folded, [special, plain]) => folded.replace(special, plain), text);
}
