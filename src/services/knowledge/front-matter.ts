import { isMap, isNode, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { splitLines } from "../../base/lines";

export type FrontMatter<Fields> =
  { kind: "parsed"; fields: Fields; body: string } | { kind: "invalid"; line: number; problem: string };

/** The YAML library takes quadratic time over aliases and errors. */
const maxHeaderLength = 16_000;

/**
 * People write `description: Use when: …` and `argument-hint: [a] [b]`, which other agents take and YAML does not. An
 * entry that is not YAML, and not plainly meant as a quoted text, a list or a map, is taken as text.
 */
function withLooseValuesQuoted(yaml: string): string {
  // A glob such as `*.ts` or `**/*.py` would be an alias.
  const withGlobs = yaml.replace(
    /^([\w-]+:|[ \t]*-)[ \t]+(\*(?![\w-]+[ \t]*$).*)/gm,
    (_entry, lead: string, glob: string) => `${lead} ${JSON.stringify(glob.trim())}`,
  );
  return withGlobs.replace(/^([\w-]+):[ \t]+(\S.*(?:\n[ \t]+\S.*)*)/gm, (entry, key: string, value: string) => {
    const isUnclosed = /^(["'])(?![^]*\1)|^\[[^\]]*$|^\{[^}]*$/.test(value);
    const isText =
      !isUnclosed && !/^[|>&]/.test(value) && parseDocument(entry, { logLevel: "silent" }).errors.length > 0;
    // The same number of lines, so that a later error is reported at its own.
    return isText
      ? `${key}: ${JSON.stringify(value.trim().replace(/\s*\n\s*/g, " "))}${value.replace(/[^\n]/g, "")}`
      : entry;
  });
}

/** Splits a Markdown file into its YAML header, checked against `schema`, and its body. The header may be absent if all its fields may. */
export function parseFrontMatter<Fields>(text: string, schema: z.ZodType<Fields>): FrontMatter<Fields> {
  const lines = splitLines(text);
  const start = lines.findIndex((line) => line.trim() !== "");
  if (lines[start]?.trim() !== "---") {
    const { data: fields } = schema.safeParse({});
    const problem = "it must begin with front matter between two --- lines";
    return fields ? { kind: "parsed", fields, body: lines.join("\n").trim() } : { kind: "invalid", line: 1, problem };
  }
  const end = lines.findIndex((line, index) => index > start && /^(---|\.\.\.)\s*$/.test(line));
  if (end < 0) return { kind: "invalid", line: start + 1, problem: "its front matter is never closed with ---" };

  const header = lines.slice(start + 1, end).join("\n");
  if (header.length > maxHeaderLength) {
    const problem = "its front matter is over 16,000 characters. Move the long text below it";
    return { kind: "invalid", line: start + 1, problem };
  }

  const lineCounter = new LineCounter();
  const yaml = withLooseValuesQuoted(header);
  const document = parseDocument(yaml, { lineCounter, prettyErrors: false, logLevel: "silent" });
  const invalid = (offset: number, problem: string): FrontMatter<Fields> => ({
    kind: "invalid",
    line: start + 1 + Math.max(1, lineCounter.linePos(offset).line),
    problem,
  });
  const [error] = document.errors;
  if (error) return invalid(error.pos[0], `its front matter is not YAML (${error.message})`);
  if (document.contents && !isMap(document.contents))
    return invalid(0, "its front matter must hold `key: value` lines");
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: 20 }) ?? {};
  } catch {
    return invalid(0, "its front matter has an alias that leads nowhere, or too many");
  }
  const parsed = schema.safeParse(value, { error: (issue) => (issue.input === undefined ? "is missing" : undefined) });
  if (parsed.success)
    return {
      kind: "parsed",
      fields: parsed.data,
      body: lines
        .slice(end + 1)
        .join("\n")
        .trim(),
    };
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  const node = document.get(path[0], true);
  return invalid(isNode(node) ? (node.range?.[0] ?? 0) : 0, `${path.join(".")}: ${message}`);
}
