// `#[cfg(…)]`. The index is the same on every machine, so x86-64 Linux with a crate's default features stands for an ordinary build.
import { posix } from "node:path";
import { firstGroups } from "../shared/manifests";
import type { Conditional } from "../shared/queried/marks";
import { Text } from "../shared/queried/text";
import type { Inference } from "../shared/resolve/inference";
import { keys } from "../shared/resolve/keys";
import type { Node } from "../shared/resolve/nodes";
import type { SourceSet } from "../shared/resolve/project";

/** Or a comment or a string, which may show one. */
const attribute = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|#\[cfg(\([\w\s=,"()+.-]*\))\](?:\s|\/\/.*|#\[[^\]]*\])*/dg;
const isSet =
  /^(unix|debug_assertions|target_has_atomic=.*|panic="unwind"|target_\w+="(linux|unix|gnu|x86_64|64|little|unknown|sse2?)")$/;

/** An attribute holds for the item after it, or in `cfg_if!` for a block. */
export function conditionalsIn(source: string): Conditional[] {
  const found: Conditional[] = [];
  attribute.lastIndex = 0;
  for (let match; (match = attribute.exec(source));) {
    if (!match[1]) continue;
    const [start, end] = match.indices![1]!;
    const next = attribute.lastIndex;
    const length = source[next] === "{" ? blockLength(source.slice(next)) : 1;
    found.push({ start: match.index, end: next + length, condition: { start, end } });
    // The attributes that were passed over may be conditions too.
    attribute.lastIndex = end;
  }
  return found;
}

function blockLength(text: string): number {
  let depth = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) if (!(depth += brace === "{" ? 1 : -1)) return index;
  return 0;
}

export function holds({ text, file }: Node, { project, dependencies }: Inference): boolean {
  dependencies.add(keys.configuration("rust"));
  const isMet = (predicate: Text): boolean => {
    const open = predicate.value.indexOf("(");
    const feature = /^feature="(.*)"$/.exec(predicate.value)?.[1];
    if (open < 0) return feature ? defaultFeatures(file.path, project).has(feature) : isSet.test(predicate.value);
    const parts = predicate.inside(open).split(",");
    if (predicate.value.startsWith("any")) return parts.some(isMet);
    return parts.every(isMet) !== predicate.value.startsWith("not");
  };
  return isMet(new Text(text.replace(/\s/g, ""), 0));
}

function defaultFeatures(path: string, project: SourceSet): Set<string> {
  const folder = posix.dirname(path);
  const manifest = posix.join(folder, "Cargo.toml");
  if (folder !== "." && !project.files.has(manifest)) return defaultFeatures(folder, project);
  return project.remember(`features of ${manifest}`, () => {
    const text = project.files.readConfig(manifest)?.replace(/#.*/g, "") ?? "";
    const table = /^\[features\]([^]*?)(?=^\[|$(?![^]))/m.exec(text)?.[1] ?? "";
    const lists = [...table.matchAll(/^"?([\w-]+)"?\s*=\s*\[([^\]]*)/gm)];
    const enables = new Map(lists.map(([, name, items]) => [name, firstGroups(items!, /["']([\w-]+)["'/]/g)]));
    const enabled = new Set(["default"]);
    for (const name of enabled) for (const other of enables.get(name) ?? []) enabled.add(other);
    return enabled;
  });
}
