import type { SimpleCommand } from "./parse";
import { gitOnlyReads } from "./program-concerns";
import { hasOption, operands, type ShellWord } from "./words";

const anyArguments =
  /^(basename|cat|cd|cmp|comm|cut|df|diff|dirname|du|echo|egrep|false|fgrep|grep|head|id|ls|nl|pwd|readlink|realpath|seq|sleep|stat|tail|tr|true|uname|wc|which|whoami)$/;

/** Programs that only read unless an option makes them write or run something. */
const withCare: Readonly<Record<string, (args: ShellWord[]) => boolean>> = {
  date: (args) => args.every(({ text }) => /^(\+|-u$)/.test(text)),
  find: (args) => !args.some(({ text }) => /^-(delete|exec|ok|fprint|fls|files0)/.test(text)),
  git: (args) =>
    !args[0]?.text.startsWith("-") &&
    gitOnlyReads(args) &&
    !hasOption(args, "O", "output", "ext-diff", "open-files-in-pager"),
  printf: (args) => !hasOption(args.slice(0, 1), "v"),
  rg: (args) => !hasOption(args, "zL", "pre", "hostname-bin", "search-zip", "follow"),
  sed: ([option, script, ...files]) =>
    option?.text === "-n" && /^\d+(,(\d+|\$))?p$/.test(script?.text ?? "") && operands(files).length === files.length,
  sort: (args) => !hasOption(args, "oT", "output", "compress-program", "files0-from", "temporary-directory"),
  uniq: (args) => args.filter(({ text }) => !/^-./.test(text)).length <= 1,
};

export function onlyReads({ name, words, args }: SimpleCommand): boolean {
  if (words[0]?.text !== name) return false;
  if (anyArguments.test(name)) return true;
  // A wildcard or a variable could turn into an option.
  const known = args.every(({ text, dynamic, pattern }) => !dynamic && !(pattern && /^[-*?[{]/.test(text)));
  return known && Object.hasOwn(withCare, name) && (withCare[name]?.(args) ?? false);
}
