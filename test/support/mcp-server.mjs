// An MCP server on stdio for tests. Its one argument is JSON: { tools: names, silent, pidFile }.
import { writeFileSync } from "node:fs";
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const { tools = ["echo"], silent, pidFile, schema } = JSON.parse(process.argv[2] ?? "{}");
if (pidFile) writeFileSync(pidFile, String(process.pid));
// A server that stays up when its input ends, as many do.
setInterval(() => undefined, 1000);

const text = (value) => ({ content: [{ type: "text", text: value }] });
const behaviours = {
  huge: () => text("x".repeat(5_000_000)),
  exit: () => (console.error("giving up"), process.exit(1)),
  env: ({ say }) => text(say === "cwd" ? process.cwd() : (process.env[say] ?? "unset")),
  svg: () => ({ content: [{ type: "image", mimeType: "image/svg+xml", data: btoa("<svg/>") }] }),
  structured: () => ({ ...text("Found it."), structuredContent: { id: 7 } }),
  hang: () => new Promise(() => undefined),
  fail: () => ({ ...text("it went wrong"), isError: true }),
};

if (!silent) {
  const server = new McpServer({ name: "sample", version: "1" });
  const inputSchema = fromJsonSchema(schema ?? { type: "object", properties: { say: { type: "string" } } });
  for (const name of tools) {
    const config = {
      description: `The sample tool ${name}. `.repeat(10),
      inputSchema,
      annotations: { readOnlyHint: true },
    };
    server.registerTool(name, config, behaviours[name] ?? (({ say = "" }) => text(`${name} heard ${say}`)));
  }
  await server.connect(new StdioServerTransport());
}
