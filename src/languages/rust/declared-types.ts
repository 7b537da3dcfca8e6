import { Mark } from "../shared/queried/marks";

/**
 * Marks the types that a file's macros declare. A type that has methods of its own here, and that the file neither
 * declares nor can have imported, comes from the first macro that is given its name.
 */
export function markDeclaredTypes({ children }: Mark, source: string): void {
  const textOf = ({ start, end }: Pick<Mark, "start" | "end">): string => source.slice(start, end);
  const imports = children.filter(({ role }) => role === "import").map(textOf);
  if (imports.some((text) => text.includes("*"))) return;
  const known = new Set(imports.flatMap((text) => text.match(/\w+/g) ?? []));
  const owners = new Set<string>();
  for (const mark of children) {
    const name = mark.part("name");
    if (!name || mark.part("implements")) continue;
    (mark.role === "extension" ? owners : known).add(textOf(name).replace(/<.*/s, ""));
  }
  for (const name of owners) {
    if (known.has(name) || !/^\w+$/.test(name)) continue;
    const mention = new RegExp(String.raw`\b${name}\b(?<!\/\/.*)`);
    const at = children.findIndex((mark) => mark.role === "call" && mention.test(textOf(mark)));
    const macro = children[at];
    if (!macro) continue;
    const start = macro.start + textOf(macro).search(mention);
    const type = new Mark("class", macro.start, macro.end);
    type.add("name", { start, end: start + name.length });
    // Its name is declared there, even if brackets follow it.
    const misread = macro.children.findIndex((child) => child.start === start);
    if (misread >= 0) macro.children.splice(misread, 1);
    children.splice(at, 0, type);
  }
}
