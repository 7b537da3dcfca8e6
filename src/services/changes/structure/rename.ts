import type { Node } from "web-tree-sitter";
import { ToolError } from "../../../base/errors";
import type { Splice } from "../text/lines";
import { declarationsIn, type Declaration } from "./declarations";

const isField = (node: Node, field: string): boolean => node.parent?.childForFieldName(field)?.id === node.id;

/** What stands before the dot of `object.name`; undefined for a name on its own. */
function objectOf(name: Node): string | undefined {
  const dot = name.previousSibling;
  if (!dot || !/^(\??\.|->|::)$/.test(dot.text)) return undefined;
  return (dot.previousSibling ?? name.parent?.previousSibling)?.text ?? "";
}

/** A key or a keyword argument, which only happens to be spelled the same. */
function isLabel(name: Node): boolean {
  return (
    (name.type === "property_identifier" && isField(name, "key")) ||
    (name.parent?.type === "keyword_argument" && isField(name, "name"))
  );
}

function isBinding(name: Node): boolean {
  const type = name.parent?.type ?? "";
  const assigned = /^(for_|short_var|range_)/.test(type) || isField(name, "pattern") || isField(name, "parameter");
  const defaulted = isField(name, "value") || isField(name, "right") || isField(name, "type");
  return !defaulted && (assigned || /parameter|pattern|^import|catch/.test(type) || name.type.endsWith("_pattern"));
}

/**
 * Renames a declaration and the uses in its file that syntax alone ties to it: `this.name` inside a member's class, and
 * the bare name where nothing else in the file binds it. Gives the lines of the other mentions.
 */
export function renameInFile(root: Node, target: Declaration, newName: string): { splices: Splice[]; left: number[] } {
  const old = target.name.text;
  const all = declarationsIn(root);
  const scope = target.qualifiedName.slice(0, -old.length);
  if (all.some(({ qualifiedName }) => qualifiedName === scope + newName)) {
    throw new ToolError(`${scope}${newName} is already declared in this file. Choose another name.`);
  }
  const mentions: Node[] = [];
  for (let at = root.text.indexOf(old), text = root.text; at >= 0; at = text.indexOf(old, at + 1)) {
    const node = root.namedDescendantForIndex(root.startIndex + at, root.startIndex + at + old.length);
    if (node?.text === old && /identifier|^(name|constant|word)$/.test(node.type) && !isLabel(node))
      mentions.push(node);
  }
  const others = mentions.filter(({ id }) => id !== target.name.id);
  const declared = new Set(all.map(({ name }) => name.id));
  const shadowed = others.some((name) => declared.has(name.id) || isBinding(name));
  const inside = (node: Node, outer: Node): boolean =>
    outer.startIndex <= node.startIndex && node.endIndex <= outer.endIndex;
  const owner = all.findLast(({ node }) => node.id !== target.node.id && inside(target.node, node))?.node;
  const isMember = owner ? !/function|method|declarator/.test(owner.type) : scope !== "";
  const belongs = (name: Node): boolean => {
    if (owner && !inside(name, owner)) return false;
    const object = objectOf(name);
    return isMember ? /^(\$?this|self|cls|Self)$/.test(object ?? "") : object === undefined && !shadowed;
  };
  const spell = (name: Node): string =>
    name.type === "shorthand_property_identifier" ? `${old}: ${newName}` : newName;
  return {
    splices: [target.name, ...others.filter(belongs)].map((name) => ({
      start: name.startIndex,
      end: name.endIndex,
      text: spell(name),
    })),
    left: [...new Set(others.filter((name) => !belongs(name)).map((name) => name.startPosition.row + 1))],
  };
}
