import { z } from "zod";
import { ArgumentError } from "../../base/errors";
import { defineTool } from "../tool";

/** The one tool through which loaded ones are called, so that a request's list of tools never changes. */
export const callTool = defineTool({
  name: "call_tool",
  group: "agent",
  effect: "read",
  core: true,
  description: "Call a loaded tool.",
  input: z.object({ name: z.string().min(1), arguments: z.record(z.string(), z.unknown()).optional() }),
  display: { icon: "tools", label: "Call a tool", subject: ({ name }) => name },
  translate: ({ tool, tool_name, name = tool ?? tool_name, args, input, arguments: given = args ?? input, ...rest }) =>
    name === undefined ? rest : { name, arguments: given ?? rest },
  redirect: ({ name, arguments: args }) => (typeof name === "string" ? { name, args } : undefined),
  run: () => {
    throw new ArgumentError("call_tool cannot call itself. Give the name of the tool that does the work.");
  },
});
