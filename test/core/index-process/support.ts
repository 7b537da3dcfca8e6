import { openCore, type CoreOptions, type TestCore } from "../../support/core";

export const env = { CODEBUDDY_EMBEDDINGS: "off" };
export const patiently = { timeout: 60_000, interval: 25 };

export const shop = {
  "src/price.ts": "export function total() {\n  return 1;\n}\n",
  "src/cart.ts": 'import { total } from "./price";\nexport function checkout() {\n  return total();\n}\n',
};

export const caller = (name: string) =>
  `import { total } from "./price";\nexport function ${name}() {\n  return total();\n}\n`;

export const open = (options: CoreOptions = {}) =>
  openCore({
    ...options,
    settings: { "index.refreshBudgetMs": 600_000, ...options.settings },
    env: { ...env, ...options.env },
  });

export async function callersOf(app: TestCore, function_name = "total", args = {}) {
  const { data, text, isError } = await app.call("trace_path", {
    function_name,
    direction: "inbound",
    depth: 1,
    ...args,
  });
  if (isError) throw new Error(text);
  return data.callers.map((hop: { symbolId: string }) => hop.symbolId);
}

/** Starts the watcher, as the editor does when a folder opens. */
export const watch = (app: TestCore) => app.core.index.start(new AbortController().signal);
