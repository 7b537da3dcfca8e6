import { z } from "zod";
import type { Shell } from "../../services/shell/shell";
import type { WebPages } from "../../services/web/pages";
import { pageOf } from "../../services/web/paging";
import { defineTool, type ToolServices } from "../tool";

const pageSize = 16_000;

export const webFetch = defineTool({
  name: "web_fetch",
  group: "web",
  effect: "act",
  description: "Read a web page as Markdown. Runs no scripts; for those use browser.",
  input: z.object({ url: z.string().min(1), page: z.number().int().min(1).default(1) }),
  display: { icon: "globe", label: "Fetch", subject: ({ url }) => url },
  aliases: ["webfetch"],
  translate: ({ prompt, url = /https?:\/\/\S*[^\s.,)]/.exec(String(prompt))?.[0], format, timeout, ...rest }) => ({
    url,
    ...rest,
  }),
  access: async ({ url }, { webPages, shell }: ToolServices<{ webPages: WebPages; shell: Shell }>) => [
    await shell.accessTo(webPages.rule.checkUrl(url)),
  ],
  async run({ url: given, page }, { webPages, authorize, signal }) {
    const url = webPages.rule.checkUrl(given);
    const fetched =
      (page > 1 && webPages.kept(url)) ||
      (await webPages.fetch(url, ({ href }) => authorize({ kind: "host", url: href }), signal));
    const failed = fetched.status >= 400;
    const { text, pages } = pageOf(fetched.text, page, failed ? 2000 : pageSize);
    const parts = [
      failed ? `${fetched.url} answered HTTP ${fetched.status}.` : fetched.url,
      text.trim() ? text.trimEnd() : "The page has no text. If scripts draw it, use the browser tool.",
    ];
    if (pages > 1) parts.push(`[Page ${page} of ${pages}.${page < pages ? ` Pass page=${page + 1} for more.` : ""}]`);
    if (fetched.cut) parts.push("[The response is larger than 5 MB. Only its first 5 MB were read.]");
    return {
      text: parts.join("\n\n"),
      data: { url: fetched.url, status: fetched.status, page, pages, truncated: fetched.cut, content: text },
      isError: failed,
    };
  },
});
