// Builds dist/: the extension, the command line and every `*.entry.ts` (processes and workers), then the webviews.
// `--no-webview` leaves the webviews as they are. Packages give `--outdir`, and `--inputs` for a list of what was bundled.
// It runs on Node 20 too, as part of `npm ci`; only the webviews need 22.
import { chmodSync, cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { build } from "rolldown";
import { root } from "./bootstrap/programs.mjs";
import { unbundled } from "./package/unbundled.mjs";

const { values: flags } = parseArgs({
  options: {
    "no-webview": { type: "boolean" },
    sourcemap: { type: "boolean" },
    outdir: { type: "string", default: "dist" },
    inputs: { type: "string" },
  },
});
const dist = path.resolve(root, flags.outdir);
const source = (...parts) => path.join(root, "src", ...parts);

/**
 * `LANGSMITH_TRACING`, set for a user's own project, would make LangChain upload their conversations. The editor's
 * environment is shared with other extensions, so the switch is taken out of the library and not out of the environment.
 */
const noTracing = {
  name: "no-tracing",
  load: {
    filter: { id: /@langchain[\\/]core[\\/]dist[\\/]utils[\\/]callbacks\.js$/ },
    handler: () => "export const isTracingEnabled = () => false;",
  },
};

/**
 * Importing one of Node's modules reads all its exports, and these load other modules when read: streams and watchers,
 * Web Crypto, argument parsing. Every process and worker would pay for that at its start; with `require`, none does.
 */
const lazyBuiltins = {
  name: "lazy-builtins",
  resolveId: {
    filter: { id: /^(node:)?(fs|crypto|util)$/ },
    handler: (name, _importer, { kind }) =>
      kind === "import-statement" ? `\0builtin:${name.replace("node:", "")}` : undefined,
  },
  load: {
    filter: { id: /^.builtin:/ },
    handler: (id) => `module.exports = require("node:${id.split(":")[1]}");`,
  },
};

/** The session is built apart from the activation that loads it. */
const sessionApart = {
  name: "session-apart",
  resolveId: { filter: { id: /\/session\.entry$/ }, handler: () => ({ id: "./session.js", external: true }) },
};

const inputs = [];

async function bundle(input, { target = "node22", plugins = [noTracing, lazyBuiltins], ...output }) {
  const external = ["vscode", ...Object.keys(unbundled)];
  const built = await build({
    cwd: root,
    input,
    platform: "node",
    external: new RegExp(`^(${external.join("|")})($|/)`),
    // The UMD builds that `main` names hide their imports from the bundler.
    resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
    moduleTypes: { ".md": "text", ".scm": "text" },
    transform: {
      target,
      define: {
        // CommonJS dependencies expect these.
        ...(output.format !== "cjs" && { __filename: "import.meta.filename", __dirname: "import.meta.dirname" }),
        // zod looks at it, and the extension host logs an error for every such look.
        navigator: "undefined",
      },
    },
    // web-tree-sitter and peggy evaluate code that they generate. What one program loads late, another starts with.
    checks: { eval: false, ineffectiveDynamicImport: false },
    plugins,
    output: { dir: dist, sourcemap: flags.sourcemap, comments: { legal: true, jsdoc: false }, ...output },
  });
  inputs.push(...built.output.flatMap(({ moduleIds = [] }) => moduleIds));
}

const { session, ...programs } = Object.fromEntries(
  readdirSync(source(), { recursive: true })
    .filter((file) => file.endsWith(".entry.ts") && !file.endsWith(".cjs.entry.ts"))
    .map((file) => [path.basename(file, ".entry.ts"), source(file)]),
);
const probes = source("services", "testing", "probes");
const commonJs = { format: "cjs", entryFileNames: "[name].cjs" };

// The copies that `prepare` leaves in node_modules would hide newer versions of the same packages.
for (const stale of ["chunks", "editor", "node_modules"])
  rmSync(path.join(dist, stale), { recursive: true, force: true });
await Promise.all([
  bundle(programs, { chunkFileNames: "chunks/[name]-[hash].js" }),
  // The extension host resolves every import on another thread, so all that the session starts with is one file.
  bundle(
    { session },
    { chunkFileNames: "editor/[name]-[hash].js", codeSplitting: { groups: [{ name: "core", tags: ["$initial"] }] } },
  ),
  // Activation is CommonJS, which loads in one step. An ES module loads in several, and waits for other extensions between them.
  bundle({ extension: source("extension.ts") }, { ...commonJs, plugins: [sessionApart] }),
  // The probes run inside a project's own test runner, whose Node may be older than ours.
  bundle(
    { "test-probe": path.join(probes, "test-probe.cjs.entry.ts") },
    { ...commonJs, target: "node18", plugins: [] },
  ),
]);
cpSync(path.join(probes, "python"), path.join(dist, "python-probe"), { recursive: true });
chmodSync(path.join(dist, "cli.js"), 0o755);

if (!flags["no-webview"]) {
  const vite = await import("vite");
  const { output } = await vite.build({
    configFile: path.join(root, "webview-ui", "vite.config.mjs"),
    logLevel: "warn",
    build: { outDir: path.join(dist, "webview") },
  });
  for (const { moduleIds = [], originalFileNames = [] } of output)
    inputs.push(...moduleIds, ...originalFileNames.map((file) => path.resolve(root, "webview-ui", file)));
}
if (flags.inputs) writeFileSync(flags.inputs, JSON.stringify(inputs));
