import path from "node:path";

/** The configuration of mcp-server.mjs. */
export const sampleMcpServer = (options: object = {}) => ({
  command: process.execPath,
  args: [path.join(import.meta.dirname, "mcp-server.mjs"), JSON.stringify(options)],
});
