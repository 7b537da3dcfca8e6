import { expect } from "vitest";
import type { FileFacts, ProjectFiles, ResolvedFile } from "../../../src/languages/shared/facts";
import { extractFile } from "../../../src/languages/extract-file";
import { languageOf } from "../../../src/languages";
import { createResolver } from "../../../src/languages/shared/resolve";

/** A project in memory. Its facts pass through JSON, as they do on their way to the store. */
export class MemoryProject implements ProjectFiles {
  readonly texts = new Map<string, string>();
  private readonly extracted = new Map<string, FileFacts>();

  paths = () => this.texts.keys();
  has = (path: string) => this.texts.has(path);
  facts = (path: string) => this.extracted.get(path);
  readConfig = (path: string) => this.texts.get(path);

  async write(path: string, text: string | undefined) {
    const change = { path, existed: this.has(path), before: this.facts(path) };
    this.texts.delete(path);
    this.extracted.delete(path);
    if (text === undefined) return change;
    this.texts.set(path, text);
    if (languageOf(path)) this.extracted.set(path, JSON.parse(JSON.stringify(await extractFile(path, text))));
    return change;
  }

  /** Names a definition as the store does: by its label, its id and which of the definitions with both it is. */
  describe(path: string, index: number) {
    const { definitions } = this.facts(path)!;
    if (index < 0) return path;
    const { label, symbolId } = definitions[index]!;
    const repeat = definitions.slice(0, index).filter((other) => other.symbolId === symbolId && other.label === label);
    return `${path} ${label} ${symbolId} ${repeat.length}`;
  }

  rows(path: string, { edges, externalImports }: ResolvedFile) {
    const rows = edges.map(
      ({ type, source, targetFile, target, line, column, tier, confidence }) =>
        `${this.describe(path, source)} ${type} ${this.describe(targetFile, target)} ${line}:${column} ${tier} ${confidence}`,
    );
    return [...rows, ...externalImports];
  }
}

/** Splits a fixture at its `// file: path` lines, and takes its common indentation off. */
export function filesOf(fixture: string): [path: string, text: string][] {
  const indent = /\n( *)\S/.exec(fixture)![1]!;
  const [, ...parts] = fixture.replaceAll(`\n${indent}`, "\n").split(/^\/\/ file: (.*)\n/m);
  return parts.flatMap((part, at) => (at % 2 ? [] : [[part, parts[at + 1]!]]));
}

const marker = /«(=|\?)?(\w*)»/g;

/**
 * Checks every call in a fixture. `«=a»` stands before the name of a definition, `«a»` before the name in a call that
 * certainly reaches it, and `«?a»` in one that possibly does. A call with no marker must have no edge.
 *
 * `others` gives, for any other types of edge, all the edges of that type as `source > target`.
 */
export async function check(fixture: string, others: Record<string, string[]> = {}) {
  const project = new MemoryProject();
  const labels = new Map<string, string>();
  const expected: string[] = [];
  for (const [path, marked] of filesOf(fixture)) {
    for (const found of marked.matchAll(marker)) {
      const [, sign = "", label] = found;
      const lines = marked.slice(0, found.index).replace(marker, "").split("\n");
      const place = `${path}:${lines.length}:${lines.at(-1)!.length + 1}`;
      if (sign === "=") labels.set(place, label!);
      else expected.push(`${place} ${sign}${label}`);
    }
    await project.write(path, marked.replace(marker, ""));
    expect(project.facts(path)?.unparsed ?? [], `unparsed lines of ${path}`).toEqual([]);
  }

  const resolver = await createResolver(project);
  const edges = [...project.paths()].flatMap((path) => resolver.resolve(path).edges.map((edge) => ({ path, ...edge })));
  const calls = edges
    .filter(({ type }) => type === "CALLS")
    .map(({ path, line, column, tier, targetFile, target }) => {
      const { nameLine, nameColumn, symbolId } = project.facts(targetFile)!.definitions[target]!;
      const label = labels.get(`${targetFile}:${nameLine}:${nameColumn}`) ?? `(${symbolId} in ${targetFile})`;
      return `${path}:${line}:${column} ${tier === "inferred" ? "?" : ""}${label}`;
    });
  expect(calls.sort()).toEqual(expected.sort());

  const name = (path: string, index: number) => project.facts(path)!.definitions[index]?.symbolId ?? path;
  for (const [type, rows] of Object.entries(others)) {
    const found = edges.filter((edge) => edge.type === type);
    const described = found.map(
      ({ path, source, targetFile, target }) => `${name(path, source)} > ${name(targetFile, target)}`,
    );
    expect(described.sort(), type).toEqual(rows.toSorted());
  }
}
