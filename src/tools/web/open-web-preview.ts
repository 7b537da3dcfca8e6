import { once } from "node:events";
import { connect } from "node:net";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import type { Shell } from "../../services/shell/shell";
import type { WebPages } from "../../services/web/pages";
import { defineTool, type ToolServices } from "../tool";

/** The editor's browser does not say whether a page loaded, and the usual cause is a local server that is not up. */
async function expectServer({ hostname, port, protocol, host }: URL, signal: AbortSignal): Promise<void> {
  const socket = connect(Number(port || (protocol === "https:" ? 443 : 80)), hostname.replace(/^\[|\]$/g, ""));
  try {
    await once(socket, "connect", { signal });
  } catch (cause) {
    signal.throwIfAborted();
    throw new ToolError(`Nothing is listening at ${host}, so no preview was opened. Start the server first.`, {
      cause,
    });
  } finally {
    socket.destroy();
  }
}

export const openWebPreview = defineTool({
  name: "open_web_preview",
  group: "web",
  effect: "act",
  needsEditor: true,
  description: "Show a page to the user in the editor's own browser. You cannot see it; for that use browser.",
  input: z.object({ url: z.string().min(1) }),
  display: { icon: "open-preview", label: "Preview", subject: ({ url }) => url },
  access: async ({ url }, { webPages, shell }: ToolServices<{ webPages: WebPages; shell: Shell }>) => [
    await shell.accessTo(webPages.rule.checkUrl(url)),
  ],
  async run({ url: given }, { host, webPages, signal }) {
    if (!host.editor)
      throw new ToolError("A preview needs the editor.", { advice: { model: "Give the user the URL instead." } });
    const url = webPages.rule.checkUrl(given);
    await webPages.rule.pin(url.hostname);
    if (["localhost", "127.0.0.1", "[::1]"].includes(url.hostname)) await expectServer(url, signal);
    await host.editor.openUrl(url.href, "preview");
    return `Opened ${url.href} in the editor.`;
  },
});
