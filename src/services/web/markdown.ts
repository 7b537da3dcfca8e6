import TurndownService from "turndown";
import { fenceFor } from "../../base/fence";

/** The little of the DOM that the rules use. */
interface HtmlNode {
  nodeName: string;
  textContent: string | null;
  parentNode: HtmlNode | null;
  children: ArrayLike<HtmlNode>;
  getAttribute(name: string): string | null;
  querySelector(selector: string): HtmlNode | null | undefined;
}

const unreadable = /^(SCRIPT|STYLE|NOSCRIPT|TEMPLATE|SVG|IFRAME|NAV|TITLE|HEAD)$/i;

function isFirstRow(row: HtmlNode): boolean {
  let table = row.parentNode;
  while (table && table.nodeName !== "TABLE") table = table.parentNode;
  return table?.querySelector("tr") === row;
}

function codeBlock(node: HtmlNode): string {
  const code = (node.textContent ?? "").replace(/\n$/, "");
  const classes = `${node.getAttribute("class")} ${node.querySelector("code")?.getAttribute("class")}`;
  const fence = fenceFor(code);
  return `\n\n${fence}${/\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? ""}\n${code}\n${fence}\n\n`;
}

/** What a reader wants of a page: no scripts or menus, links made absolute, tables and code kept. */
export function htmlToMarkdown(html: string, pageUrl: string): string {
  const service = new TurndownService({ headingStyle: "atx", bulletListMarker: "-" });
  // The reader is a model, to which `snake\_case` is noise.
  service.escape = (text) => text;
  const rule = (
    name: string,
    matches: (node: HtmlNode) => boolean,
    render: (content: string, node: HtmlNode) => string,
  ): void => {
    service.addRule(name, {
      filter: (node) => matches(node as HtmlNode),
      replacement: (content, node) => render(content, node as HtmlNode),
    });
  };
  const named = (pattern: RegExp) => (node: HtmlNode) => pattern.test(node.nodeName);
  let title = "";

  rule("link", named(/^A$/), (content, node) => {
    const href = node.getAttribute("href") ?? "#";
    const target = href.startsWith("#") ? null : URL.parse(href, pageUrl);
    const label = content.trim().replace(/\s+/g, " ");
    return label && target?.protocol.startsWith("http") ? `[${label}](${target.href})` : content;
  });
  rule("image", named(/^IMG$/), (_, node) => (node.getAttribute("alt") ? `[image: ${node.getAttribute("alt")}]` : ""));
  rule("code", named(/^PRE$/), (_, node) => codeBlock(node));
  rule(
    "cell",
    named(/^T[HD]$/),
    (content) =>
      ` ${content
        .trim()
        .replace(/\s*\n\s*/g, " ")
        .replaceAll("|", "\\|")} |`,
  );
  rule(
    "row",
    named(/^TR$/),
    (content, node) => `\n|${content}${isFirstRow(node) ? `\n|${" - |".repeat(node.children.length)}` : ""}`,
  );
  rule("rows", named(/^T(HEAD|BODY|FOOT)$/), (content) => content);
  rule(
    "hidden",
    (node) => unreadable.test(node.nodeName) || node.getAttribute("aria-hidden") === "true",
    (_, node) => {
      if (node.nodeName === "TITLE") title ||= node.textContent?.trim() ?? "";
      return "";
    },
  );

  const text = service.turndown(html).trim();
  return title && !/^# /m.test(text) ? `# ${title}\n\n${text}`.trim() : text;
}
