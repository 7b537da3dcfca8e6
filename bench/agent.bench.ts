import { randomUUID } from "node:crypto";
import path from "node:path";
import { getEncoding } from "js-tiktoken";
import { z } from "zod";
import { bindTool } from "../src/pipeline/bound-tool";
import { ToolProvider } from "../src/pipeline/tool-provider";
import { catalogue } from "../src/tools/catalogue";
import { defineTool } from "../src/tools/tool";
import { startCore } from "../test/support/core";
import { startModelServer } from "../test/support/model-server";
import { figure, paired, type Benchmark, type Row } from "./support/benchmark";

const calls = 2000;

async function firstRequest(): Promise<Row[]> {
  const model = await startModelServer(["Hello."]);
  const { core, close } = await startCore({ settings: model.settings() });
  await (await (await core.conversations()).create()).send({ text: "Hello" });
  const { system, body, tools } = model.requests[0]!;
  await Promise.all([close(), model.close()]);
  const tokens = getEncoding("o200k_base").encode(system + JSON.stringify(body.tools)).length;
  const measure = `First request, with ${tools.length} of ${catalogue.length} tools shown`;
  return [{ measure, ours: figure(tokens, "tokens"), target: "≤ 2,700", met: tokens <= 2700 }];
}

async function pipelineCost(effect: "read" | "note"): Promise<Row> {
  const settings = { "rateLimit.perMinute": 1e9, "rateLimit.perToolPerMinute": 1e9 };
  const { core, caller, root, close } = await startCore({ settings, files: { "src/a.ts": "" } });
  const input = z.object({ filePath: z.string(), n: z.number() });
  const tool = bindTool(
    defineTool({
      name: "nothing",
      group: "files",
      effect,
      description: "",
      input,
      display: { icon: "tools", label: "Nothing" },
      run: () => "",
    }),
    core,
  );
  const provider = new ToolProvider([tool], new Map(), core);
  const own = caller({ turnId: randomUUID() });
  let n = 0;
  const args = () => ({ filePath: path.join(root, "src/a.ts"), n: n++ });
  const [through, bare] = await paired(
    calls,
    () => provider.call("nothing", args(), own),
    () => tool.run(args(), {} as never),
  );
  await close();
  const measure = `Time that the pipeline adds to a \`${effect}\` call`;
  return {
    measure,
    ours: figure(through - bare, "ms"),
    baseline: `${figure(bare, "ms")} for the bare call`,
    target: "< 1 ms",
    met: through - bare < 1,
  };
}

export default {
  title: "The first request and the pipeline",
  method: `The first request is the system prompt and the tool schemas as they are sent over Chat Completions from an empty workspace, counted with the o200k tokenizer. The pipeline's cost is the median of ${calls} calls of a tool that does nothing, through all six stages with the audit log on disk, less the same tool called directly.`,
  run: async () => ({ rows: [...(await firstRequest()), await pipelineCost("read"), await pipelineCost("note")] }),
} satisfies Benchmark;
