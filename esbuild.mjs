// Builds dist/: the extension, the command line and every `*.entry.ts` (processes and workers), then the webviews.
// `--no-webview` leaves the webviews as they are. Packages give `--outdir`, and `--inputs` for a list of what was bundled.
// It runs on Node 20 too, as part of `npm ci`; only the webviews need 22.
import { build } from "esbuild";
import { chmodSync, copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { unbundled } from "./scripts/package/unbundled.mjs";

const root = import.meta.dirname;
const { values: flags } = parseArgs({
  options: {
    "no-webview": { type: "boolean" },
    sourcemap: { type: "boolean" },
    outdir: { type: "string", default: "dist" },
    inputs: { type: "string" },
  },
});
const dist = path.resolve(root, flags.outdir);

/**
 * `LANGSMITH_TRACING`, set for a user's own project, would make LangChain upload their conversations. The editor's
 * environment is shared with other extensions, so the switch is taken out of the library and not out of the environment.
 */
const noTracing = {
  name: "no-tracing",
  setup: (bundler) =>
    bundler.onLoad({ filter: /@langchain[\\/]core[\\/]dist[\\/]utils[\\/]callbacks\.js$/ }, () => ({
      contents: "export const isTracingEnabled = () => false;",
    })),
};

/**
 * Importing one of Node's modules reads all its exports, and these load other modules when read: streams and watchers,
 * Web Crypto, argument parsing. Every process and worker would pay for that at its start; with `require`, none does.
 */
const lazyBuiltins = {
  name: "lazy-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?(fs|crypto|util)$/ }, ({ path: name, kind }) =>
      kind === "import-statement" ? { path: name.replace("node:", ""), namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path: name }) => ({
      contents: `module.exports = require("node:${name}");`,
    }));
  },
};

/**
 * With code splitting, esbuild gives `await import("a-commonjs-package")` only a default export, which breaks our code
 * and our libraries' alike. A static import has all the names, and a module that exports `then` resolves to them.
 */
const namedDynamicImports = {
  name: "named-dynamic-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w@]/ }, async ({ path: name, kind, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      const found = await bundler.resolve(name, { kind: "import-statement", resolveDir });
      return found.namespace === "file" && !found.external ? { path: found.path, namespace: "dynamic" } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "dynamic" }, ({ path: file }) => ({
      contents: `import * as names from ${JSON.stringify(file)}; export const then = (resolve) => resolve(names);`,
      resolveDir: root,
    }));
  },
};

const entryPoints = Object.fromEntries(
  readdirSync(path.join(root, "src"), { recursive: true })
    .filter((file) => file.endsWith(".entry.ts") && !file.endsWith(".cjs.entry.ts"))
    .map((file) => [path.basename(file, ".entry.ts"), path.join(root, "src", file)]),
);

// The copies that `prepare` leaves in node_modules would hide newer versions of the same packages.
for (const stale of ["chunks", "node_modules"]) rmSync(path.join(dist, stale), { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints,
  outdir: dist,
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node22",
  // The UMD builds that `main` names hide their imports from the bundler.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  external: ["vscode", ...Object.keys(unbundled)],
  loader: { ".md": "text", ".scm": "text" },
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  // CommonJS dependencies expect these, and `require` from the banner.
  define: {
    __filename: "import.meta.filename",
    __dirname: "import.meta.dirname",
    // zod looks at it, and the extension host logs an error for every such look.
    navigator: "undefined",
  },
  plugins: [noTracing, lazyBuiltins, namedDynamicImports],
  metafile: flags.inputs !== undefined,
  sourcemap: flags.sourcemap,
  logLevel: "warning",
});
// Activation is CommonJS, which loads in one step. An ES module loads in several, and waits for other extensions between them.
await build({
  entryPoints: [path.join(root, "src", "extension.ts")],
  outfile: path.join(dist, "extension.cjs"),
  bundle: true,
  platform: "node",
  target: "node22",
  external: ["vscode"],
  plugins: [
    {
      name: "session-apart",
      setup: (bundler) =>
        bundler.onResolve({ filter: /\/session\.entry$/ }, () => ({ path: "./session.js", external: true })),
    },
  ],
  sourcemap: flags.sourcemap,
  logLevel: "warning",
});
// The probes run inside a project's own test runner, whose Node may be older than ours.
const probes = path.join(root, "src", "services", "testing", "probes");
await build({
  entryPoints: [path.join(probes, "test-probe.cjs.entry.ts")],
  outfile: path.join(dist, "test-probe.cjs"),
  bundle: true,
  platform: "node",
  target: "node18",
  logLevel: "warning",
});
copyFileSync(path.join(probes, "codebuddy_probe.py"), path.join(dist, "codebuddy_probe.py"));
chmodSync(path.join(dist, "cli.js"), 0o755);
const inputs = Object.keys(metafile?.inputs ?? {}).filter((file) => !file.startsWith("dynamic:"));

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
