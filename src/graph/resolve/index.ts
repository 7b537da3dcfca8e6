import { posix } from "node:path";
import type { ProjectFiles, Resolver } from "../facts";
import { configuredFamily, dialectFor } from "../languages/dialects";
import { familyOf } from "../languages/file-kinds";
import { EdgeFinder } from "./edges";
import { changedKeys } from "./fingerprints";
import { Inference } from "./inference";
import { keys } from "./keys";
import { decode, Project } from "./project";

/** Whether resolution reads this file, so that `Resolver.update` must hear when it changes. */
export function isConfigFile(path: string): boolean {
  return configuredFamily(path) !== undefined;
}

export function createResolver(files: ProjectFiles): Resolver {
  const project = new Project(files);
  return {
    resolve(path) {
      project.trim();
      const file = project.source(path);
      const dialect = file && dialectFor(familyOf(file.language)!);
      if (!file || !dialect) return { edges: [], externalImports: [], dependencies: [] };
      return new EdgeFinder(new Inference(project, dialect, file)).run();
    },

    update(changes) {
      const changed = new Set<string>();
      for (const { path, existed, before } of changes) {
        const configured = configuredFamily(path);
        // A file that becomes too large to read, or small enough, is as good as gone, or new.
        const cameOrWent = existed !== files.has(path) || Boolean(before) !== Boolean(files.facts(path));
        if (configured || cameOrWent) project.forgetLayout();
        if (configured) changed.add(keys.configuration(configured));
        if (cameOrWent) for (const key of layoutKeys(path)) changed.add(key);
      }
      for (const { path, before } of changes) {
        project.replace(path, before);
        for (const key of changedKeys(decode(path, before), project.source(path))) changed.add(key);
      }
      return [...changed];
    },
  };
}

function layoutKeys(path: string): string[] {
  const folders = posix.dirname(path).split("/");
  const found = [keys.stem(path), ...folders.map(keys.folder)];
  // These files stand for their folder.
  if (/(^|\/)(index|__init__|mod)\.[^/]*$/.test(path)) found.push(keys.stem(folders.at(-1)!));
  if (/(^|\/)__init__\.pyi?$/.test(path)) found.push(keys.configuration("python"));
  return found;
}
