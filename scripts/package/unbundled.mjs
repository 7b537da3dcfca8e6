/**
 * Packages with native code or files of their own, which are loaded from node_modules at run time. Each has the
 * dependencies that it loads for CodeBuddy, which are fewer than it declares.
 * @type {Record<string, string[]>}
 */
export const unbundled = {
  "@anthropic-ai/sandbox-runtime": ["@pondwader/socks5-server", "node-forge", "zod"],
  "@lancedb/lancedb": ["@opentelemetry/api", "reflect-metadata"],
  "@vscode/ripgrep": [],
  "apache-arrow": ["flatbuffers", "tslib"],
  koffi: [],
  "onnxruntime-node": ["onnxruntime-common"],
  "playwright-core": [],
};
