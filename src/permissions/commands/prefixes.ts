import type { SimpleCommand } from "./parse";
import { interpreters } from "./program-concerns";
import { commandLine } from "./quoting";
import { shells, unwrap } from "./wrappers";

/** Programs whose second word says what they do. */
const withSubcommands =
  /^(git|gh|npm|npx|pnpm|pnpx|yarn|bunx|uv|uvx|pip3?|pipx|poetry|conda|cargo|go|mvnw?|gradlew?|dotnet|make|just|docker|podman|kubectl|brew|apt(-get)?|bundle|gem|composer|terraform|aws|gcloud|az|systemctl|ssh)$/;
/** Second words that say nothing yet. */
const introducers = /^(run|run-script|exec|x|dlx|tool|compose|-m)$/;
/** To allow these would be to allow anything. */
const runsAnything = /^(source|\.|export|alias|set|awk|env|xargs)$/;

/** The first words of a part that "always allow" would cover, if there are any that are fit for it. */
export function prefixOf({ name, words }: SimpleCommand): string | undefined {
  if (runsAnything.test(name) || (name !== "find" && unwrap(words))) return undefined;
  const needsMore = withSubcommands.test(name) || interpreters.test(name) || shells.test(name);
  const length = !needsMore ? 1 : introducers.test(words[1]?.text ?? "") ? 3 : 2;
  const prefix = words.slice(0, length);
  const last = prefix.at(-1)?.text ?? "";
  if (prefix.length < length || prefix.some(({ dynamic, pattern }) => dynamic || pattern)) return undefined;
  return last.startsWith("-") && last !== "--test" ? undefined : commandLine(prefix.map(({ text }) => text));
}

/** Prefixes match whole words, so `echo` does not cover `echoes`. */
export function startsWithAny({ words }: SimpleCommand, prefixes: readonly string[]): boolean {
  const unknownAt = words.findIndex(({ dynamic, pattern }) => dynamic || pattern);
  const line = `${commandLine(words.slice(0, unknownAt < 0 ? undefined : unknownAt).map(({ text }) => text))} `;
  return prefixes.some((prefix) => line.startsWith(`${prefix} `));
}
