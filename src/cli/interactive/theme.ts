// Only the terminal's own colours are used, so that they suit a dark and a light background alike.
import { styleText } from "node:util";
import type { EditorTheme, MarkdownTheme } from "@earendil-works/pi-tui";

const styled =
  (format: Parameters<typeof styleText>[0]) =>
  (text: string): string =>
    styleText(format, text);

export const [bold, dim, red, green, yellow, cyan] = [
  styled("bold"),
  styled("dim"),
  styled("red"),
  styled("green"),
  styled("yellow"),
  styled("cyan"),
];

export const editorTheme: EditorTheme = {
  borderColor: dim,
  selectList: { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim },
};

export const markdownTheme: MarkdownTheme = {
  ...{ heading: bold, bold, link: cyan, linkUrl: dim, code: cyan, listBullet: dim, hr: dim },
  ...{ codeBlock: (text) => text, codeBlockBorder: dim, quote: dim, quoteBorder: dim },
  ...{ italic: styled("italic"), strikethrough: styled("strikethrough"), underline: styled("underline") },
};
