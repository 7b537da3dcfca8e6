import { familyOf, languageOf } from "../..";
import type { FileFacts, ProjectFiles } from "../facts";
import type { Language } from "../language";
import { scipResolution } from "../scip/resolution";
import { namesOf, type Named } from "./names";
import { SourceFile } from "./nodes";
import type { ResolutionRules } from "./rules";

/** Decoded files are dropped once they hold this many nodes, which is about 40 MB. */
const maxNodes = 400_000;

/** The project's files in the forms that resolution needs, each made on first use. */
export class SourceSet {
  private readonly decoded = new Map<string, SourceFile | undefined>();
  private nodeCount = 0;
  private readonly names = new Map<string, Map<string, Named[]>>();
  private readonly derived = new Map<string, unknown>();

  private readonly rules = new Map<Language, ResolutionRules | undefined>();

  private constructor(readonly files: ProjectFiles) {}

  static async open(files: ProjectFiles): Promise<SourceSet> {
    const sources = new SourceSet(files);
    await sources.loadRules(sources.paths());
    return sources;
  }

  /** Loads the rules of these files' languages, since resolving is synchronous. */
  async loadRules(paths: string[]): Promise<void> {
    for (const language of new Set(paths.map(languageOf)))
      if (language && !this.rules.has(language)) this.rules.set(language, await language.resolution?.());
  }

  rulesOf(path: string): ResolutionRules | undefined {
    const language = languageOf(path);
    return language ? this.rules.get(language) : scipResolution;
  }

  source(path: string): SourceFile | undefined {
    if (!this.decoded.has(path)) {
      const file = decode(path, this.files.facts(path));
      this.decoded.set(path, file);
      this.nodeCount += file?.nodes.length ?? 0;
    }
    return this.decoded.get(path);
  }

  /** Call it only between files: nodes are compared by identity. */
  trim(): void {
    if (this.nodeCount < maxNodes) return;
    this.decoded.clear();
    this.nodeCount = 0;
  }

  /** The definitions of a name in a family of languages, in the order of their paths. */
  named(family: string, name: string): Named[] {
    let index = this.names.get(family);
    if (!index) {
      this.names.set(family, (index = new Map()));
      for (const path of this.paths())
        if (familyOf(languageOf(path)) === family) addNames(index, path, this.files.facts(path));
    }
    return index.get(name) ?? [];
  }

  paths(): string[] {
    return this.remember("paths", () => [...this.files.paths()].sort());
  }

  /** Keeps something that follows from the paths and the configuration files, until one of those changes. */
  remember<T>(key: string, work: () => T): T {
    if (!this.derived.has(key)) this.derived.set(key, work());
    return this.derived.get(key) as T;
  }

  forgetLayout(): void {
    this.derived.clear();
  }

  replace(path: string, before: FileFacts | undefined): void {
    this.decoded.delete(path);
    const index = this.names.get(familyOf(languageOf(path)) ?? "");
    if (!index) return;
    const facts = this.files.facts(path);
    const touched = new Set([...namesOf(path, before), ...namesOf(path, facts)].map(([name]) => name));
    for (const name of touched) index.set(name, index.get(name)?.filter((named) => named.path !== path) ?? []);
    addNames(index, path, facts);
    for (const name of touched) index.get(name)!.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
  }
}

export function decode(path: string, facts: FileFacts | undefined): SourceFile | undefined {
  return facts?.model ? new SourceFile(path, facts) : undefined;
}

function addNames(index: Map<string, Named[]>, path: string, facts: FileFacts | undefined): void {
  for (const [name, named] of namesOf(path, facts)) if (!index.get(name)?.push(named)) index.set(name, [named]);
}
