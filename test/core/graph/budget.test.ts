import { expect, test } from "vitest";
import { answerBudget } from "../../../src/tools/graph/budget";
import { openCore } from "../../support/core";
import { initRepository } from "../../support/folders";

const long = (word: string, at: number) => `${word}${"WithAVeryLongName".repeat(8)}${at}`;
const callers = Array.from({ length: 150 }, (_, at) => `export function ${long("caller", at)}() { return total(); }\n`);

test(
  "a default answer keeps to the budget and says how to go on, and a larger limit lifts it",
  { tags: "integration" },
  async () => {
    const app = await openCore({
      files: {
        "price.ts": "export function total() { return 1; }\n",
        "callers.ts": `import { total } from "./price";\n${callers.join("")}`,
      },
    });
    initRepository(app.root);
    app.write({ "price.ts": "export function total() { return 2; }\n" });
    const calls = {
      trace_path: { function_name: "total" },
      impact: { symbol: "total" },
      detect_changes: {},
      find_symbol: { relativePath: "callers.ts" },
      search_graph: { label: "Function" },
      query_graph: { query: "MATCH (n) RETURN n" },
      visualize: { scope: "symbol", target: "total" },
      plan_migration: { symbolName: "callers.ts", targetLanguage: "go" },
    };
    for (const [name, args] of Object.entries(calls)) {
      const { text } = await app.call(name, args);
      expect(text.length, name).toBeLessThanOrEqual(answerBudget);
      expect(text, name).toMatch(/offset=|were cut|maxNodes/);
    }

    const { text, data } = await app.call("trace_path", { function_name: "total" });
    const shown = text.match(/^ {2}caller/gm)!.length;
    expect(text).toContain(`Showing 1-${shown} of 150. Pass offset=${shown}`);
    expect(data.callers).toHaveLength(50);
    expect(
      (await app.call("trace_path", { function_name: "total", limit: 150 })).text.match(/^ {2}caller/gm),
    ).toHaveLength(150);
  },
);
