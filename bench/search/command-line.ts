import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { SearchResult } from "../../src/index/search/request";
import { modelsFolder, realModelFolder } from "../../test/support/embedding-model";

export const thisBuild = path.join(import.meta.dirname, "..", "..");

/** A build's command line with default settings, on a data folder that has the model already. */
export async function commandLine(build: string, dataHome: string) {
  await realModelFolder();
  cpSync(modelsFolder, path.join(dataHome, "models"), { recursive: true, force: false });
  const script = path.join(build, "dist", "cli.js");
  const env = { ...process.env, CODEBUDDY_HOME: dataHome, CODEBUDDY_EMBEDDINGS: "local" } as Record<string, string>;
  const checked = ({ mode, notes, results }: SearchResult) => {
    if (mode !== "hybrid" || notes.length) throw new Error(`The search fell short: ${notes}`);
    return results;
  };
  return {
    index(root: string) {
      execFileSync(process.execPath, [script, "index"], { cwd: root, env, stdio: "pipe" });
    },
    /** Its MCP server, which stays warm between searches. */
    async serve(root: string) {
      const client = new Client({ name: "benchmark", version: "1" });
      await client.connect(
        new StdioClientTransport({ command: process.execPath, args: [script, "mcp"], cwd: root, env }),
      );
      return {
        /** A query that is refused for its length finds nothing. */
        async search(query: string, options: object = {}) {
          const answer = await client.callTool({ name: "search_vector_db", arguments: { query, ...options } });
          if (answer.isError && /at most [\d,]+ characters/.test(JSON.stringify(answer.content))) return [];
          if (answer.isError) throw new Error(JSON.stringify(answer.content));
          return checked(answer.structuredContent as SearchResult);
        },
        close: () => client.close(),
      };
    },
  };
}
