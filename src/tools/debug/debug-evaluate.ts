import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { z } from "zod";
import { shorten } from "../../base/words";
import { describeParts, expand, type Variable } from "../../services/debug/inspect";
import { focusOf } from "../../services/debug/report";
import { defineTool, type ToolOutput } from "../tool";
import { frameId, runsCode, type DebugContext, type DebugServices } from "./arguments";

export const debugEvaluate = defineTool({
  name: "debug_evaluate",
  group: "debug",
  effect: "act",
  description: "Evaluate an expression in the paused program.",
  input: z.object({ expression: z.string().min(1), frameId }),
  display: { icon: "debug-console", label: "Evaluate", subject: ({ expression }) => expression },
  access: ({ expression }, { debug }: DebugServices) =>
    runsCode("Run this in the debugged program?", [expression], debug.codeCover),
  run({ expression, frameId }, { debug, workspace, signal }: DebugContext) {
    const session = debug.paused();
    const evaluate = async (): Promise<ToolOutput> => {
      const args: Dap.EvaluateArguments = {
        expression,
        context: "repl",
        frameId: frameId ?? (await focusOf(session, workspace)).frame?.id,
      };
      const { result, type, variablesReference } = await session.request<Dap.EvaluateResponse["body"]>(
        "evaluate",
        args,
      );
      const value: Variable = { name: expression, value: result, type, reference: variablesReference };
      // A short preview that is not cut already shows the whole value.
      if (/…|\.\.\.|^<.*>$/.test(result)) await expand(session, [value], 1);
      const printed = session.root.takeOutput().trim();
      const lines = [
        shorten(result, 4000) || "(no value)",
        ...describeParts(value),
        ...(printed ? ["Output:", printed] : []),
      ];
      return { text: lines.join("\n"), data: { result, type, children: value.children } };
    };
    return debug.answered(evaluate(), signal);
  },
});
