import { posix } from "node:path";
import { declaredAtTop, extensions, inOwnFile } from "../shared/queried/resolution";
import type { Inference } from "../shared/resolve/inference";
import { keys } from "../shared/resolve/keys";
import { foreign, hitsOf } from "../shared/resolve/lookup";
import type { Node } from "../shared/resolve/nodes";
import type { SourceSet } from "../shared/resolve/project";
import type { ResolutionRules } from "../shared/resolve/rules";
import { notKnown } from "../shared/resolve/values";
import { Flag, Op } from "../shared/terms/terms";
import { isBuiltByDefault } from "./build-tags";

export const resolution: ResolutionRules = {
  importOf(node, { project, dependencies }) {
    dependencies.add(keys.configuration("go"));
    const home = modulesOf(project).find(({ name }) => `${node.text}/`.startsWith(`${name}/`));
    return home
      ? [{ kind: "package", node, name: posix.join(home.folder, `.${node.text.slice(home.name.length)}`) }]
      : notKnown;
  },
  packageName: (specifier) => specifier,
  packageOf: ({ path }) => posix.dirname(path),
  global(node, inference) {
    const own = inOwnFile(node, inference);
    if (own.hits.length) return own;
    const { path, namespace } = node.file;
    const found = declaredAtTop(
      node.text,
      inference,
      (named) => named.namespace === namespace && canSee(path, named.path),
    );
    return found.length ? hitsOf(found) : foreign;
  },
  moduleMember(module, name, declared, inference) {
    if (module.kind !== "package") return declared;
    const isInside = (path: string): boolean =>
      posix.dirname(path) === module.name && (!isTest(path) || canSee(inference.file.path, path));
    const found = declaredAtTop(
      name,
      inference,
      ({ path, namespace }) => isInside(path) && namespace !== "main" && !namespace?.endsWith("_test"),
    );
    return found.length ? hitsOf(found) : foreign;
  },
  extensions: (owner, inference) =>
    extensions(owner, inference, (path) => posix.dirname(path) === posix.dirname(owner.file.path)),
  implicitInterfaces,
  isBuiltByDefault,
};

function isTest(path: string): boolean {
  return path.endsWith("_test.go");
}

function canSee(from: string, path: string): boolean {
  return posix.dirname(path) === posix.dirname(from) && (!isTest(path) || isTest(from));
}

/** Longest name first, since one module may lie inside another. */
function modulesOf(project: SourceSet): { name: string; folder: string }[] {
  return project.remember("go modules", () =>
    project
      .paths()
      .filter((path) => posix.basename(path) === "go.mod")
      .flatMap((path) => {
        const name = /^\s*module\s+"?([^\s"]+)/m.exec(project.files.readConfig(path) ?? "")?.[1];
        return name ? { name, folder: posix.dirname(path) } : [];
      })
      .sort((a, b) => b.name.length - a.name.length),
  );
}

/** The project's interfaces whose methods a type has, by name and by the number of parameters and results. */
function implicitInterfaces(owner: Node, inference: Inference): Node[] {
  if (owner.flags & Flag.Interface) return [];
  const own = methodSet(owner, inference);
  const candidates = new Set<Node>();
  for (const name of own.keys()) {
    for (const { path, parent, parentLabel } of inference.named(name)) {
      if (parentLabel === "Interface")
        for (const found of inference.project.source(path)!.classAt(parent!) ?? []) candidates.add(found);
    }
  }
  return [...candidates].filter((contract) =>
    [...methodSet(contract, inference)].every(([name, shape]) => own.get(name) === shape),
  );
}

function methodSet(owner: Node, inference: Inference): Map<string, string> {
  const methods = new Map<string, string>();
  for (const { kind, node } of inference.hierarchy.lineage(owner).toReversed()) {
    if (kind !== "instance") continue;
    inference.dependOn(node.file, node.text);
    inference.dependOn(node.file, node.text, keys.members);
    for (const declared of node.declarations) {
      const value = declared.kid(0);
      if (value.op !== Op.Function) continue;
      inference.dependOn(node.file, declared.text);
      methods.set(
        declared.text,
        `${value.kid(0).kids.length} ${value.kid(1).op === Op.Tuple ? value.kid(1).kids.length : 1}`,
      );
    }
  }
  return methods;
}
