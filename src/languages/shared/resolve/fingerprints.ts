// Says which keys an edit changes, by comparing all that other files can see of a file before and after it.
// Positions, and whatever stays inside a function's body, are no part of that.
import { Op } from "../terms/terms";
import { keys } from "./keys";
import type { Node, SourceFile } from "./nodes";

export function changedKeys(before: SourceFile | undefined, after: SourceFile | undefined): string[] {
  const [old, now] = [fingerprints(before), fingerprints(after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter((key) => old.get(key) !== now.get(key));
}

function fingerprints(file: SourceFile | undefined): Map<string, string> {
  const prints = new Map<string, string>();
  if (!file) return prints;
  const add = (key: string, print: string): void => void prints.set(key, `${prints.get(key) ?? ""}${print}\n`);
  const counts = new Map<string, number>();
  const numbered = (name: string): string => `${name}@${counts.set(name, (counts.get(name) ?? 0) + 1).get(name)}`;
  const identities = file.definitions.map(({ label, symbolId }) => numbered(`${label} ${symbolId}`));
  for (const [name, { definition, parentLabel, namespace }] of file.names())
    add(keys.name(name), `${identities[definition]} ${parentLabel} ${namespace} ${file.namespaces}`);

  // A unit is a node with a key of its own. Other nodes are spelled out inside each unit that reaches them.
  const units = new Map<Node, string>();
  const unitName = (node: Node): string => {
    if (!units.has(node)) units.set(node, numbered(`${node.op} ${node.text} ${identities[node.definition] ?? ""}`));
    return units.get(node)!;
  };
  const owners = new Set<Node>();
  const listMembers = (owner: Node, identity: string): void => {
    if (owners.has(owner)) return;
    owners.add(owner);
    add(keys.members(file.path, owner.text), owner.declarations.map(({ text }) => text).join());
    for (const member of owner.declarations)
      add(keys.declaration(file.path, member.text), `${identity} has ${unitName(member)}`);
  };
  const spell = (roots: Node[]): string => {
    const numbers = new Map(roots.map((root, at) => [root, at]));
    const reference = (kid: Node): string | number => {
      if (kid.op === Op.Declaration || kid.op === Op.Returns) return unitName(kid);
      if (!numbers.has(kid)) numbers.set(kid, numbers.size);
      return numbers.get(kid)!;
    };
    let text = "";
    for (const node of numbers.keys()) {
      const identity = node === file.module ? "module" : identities[node.definition];
      const listsMembers = identity !== undefined && (node.op === Op.Class || node.op === Op.Object);
      if (listsMembers) listMembers(node, identity);
      const kids = listsMembers ? node.kids.filter(({ op }) => op !== Op.Declaration) : node.kids;
      text += `${node.op} ${JSON.stringify(node.text)} ${node.flags} ${identity} ${kids.map(reference).join()};`;
    }
    return text;
  };

  for (const { text } of file.module.declarations) prints.set(keys.topLevel(text), "");
  add(keys.header(file.path), `${file.namespaces} ${[...file.imports]} ${spell([file.module])}`);
  for (const [unit, name] of units) {
    add((unit.op === Op.Returns ? keys.result : keys.declaration)(file.path, unit.text), `${name} ${spell([unit])}`);
  }
  return prints;
}
