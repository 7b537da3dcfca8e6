import { visit } from "jsonc-parser";

/** The text of the cells, each string on the line where the JSON has it. Outputs and the rest become blank lines. */
export function readableText(source: string): string {
  const lines: string[] = [];
  visit(source, {
    onLiteralValue(value: unknown, _offset, _length, line, _column, pathOf) {
      const [list, , field] = pathOf();
      if (list !== "cells" || field !== "source" || typeof value !== "string") return;
      lines[line] = (lines[line] ? `${lines[line]} ` : "") + value.trimEnd().replace(/[\r\n]+/g, " ");
    },
  });
  return lines.join("\n");
}
