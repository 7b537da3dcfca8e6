import { posix } from "node:path";
import { familiesConfiguredBy, familyOf, languageOf } from "../..";
import type { ProjectFiles, ResolvedFile, Resolver } from "../facts";
import { UsualBuild, withAlternatives } from "./builds";
import { EdgeFinder } from "./edges";
import { changedKeys } from "./fingerprints";
import { Inference } from "./inference";
import { keys } from "./keys";
import { decode, SourceSet } from "./project";
import type { ResolutionRules } from "./rules";

export async function createResolver(files: ProjectFiles): Promise<Resolver> {
  const sources = await SourceSet.open(files);
  return {
    resolve(path) {
      sources.trim();
      const inference = Inference.of(sources, path);
      if (!inference) return { edges: [], externalImports: [], unresolved: [], dependencies: [] };
      const resolved = edgesOf(inference);
      for (const [name, line] of files.facts(path)?.unreadNames ?? []) resolved.unresolved.push([name, "unread", line]);
      return resolved;
    },

    async update(changes) {
      await sources.loadRules(changes.map(({ path }) => path));
      const changed = new Set<string>();
      for (const { path, existed, before } of changes) {
        const configured = familiesConfiguredBy(path);
        // A file that becomes too large to read, or small enough, is as good as gone, or new.
        const cameOrWent = existed !== files.has(path) || Boolean(before) !== Boolean(files.facts(path));
        if (configured.length || cameOrWent) sources.forgetLayout();
        for (const family of configured) changed.add(keys.configuration(family));
        if (cameOrWent) for (const key of layoutKeys(path, sources.rulesOf(path))) changed.add(key);
      }
      for (const { path, before } of changes) {
        sources.replace(path, before);
        for (const key of changedKeys(decode(path, before), sources.source(path))) changed.add(key);
      }
      return [...changed];
    },
  };
}

function edgesOf(inference: Inference): ResolvedFile {
  const { project, rules, file } = inference;
  if (rules.holds && rules.isBuiltByDefault?.(file)) inference.build = new UsualBuild(inference);
  const usual = new EdgeFinder(inference).run();
  if (!inference.build?.hasAlternatives) return usual;
  return withAlternatives(usual, new EdgeFinder(new Inference(project, rules, file)).run());
}

function layoutKeys(path: string, rules: ResolutionRules | undefined): string[] {
  const folders = posix.dirname(path).split("/");
  const found = [keys.stem(path), ...folders.map(keys.folder)];
  if (rules?.folderModule?.test(posix.basename(path))) {
    found.push(keys.stem(folders.at(-1)!));
    if (rules.folderModulesMakePackages) found.push(keys.configuration(familyOf(languageOf(path))!));
  }
  return found;
}
