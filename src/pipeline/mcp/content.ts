// What an MCP server sends, as text and images that every model takes.
import type { CallToolResult, ContentBlock, ReadResourceResult } from "@modelcontextprotocol/client";
import { count, shorten } from "../../base/words";
import type { Image } from "../../protocol/transcript";
import type { ToolOutput } from "../../tools/tool";
import { canonicalJson } from "../dedup";

const maxResultLength = 30_000;
const maxImages = 4;
const imageTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export interface Content {
  text: string;
  images: Image[];
}

function binary(mimeType = "", data: string, name = ""): Content {
  const type = mimeType.toLowerCase().replace(/;.*/, "").replace("image/jpg", "image/jpeg");
  if (imageTypes.includes(type)) return { text: `[${type}${name && ` ${name}`}]`, images: [{ mimeType: type, data }] };
  const bytes = Buffer.from(data, "base64");
  // An SVG is an image that no provider takes, and text that every model reads.
  if (/^text\/|xml|json/.test(type)) return { text: bytes.toString(), images: [] };
  return { text: `[Left out: ${[name, type, count(bytes.length, "byte")].filter(Boolean).join(", ")}]`, images: [] };
}

export function resourceContent(resource: ReadResourceResult["contents"][number]): Content {
  return "text" in resource
    ? { text: resource.text, images: [] }
    : binary(resource.mimeType, resource.blob, resource.uri);
}

export function blockContent(block: ContentBlock): Content {
  switch (block.type) {
    case "text":
      return { text: block.text, images: [] };
    case "resource":
      return resourceContent(block.resource);
    case "resource_link":
      return { text: `[Resource ${block.name}: ${block.uri}]`, images: [] };
    default:
      return binary(block.mimeType, block.data);
  }
}

export function joined(parts: Content[]): Content {
  const whole = parts.map(({ text }) => text).join("\n");
  const images = parts.flatMap((part) => part.images);
  const notes = [
    ...(whole.length > maxResultLength
      ? [`[Cut from ${count(whole.length, "character")}. Ask the tool for less.]`]
      : []),
    ...(images.length > maxImages ? [`[Only the first ${maxImages} of ${images.length} images are shown.]`] : []),
  ];
  return { text: [shorten(whole, maxResultLength), ...notes].join("\n"), images: images.slice(0, maxImages) };
}

function holdsJson(text: string, value: unknown): boolean {
  try {
    return canonicalJson(JSON.parse(text)) === canonicalJson(value);
  } catch {
    return false;
  }
}

/** Structured content is added to the text, unless the text is that content already. */
export function toolOutput({ content = [], structuredContent: structured, isError }: CallToolResult): ToolOutput {
  const parts = content.map(blockContent);
  const json = JSON.stringify(structured);
  if (json && !parts.some(({ text }) => holdsJson(text, structured))) parts.push({ text: json, images: [] });
  const { text, images } = joined(parts);
  const data = json && json.length <= maxResultLength ? (Object(structured) as object) : undefined;
  return { text: text || "Done, with no output.", images, data, isError: isError === true };
}
