// What the component formats share: scripts, and a template that counts as a function named after its file.
import { posix } from "node:path";
import { Fragments } from "../shared/embedded/fragments";
import { piecesOf, type Piece, type Script } from "../shared/embedded/markup";
import type { FileFacts } from "../shared/facts";
import { scriptExtractor } from "./extract";
import { tsx, typescript } from "./language";

/** Code in a template. It is an expression, unless `prefix` and `suffix` make another statement of it. */
export interface Statement extends Piece {
  prefix?: string;
  suffix?: string;
}

export interface Component {
  scripts: Script[];
  template: Statement[];
  /** Runs at the top of the template's function. */
  setUp?: string;
  hasJsx?: boolean;
}

export function componentName(path: string): string {
  return pascalCase(posix.parse(path).name.replace(/^\d+/, "")) || "Component";
}

export function pascalCase(name: string): string {
  return name.replace(/(?:^|[^\p{L}\p{N}]+)(.?)/gu, (_, first: string) =>
    /[\p{L}\p{N}]/u.test(first) ? first.toUpperCase() : "",
  );
}

/** A handler that is only named is called; any other is a list of statements. */
export function handler(piece: Piece): Statement {
  return { ...piece, prefix: ";", suffix: /^\s*[\w$.]+\s*$/.test(piece.text) ? "();" : ";" };
}

/** Using a component is a call, as it is in JSX. */
export function componentUses(markup: string): Statement[] {
  return piecesOf(markup, /<([A-Z][\w.]*)/dg).map(handler);
}

export async function extractComponent(
  language: string,
  path: string,
  source: string,
  { scripts, template, setUp = "", hasJsx }: Component,
): Promise<FileFacts> {
  const fragments = new Fragments(source);
  for (const { text, start } of scripts) fragments.add(text, start);
  const statements = template.filter(({ text }) => text.trim()).sort((a, b) => a.start - b.start);
  fragments.addLines(`export default function ${componentName(path)}() { ${setUp}`, statements[0]?.start ?? 0);
  for (const { text, start, prefix = ";(", suffix = ");" } of statements) fragments.add(text, start, prefix, suffix);
  const last = statements.at(-1);
  fragments.addLines("}", last ? last.start + last.text.length : 0);
  const grammar = hasJsx || scripts.some(({ attributes }) => /\blang=["'][jt]sx/.test(attributes)) ? tsx : typescript;
  return fragments.locate(await scriptExtractor(grammar)(path, fragments.text, false), language);
}
