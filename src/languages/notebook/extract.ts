import { findNodeAtLocation, parseTree, type Node } from "jsonc-parser";
import { extractPython } from "../python/extract";
import { Fragments } from "../shared/embedded/fragments";
import type { Extractor, FileFacts } from "../shared/facts";
import { identifiersIn } from "../shared/mentions";

/** The code cells are one module. Lines are those of the notebook's JSON, which has one string for each line of a cell. */
export const extract: Extractor = async (path, source) => {
  const root = parseTree(source);
  const at = (node: Node | undefined, ...keys: string[]): Node | undefined => node && findNodeAtLocation(node, keys);
  const kernel =
    at(root, "metadata", "kernelspec", "language")?.value ?? at(root, "metadata", "language_info", "name")?.value;
  const fragments = new Fragments(source);
  const unreadNames: FileFacts["unreadNames"] = [];
  for (const cell of at(root, "cells")?.children ?? []) {
    const text = at(cell, "cell_type")?.value === "code" ? at(cell, "source") : undefined;
    const strings = (text?.children ?? (text ? [text] : [])).filter(({ type }) => type === "string");
    const isOther =
      !/^python/i.test(String(kernel ?? "python")) || /^%%(?!time|capture|prun)/.test(strings[0]?.value ?? "");
    for (const { value, offset } of strings as { value: string; offset: number }[]) {
      const unread = isOther ? value : (value.match(magic)?.join(" ") ?? "");
      unreadNames.push(...[...identifiersIn(unread)].map((name): [string, number] => [name, fragments.lineAt(offset)]));
      if (!isOther)
        fragments.addLines(
          value
            .replace(/\r?\n$/, "")
            .replace(/\r\n?/g, "\n")
            .replace(magic, "$1pass"),
          offset,
        );
    }
  }
  const facts = fragments.locate(await extractPython(path, fragments.text, false), "notebook");
  const isDamaged = source.trim() !== "" && !at(root, "cells");
  return { ...facts, unreadNames, unparsed: isDamaged ? [[1, fragments.lineAt(source.length)]] : facts.unparsed };
};

/** A line for IPython or the shell. */
const magic = /^([ \t]*)(?:\w+ *= *)?(?:%+[a-z]|![\w./]).*/gm;
