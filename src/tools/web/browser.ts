import { z } from "zod";
import { ToolError } from "../../base/errors";
import { actions, type Action, type ActionArgs, type ActionName } from "../../services/browser/actions";
import type { AgentBrowser } from "../../services/browser/browser";
import type { Access } from "../../permissions/access";
import type { Shell } from "../../services/shell/shell";
import { defineTool, type ToolServices } from "../tool";

const actionNames = Object.keys(actions) as ActionName[];

/** `goBack` is `go_back`. */
function snakeCase(name: unknown): unknown {
  return typeof name === "string" ? name.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) : name;
}

function checkArguments(name: ActionName, args: object): void {
  const { needs = [], takes = [] }: Action = actions[name];
  const given = Object.entries(args).flatMap(([key, value]) => (value === undefined ? [] : [key as keyof ActionArgs]));
  const missing = needs.filter((key) => !given.includes(key));
  if (missing.length) throw new ToolError(`The action ${name} needs ${missing.join(" and ")}.`);
  const stray = given.filter((key) => !needs.includes(key) && !takes.includes(key));
  if (stray.length) throw new ToolError(`The action ${name} does not take ${stray.join(" or ")}.`);
}

export const browser = defineTool({
  name: "browser",
  group: "web",
  effect: "act",
  live: true,
  description:
    "Drive a real browser. Actions answer with the page's accessibility tree, whose refs (e12) click, type, hover and select_option take, and with new console errors, failed requests and failed images.",
  input: z.object({
    action: z.preprocess(snakeCase, z.enum(actionNames)),
    url: z.string().min(1).optional(),
    ref: z.string().min(1).max(512).optional(),
    text: z.string().optional().describe("type: the field's new content. wait: text to wait for"),
    submit: z.boolean().optional().describe("type: then press Enter"),
    value: z.string().optional().describe("select_option: a value or label"),
    key: z.string().min(1).max(64).optional().describe("Such as Enter or Control+a"),
    expression: z.string().min(1).optional(),
    time: z.number().int().min(1).max(120_000).optional().describe("wait: milliseconds, 2000 by default"),
    index: z.number().int().optional().describe("A tab, from 1"),
    page: z.number().int().min(1).optional().describe("Of a long snapshot"),
    width: z.number().int().min(200).max(4000).optional().describe("resize: pixels"),
    height: z.number().int().min(200).max(4000).optional(),
    fullPage: z.boolean().optional(),
    dismissDialogs: z.boolean().optional().describe("Answer no to a confirm dialog"),
  }),
  display: { icon: "browser", label: "Browser", subject: ({ url, action }) => url ?? action },
  async access(
    { action, ...args },
    { browser, shell }: ToolServices<{ browser: AgentBrowser; shell: Shell }>,
  ): Promise<Access[]> {
    checkArguments(action, args);
    if (args.url) return [await shell.accessTo(browser.rule.checkUrl(args.url))];
    const coveredBy = browser.localCover;
    if (args.expression)
      return [{ kind: "confirm", title: "Run code in the browser?", subject: args.expression, coveredBy }];
    return coveredBy ? [{ kind: "step", coveredBy }] : [];
  },
  async run({ action, url, ...rest }, { browser, shell, grant, authorize, signal }) {
    if (!browser.isStarted && action !== "navigate" && action !== "tab_new") {
      if (action === "close" || action === "tab_list") return "No tabs are open.";
      throw new ToolError("No page is open.", { advice: { model: "Use the navigate action first." } });
    }
    const args: ActionArgs = { ...rest, url: url ? browser.rule.checkUrl(url) : undefined };
    return browser.use(
      async (session) => {
        session.acceptsDialogs = !args.dismissDialogs;
        if (args.url) session.guard.allow(args.url, grant);
        const result = await (actions[action] as Action).run(session, args, signal);
        const { text, image } = typeof result === "string" ? { text: result, image: undefined } : result;
        const problems = session.log.takeNews();
        // The logs already hold the problems.
        const news =
          action === "console" || action === "network"
            ? problems.filter((line) => !text.includes(line.replace(/^.*?: /, "")))
            : problems;
        return {
          text: [text, news.join("\n")].filter(Boolean).join("\n\n"),
          data: { action, url: session.isOpen && session.tabs.length ? session.page.url() : undefined, problems },
          images: image && [image],
        };
      },
      async (target) => authorize(await shell.accessTo(target)),
      signal,
    );
  },
});
