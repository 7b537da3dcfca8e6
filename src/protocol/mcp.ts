export interface McpServerStatus {
  name: string;
  /** `settings`, or the path of a `.vscode/mcp.json` or an `.mcp.json`. */
  source: string;
  /** The command line or the address, before variables are filled in. */
  target: string;
  /** `unconfirmed` and `signed_out` wait for the user: restart asks again, and sign-in opens their browser. */
  state: "connecting" | "ready" | "failed" | "unconfirmed" | "signed_out" | "stopped";
  error?: string;
  /** The page at which a sign-in that has begun is finished. */
  signInUrl?: string;
  tools: { name: string; description: string }[];
}

export interface McpStatus {
  servers: McpServerStatus[];
  /** What could not be read in the configuration, with the file. */
  problems: string[];
}
