import { applyEdits, modify, type Edit } from "jsonc-parser";
import { ToolError } from "./errors";
import { readTextIfExists, writeAtomic } from "./files";
import { parseJsonc } from "./jsonc";
import { withLock } from "./lock";

/** Sets one value in a JSON file that a person keeps, leaving their comments and layout. One that does not parse is refused. */
export function setJsonValue(file: string, path: string[], value: unknown): Promise<void> {
  return withLock(file, async () => {
    const text = (await readTextIfExists(file)) ?? "";
    const json = parseJsonc(text);
    if (json.kind === "invalid")
      throw new ToolError(`${file}:${json.line} is not JSON (${json.problem}). Fix it first.`);
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    let edits: Edit[];
    try {
      edits = modify(text, path, value, { formattingOptions });
    } catch (cause) {
      throw new ToolError(`${file} has no object in which to set ${path.join(".")}. Fix it first.`, { cause });
    }
    await writeAtomic(file, applyEdits(text, edits));
  });
}
