import { fenceFor } from "../../base/fence";
import type { Image, TranscriptItem } from "../../protocol/transcript";
import { receiptMarkdown } from "../../services/verify/receipt";

function fenced(text: string): string {
  const fence = fenceFor(text);
  return `${fence}\n${text}\n${fence}`;
}

/** Inside the text, so that the export stays one file. */
function pictures(images: Image[] = []): string[] {
  return images.map(({ mimeType, data }, at) => `![Image ${at + 1}](<data:${mimeType};base64,${data}>)`);
}

function markdownOf(item: TranscriptItem, speaker: string): string {
  switch (item.kind) {
    case "user":
      return [
        `## You\n\n${item.message.text}`,
        ...(item.message.attachments ?? []).map(({ label, text }) => fenced(`${label}\n${text}`)),
        ...pictures(item.message.images),
      ].join("\n\n");
    case "assistant":
      return item.text && `## ${speaker}\n\n${item.text}`;
    case "tool":
      return [
        `**${speaker}: ${item.name}** (${item.status})`,
        fenced(`${JSON.stringify(item.args)}\n\n${item.text}`),
        ...pictures(item.images),
      ].join("\n\n");
    case "approval":
      return `**${item.request.title}** ${item.answer?.choice ?? item.status}\n\n${fenced(item.request.subject)}`;
    case "review":
      return `**Changes**\n\n${fenced([item.label, ...item.paths].join("\n"))}`;
    case "question":
      return `**Question**\n\n${item.question}\n\n**Answer**\n\n${item.answer ?? item.status}`;
    case "plan":
      return `## Plan\n\n${item.text}`;
    case "notice":
      return `> ${item.text.replaceAll("\n", "\n> ")}`;
    case "receipt":
      return item.receipt ? receiptMarkdown(item.receipt).trimEnd() : "";
    case "usage":
      return "";
  }
}

/** Subagents work side by side, so each one's rows are gathered under the call that started it, and numbered. */
export function exportMarkdown(title: string, items: readonly TranscriptItem[]): string {
  const byParent = Map.groupBy(items, ({ parentId }) => parentId);
  const calls = items.map(({ id }) => id).filter((id) => byParent.has(id));
  const sectionsOf = (item: TranscriptItem): string[] => {
    const speaker =
      item.parentId && "agent" in item ? `${item.agent} (subagent ${calls.indexOf(item.parentId) + 1})` : "CodeBuddy";
    return [markdownOf(item, speaker), ...(byParent.get(item.id) ?? []).flatMap(sectionsOf)];
  };
  const sections = (byParent.get(undefined) ?? []).flatMap(sectionsOf);
  return `${[`# ${title}`, ...sections].filter(Boolean).join("\n\n")}\n`;
}
