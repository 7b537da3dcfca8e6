import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { DeniedError, ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import { indexFolderOf, summaryFileIn, type IndexSummary } from "../graph/store/location";
import { projectDataFolder, realPath, relativeInside } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import type { IndexTarget, KnownProject, TargetProject } from "./contract";
import type { ProjectRegistry } from "./registry";

/** Works out which project a call means. Only the workspace's folders and registered projects can be reached. */
export class Targets {
  constructor(
    private readonly workspace: Workspace,
    private readonly registry: ProjectRegistry,
    private readonly dataHome: string,
  ) {}

  async known(): Promise<KnownProject[]> {
    const registered = await this.registry.list();
    const unregistered = this.workspace.roots.filter((root) => !registered.some((it) => it.path === root.path));
    return [...unregistered, ...registered].map(({ name, path: root }, at) => ({
      name,
      path: root,
      collection: path.basename(projectDataFolder(this.dataHome, root)),
      registered: at >= unregistered.length,
      current: this.workspace.roots.some((it) => it.path === root),
      exists: existsSync(root),
      index: this.summaryOf(root),
    }));
  }

  /** Every project that a call covers. Only `@current` in a workspace of several folders gives more than one. */
  async resolve(target: IndexTarget = {}, paths: string[] = []): Promise<TargetProject[]> {
    if (target.root) return [this.place(target.root, "given directly")];
    const name = target.collection ?? (target.project === "@current" ? undefined : target.project);
    if (name !== undefined)
      return [await this.byName(name, target.collection === undefined ? "project" : "collection")];
    if (target.path !== undefined) return [await this.byPath(target.path)];
    const how = this.workspace.roots.length > 1 ? "a folder of the workspace" : "the workspace folder";
    const places = this.workspace.roots.map((root) => this.place(root.path, `@current is ${how}`));
    const named = places.filter(({ prefix }) => prefix && paths.some((given) => given.startsWith(prefix)));
    return named.length ? named : places;
  }

  private async byName(name: string, kind: "project" | "collection"): Promise<TargetProject> {
    const known = await this.known();
    const root =
      known.find((it) => it.registered && it.name === name) ??
      known.find((it) => it.collection === name) ??
      this.workspace.roots.find((it) => it.name === name);
    if (root) return this.place(root.path, `${kind} ${name}`);
    const hint = didYouMean(
      similarNames(
        name,
        known.map((it) => it.name),
      ),
    );
    throw new ToolError(`No ${kind} of code is named ${name}.${hint}`, {
      advice: {
        model: "list_projects shows them; register_project adds one.",
        user: "`codebuddy projects` lists them.",
      },
    });
  }

  private async byPath(given: string): Promise<TargetProject> {
    if (given.includes("\0")) throw new ToolError("A path cannot hold a NUL character.");
    const absolute = realPath(this.workspace.absolute(given));
    const roots = [...this.workspace.roots, ...(await this.registry.list())].map((it) => it.path);
    const [root] = roots.filter((it) => relativeInside(it, absolute) !== undefined).sort((a, b) => b.length - a.length);
    if (!root)
      throw new DeniedError(`${given} is outside the workspace and is no registered project.`, {
        advice: { model: "Use register_project first." },
      });
    return { ...this.place(root, `path ${given}`), within: relativeInside(root, absolute) };
  }

  private place(root: string, how: string): TargetProject {
    const folder = this.workspace.roots.find((it) => it.path === root);
    const prefix = folder && this.workspace.roots.length > 1 ? `${folder.name}/` : "";
    return { root, prefix, inWorkspace: folder !== undefined, how };
  }

  private summaryOf(root: string): IndexSummary | undefined {
    try {
      return JSON.parse(readFileSync(summaryFileIn(indexFolderOf(this.dataHome, root)), "utf8")) as IndexSummary;
    } catch {
      return undefined;
    }
  }
}

// In a workspace of several folders a path is led by its folder's name, which a project knows nothing of.

function mapStrings(value: unknown, map: (text: string, key: string) => string, key = ""): unknown {
  if (typeof value === "string") return map(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map, key));
  // `metadata` and `schema` hold what a user wrote in a collection.
  if (!value || typeof value !== "object" || key === "metadata" || key === "schema") return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, map, name)]));
}

/** Takes the folder's name off the arguments that the caller says are paths. */
export function withoutPrefix(args: unknown, paths: string[], prefix: string): unknown {
  const led = paths.filter((given) => prefix && given.startsWith(prefix));
  const isLed = (text: string): boolean => led.some((given) => text === given || text.startsWith(`${given}:`));
  return led.length ? mapStrings(args, (text) => (isLed(text) ? text.slice(prefix.length) : text)) : args;
}

/** The keys under which operations give paths. */
const pathResult = /^(paths?|files?|file_?[pP]ath|targetFile|relativePath|changed_files|\w+\.file_path)$/;

export function withPrefix(result: unknown, prefix: string): unknown {
  // A path in another folder is given as `../name/path`.
  const withFolder = (text: string): string => (text.startsWith("../") ? text.slice("../".length) : prefix + text);
  return prefix ? mapStrings(result, (text, key) => (text && pathResult.test(key) ? withFolder(text) : text)) : result;
}
