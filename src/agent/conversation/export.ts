import { fenceFor } from "../../base/fence";
import type { TranscriptItem } from "../../protocol/transcript";

function fenced(text: string): string {
  const fence = fenceFor(text);
  return `${fence}\n${text}\n${fence}`;
}

function markdownOf(item: TranscriptItem): string {
  switch (item.kind) {
    case "user":
      return [
        `## You\n\n${item.message.text}`,
        ...(item.message.attachments ?? []).map(({ label, text }) => fenced(`${label}\n${text}`)),
      ].join("\n\n");
    case "assistant":
      return item.text && `## ${item.agent === "main" ? "CodeBuddy" : item.agent}\n\n${item.text}`;
    case "tool":
      return `**${item.agent}: ${item.name}** (${item.status})\n\n${fenced(`${JSON.stringify(item.args)}\n\n${item.text}`)}`;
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
    case "usage":
      return "";
  }
}

export function exportMarkdown(title: string, items: readonly TranscriptItem[]): string {
  return `${[`# ${title}`, ...items.map(markdownOf)].filter(Boolean).join("\n\n")}\n`;
}
