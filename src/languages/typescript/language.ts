import type { Piece } from "../shared/embedded/markup";
import { vscodeGrammar, type Language, type LanguageServer } from "../shared/language";
import { jsonPackageName } from "../shared/manifests";

const server: LanguageServer = {
  name: "TypeScript and JavaScript",
  languageIds: { ".tsx": "typescriptreact", ".jsx": "javascriptreact" },
  commands: [["typescript-language-server", "--stdio"]],
  // TypeScript 7 has no tsserver.
  install: "npm install --global typescript-language-server typescript@6",
  versionArgs: ["--version"],
};

const common = {
  family: "typescript",
  tokens: { import: String.raw`^(?:import|export)(?: type)? (?:\w+, )?\{[^}]*\}` },
  isScript: true,
  showsHandlers: true,
  hasExactNames: true,
  constructorNames: ["constructor"],
  hooks:
    /^(toJSON|valueOf|then|render|component(Did|Will)\w+|shouldComponentUpdate|getDerivedState\w+|getSnapshotBeforeUpdate|ng[A-Z]\w+|on(Module|Application)\w+|activate|deactivate)$/,
  conventionalFiles:
    /(^|\/)((app|pages|routes)\/(.*\/)?(page|layout|route|loading|error|not-found|template|default|sitemap|robots|\+[\w.]+)\.\w+|(pages|layouts)\/.*|(middleware|proxy|instrumentation)\.[jt]s|[^/]*\.(config|stories|d)\.[cm]?[jt]sx?|gulpfile\.\w+)$/,
  isMinified,
  server,
  stackTrace: {
    frames: [
      // V8 with and without a name, Vitest, and then Firefox and Safari.
      /\bat (?:async |new )?(?<name>[^\s(]+)(?: \[as \S+\])? \((?<path>[^()\n]+?\.(?:[cm]?[jt]sx?|vue|svelte|astro|html))(?:\?[^\s:]*)?:(?<line>\d+):\d+\)/,
      /(?:\bat (?:async )?|❯ (?:(?<name>[^\s/]+) )?)(?<path>\S+?\.(?:[cm]?[jt]sx?|vue|svelte|astro|html))(?:\?[^\s:]*)?:(?<line>\d+):\d+/,
      /(?<!\S)(?<name>[\w$./<*]*)@(?<path>\w+:\/\/\S+?\.(?:[cm]?[jt]sx?|vue|svelte|astro|html))(?:\?[^\s:]*)?:(?<line>\d+):\d+/,
    ],
    start: /\[cause\]:|Caused by:| FAIL |● /,
  },
  extractor: async (language) => (await import("./extract")).scriptExtractor(language),
  resolution: async () => (await import("./resolution")).resolution,
  analysis: async () => (await import("./analysis")).analysis,
} satisfies Partial<Language>;

export const typescript: Language = {
  ...common,
  id: "typescript",
  aliases: ["ts"],
  extensions: [".ts", ".mts", ".cts"],
  grammar: vscodeGrammar("typescript"),
  isMigrationTarget: true,
  manifests: [{ name: /^package\.json$/, packageName: jsonPackageName, dependencies }],
  importConfiguration: /(^|\/)(package|[^/]*[tj]sconfig[^/]*|[^/]*[tj]sconfig[^/]*\/[^/]*)\.json$/,
};

export const tsx: Language = {
  ...common,
  id: "tsx",
  aliases: ["typescript", "ts"],
  extensions: [".tsx"],
  grammar: vscodeGrammar("tsx"),
};

export const javascript: Language = {
  ...common,
  id: "javascript",
  aliases: ["js"],
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  grammar: vscodeGrammar("javascript"),
  isMigrationTarget: true,
};

function dependencies(text: string): string[] {
  return Object.entries(JSON.parse(text) ?? {}).flatMap(([key, value]) =>
    /^(dev|peer|optional)?dependencies$/i.test(key) ? Object.keys(value ?? {}) : [],
  );
}

/** Named so, or nearly all in very long lines which are not just one long string. */
function isMinified(file: string, text: string): boolean {
  if (/[.-]min\.[cm]?js$/i.test(file)) return true;
  if (text.length < 5000) return false;
  const long = text.split("\n").filter((line) => line.length > 1000 && line.split(/[;{(]/).length > line.length / 100);
  return long.reduce((sum, line) => sum + line.length, 0) > text.length * 0.8;
}

/** What a format that embeds scripts takes from this language. `scriptsOf` finds them, for analysis. */
export function embedding(
  scriptsOf: () => Promise<(source: string) => Piece[]>,
): Pick<
  Language,
  | "family"
  | "tokens"
  | "hasExactNames"
  | "constructorNames"
  | "hooks"
  | "conventionalFiles"
  | "stackTrace"
  | "resolution"
  | "analysis"
> {
  const { family, hasExactNames, constructorNames, hooks, conventionalFiles, stackTrace, resolution } = common;
  return {
    family,
    tokens: { ...common.tokens, comment: String.raw`<!--[^]*?-->|(?<![\\:])\/\/.*|(?<![\\\w*])\/\*[^]*?\*\/` },
    hasExactNames,
    constructorNames,
    hooks,
    conventionalFiles,
    stackTrace,
    resolution,
    async analysis() {
      const [{ analysis }, scripts] = await Promise.all([import("./analysis"), scriptsOf()]);
      return {
        ...analysis,
        program: { ...analysis.program!, embedded: { language: typescript, scripts } },
        idioms: [],
      };
    },
  };
}
