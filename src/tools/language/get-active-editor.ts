import { z } from "zod";
import { shorten } from "../../base/words";
import type { Position } from "../../host/language";
import { isHidden } from "../../services/lsp/describe";
import { defineTool } from "../tool";

function oneBased({ line, character }: Position): Position {
  return { line: line + 1, character: character + 1 };
}

export const getActiveEditor = defineTool({
  name: "get_active_editor",
  group: "language",
  effect: "read",
  live: true,
  needsEditor: true,
  description: "What the user is looking at: file, cursor, selection, visible lines and open tabs.",
  input: z.object({}),
  display: { icon: "window", label: "Look at the editor" },
  run(_args, { host, workspace }) {
    const active = host.editor?.language?.activeEditor();
    const openFiles = (host.editor?.language?.openFiles() ?? [])
      .filter((file) => !isHidden(workspace, file))
      .map((file) => workspace.display(file));
    const tabs = openFiles.length ? [`Open tabs: ${shorten(openFiles.join(", "), 1000)}`] : [];
    if (!active) return { text: ["No text editor is active.", ...tabs].join("\n"), data: { openFiles } };

    const verdict = active.file ? workspace.judge(active.file, "read") : undefined;
    if (verdict && verdict.kind !== "allowed")
      return { text: [`The active file is not shown: ${verdict.message}`, ...tabs].join("\n"), data: { openFiles } };
    const { languageId, dirty, selectedText } = active;
    const filePath = verdict?.path.display ?? active.title;
    const cursor = oneBased(active.cursor);
    const selection = {
      start: oneBased(active.selection.start),
      end: oneBased(active.selection.end),
      text: selectedText,
    };
    const visibleRanges = active.visibleRanges.map(({ start, end }) => ({
      startLine: start.line + 1,
      endLine: end.line + 1,
    }));
    const lines = [
      `${filePath}:${cursor.line}:${cursor.character} (${languageId}${dirty ? ", unsaved changes" : ""})`,
      `Visible lines: ${visibleRanges.map(({ startLine, endLine }) => `${startLine}-${endLine}`).join(", ")}`,
      ...tabs,
      selectedText
        ? `Selected, lines ${selection.start.line}-${selection.end.line}:\n${shorten(selectedText, 8000)}`
        : "Nothing is selected.",
    ];
    return {
      text: lines.join("\n"),
      data: { filePath, languageId, dirty, cursor, selection, visibleRanges, openFiles },
    };
  },
});
