import path from "node:path";
import type { Settings } from "../../host/settings";
import { languageServers } from "../settings";

/** A language server is data. */
export interface ServerDefinition {
  language: string;
  /** File endings, and the language id that the server knows each by. */
  languageIds: Record<string, string>;
  /** The first that is installed is used. */
  commands: string[][];
  install: string;
  /** Make it print its version and end. rustup and its like put a program on PATH that may have nothing behind it. */
  versionArgs?: string[];
  /** Files whose change the server wants to hear of, beside its sources. */
  configFiles?: string[];
  /** It builds the project to understand it, and so runs the project's code. */
  runsProjectCode?: boolean;
  initializationOptions?: Record<string, unknown>;
}

export const typescriptServer: ServerDefinition = {
  language: "TypeScript and JavaScript",
  languageIds: {
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".tsx": "typescriptreact",
    ".js": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".jsx": "javascriptreact",
  },
  commands: [["typescript-language-server", "--stdio"]],
  install: "npm install --global typescript-language-server typescript",
  versionArgs: ["--version"],
};

export const knownServers: ServerDefinition[] = [
  typescriptServer,
  {
    language: "Python",
    languageIds: { ".py": "python", ".pyi": "python" },
    commands: [["pyright-langserver", "--stdio"], ["basedpyright-langserver", "--stdio"], ["pylsp"]],
    install: "npm install --global pyright",
    configFiles: ["pyrightconfig.json", "pyproject.toml"],
  },
  {
    language: "Go",
    languageIds: { ".go": "go" },
    commands: [["gopls"]],
    install: "go install golang.org/x/tools/gopls@latest",
    versionArgs: ["version"],
    configFiles: ["go.mod", "go.work"],
  },
  {
    language: "Rust",
    languageIds: { ".rs": "rust" },
    commands: [["rust-analyzer"]],
    install: "rustup component add rust-analyzer",
    versionArgs: ["--version"],
    configFiles: ["Cargo.toml"],
    runsProjectCode: true,
  },
  {
    language: "C and C++",
    languageIds: { ".c": "c", ".h": "c", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hpp": "cpp" },
    // Its index would be written into the project.
    commands: [["clangd", "--background-index=false"]],
    install: "your system's clangd package",
    versionArgs: ["--version"],
  },
];

export function endingOf(file: string): string {
  return path.extname(file).toLowerCase();
}

export function serves(definition: ServerDefinition, file: string): boolean {
  return endingOf(file) in definition.languageIds;
}

/** The servers that the user's settings name. */
export function configuredServers(settings: Settings): ServerDefinition[] {
  return settings.get(languageServers).map(({ command, args, extensions, languageId, initializationOptions }) => {
    const idOf = (ending: string): string =>
      languageId ?? knownServers.find((known) => ending in known.languageIds)?.languageIds[ending] ?? ending.slice(1);
    const endings = extensions.map((ending) => ending.toLowerCase().replace(/^\*?\.?/, "."));
    return {
      language: idOf(endings[0]!),
      languageIds: Object.fromEntries(endings.map((ending) => [ending, idOf(ending)])),
      commands: [[command, ...args]],
      install: `${command}, which the setting codebuddy.${languageServers.key} names`,
      initializationOptions,
    };
  });
}

/** The user's servers come before the built-in ones. */
export function serverFor(file: string, settings: Settings): ServerDefinition | undefined {
  return [...configuredServers(settings), ...knownServers].find((definition) => serves(definition, file));
}
