import { languages } from "../../../languages/registry";
import type { LanguageServer } from "../../../languages/shared/language";
import path from "node:path";
import type { Settings } from "../../../host/settings";
import { languageServers } from "../settings";

export interface ServerDefinition extends Omit<LanguageServer, "name"> {
  language: string;
  /** File endings, and the language id that the server knows each by. */
  languageIds: Record<string, string>;
  initializationOptions?: Record<string, unknown>;
}

/** The servers that the languages' descriptors name. */
export const knownServers: ServerDefinition[] = [...Map.groupBy(languages, (it) => it.server)].flatMap(
  ([server, served]) => {
    if (!server) return [];
    const { name, languageIds, ...rest } = server;
    const ids = served.flatMap(({ id, extensions }) =>
      extensions.map((ending) => [ending, languageIds?.[ending] ?? id]),
    );
    return { ...rest, language: name, languageIds: Object.fromEntries(ids) };
  },
);

export const typescriptServer = knownServers.find(({ languageIds }) => ".ts" in languageIds)!;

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
