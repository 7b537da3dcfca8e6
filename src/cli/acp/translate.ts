// Between CodeBuddy's messages and rows, and those of the Agent Client Protocol.
import { fileURLToPath } from "node:url";
import type { ContentBlock, McpServer, ToolCall, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { parsePatch } from "diff";
import type { Core } from "../../app/core";
import type { ReviewRequest } from "../../protocol/review";
import type { TranscriptItem, UserMessage } from "../../protocol/transcript";
import type { Workspace } from "../../workspace/workspace";

export const textBlock = (text: string): ContentBlock => ({ type: "text", text });

export function messageOfPrompt(blocks: ContentBlock[], workspace: Workspace): UserMessage {
  const named = (uri: string): string =>
    uri.startsWith("file:") ? workspace.display(fileURLToPath(uri)) + new URL(uri).hash : uri;
  const message: Required<Pick<UserMessage, "text" | "images" | "attachments">> = {
    text: "",
    images: [],
    attachments: [],
  };
  for (const block of blocks) {
    if (block.type === "text") message.text += block.text;
    else if (block.type === "image") message.images.push({ mimeType: block.mimeType, data: block.data });
    else if (block.type === "resource_link") message.text += `@${named(block.uri)}`;
    else if (block.type === "resource") {
      const label = named(block.resource.uri);
      message.text += `@${label}`;
      if ("text" in block.resource) message.attachments.push({ label, text: block.resource.text });
    }
  }
  return message;
}

/** The client's servers, as `codebuddy.mcp.servers` has them. */
export function serverSettings(servers: McpServer[]): Record<string, object> {
  const byName = (pairs: { name: string; value: string }[]): object =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  return Object.fromEntries(
    servers.map((server) => [
      server.name,
      "url" in server
        ? { type: server.type, url: server.url, headers: byName(server.headers) }
        : { command: server.command, args: server.args, env: byName(server.env) },
    ]),
  );
}

const kindsByGroup: Record<string, ToolKind> = {
  edit: "edit",
  terminal: "execute",
  debug: "execute",
  web: "fetch",
  files: "search",
  graph: "search",
  search: "search",
};

export function toolCallOf(item: Extract<TranscriptItem, { kind: "tool" }>, { tools, workspace }: Core): ToolCall {
  const { id, name, args, status, text, agent, parentId } = item;
  const { label, subject } = tools.display(name, args);
  const group = tools.builtIn.find((tool) => tool.name === name)?.group ?? "";
  return {
    toolCallId: id,
    title: `${parentId ? `${agent}: ` : ""}${label} ${subject}`.trim(),
    kind: name === "analyze_files_for_question" ? "read" : (kindsByGroup[group] ?? "other"),
    status: status === "running" ? "in_progress" : status === "ok" || status === "cached" ? "completed" : "failed",
    rawInput: args,
    locations: typeof args.filePath === "string" ? [{ path: workspace.absolute(args.filePath) }] : [],
    content: text ? [{ type: "content", content: textBlock(text) }] : [],
  };
}

/** Each hunk of a change, with its context. */
export function diffsOf({ diff }: ReviewRequest, workspace: Workspace): ToolCallContent[] {
  return parsePatch(diff).flatMap(({ oldFileName, newFileName, hunks }) => {
    const name = (newFileName === "/dev/null" ? oldFileName : newFileName) ?? "";
    return hunks.map(({ lines }): ToolCallContent => {
      const side = (sign: string): string =>
        lines
          .filter((line) => line[0] === " " || line[0] === sign)
          .map((line) => `${line.slice(1)}\n`)
          .join("");
      return {
        type: "diff",
        path: workspace.absolute(name.replace(/^[ab]\//, "")),
        oldText: oldFileName === "/dev/null" ? null : side("-"),
        newText: side("+"),
      };
    });
  });
}
