import { z } from "zod";
import { ArgumentError, ToolError } from "../../base/errors";
import { describeParts, readScopes, scopesOf } from "../../services/debug/inspect";
import { focusOf } from "../../services/debug/report";
import { defineTool, type ToolOutput } from "../tool";
import { frameId, type DebugContext } from "./arguments";

export const debugGetVariables = defineTool({
  name: "debug_get_variables",
  group: "debug",
  effect: "read",
  live: true,
  description: "The variables of a frame of the paused program, by scope.",
  input: z.object({
    frameId,
    depth: z.number().int().min(1).max(5).default(2).describe("Levels of nesting to show"),
    scope: z.string().min(1).optional().describe("Only this one, such as Globals"),
  }),
  display: { icon: "symbol-variable", label: "Variables", subject: ({ scope }) => scope },
  run({ frameId, depth, scope }, { debug, workspace, signal }: DebugContext) {
    const session = debug.paused();
    const read = async (): Promise<ToolOutput> => {
      const id = frameId ?? (await focusOf(session, workspace)).frame?.id;
      const all = id === undefined ? [] : await scopesOf(session, id).catch(() => []);
      if (!all.length)
        throw new ToolError("There is no such frame.", {
          advice: { model: "Ids change at each stop: call debug_get_stack_trace." },
        });
      const wanted = all.filter(({ name, expensive }) =>
        scope ? name.toLowerCase().startsWith(scope.toLowerCase()) : !expensive && !/^global/i.test(name),
      );
      const others = all.filter((each) => !wanted.includes(each)).map(({ name }) => name);
      if (!wanted.length) throw new ArgumentError(`Pass one of these as scope: ${others.join(", ")}.`);
      const scopes = await readScopes(session, wanted, depth);
      const lines = scopes.flatMap((each) => [`${each.name}:`, ...describeParts(each)]);
      if (others.length && !scope) lines.push(`Other scopes: ${others.join(", ")}`);
      return {
        text: lines.join("\n"),
        data: { scopes: scopes.map(({ name, children = [] }) => ({ name, variables: children })) },
      };
    };
    return debug.answered(read(), signal);
  },
});
