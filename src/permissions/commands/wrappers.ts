import { programName, unknown, type ShellWord } from "./words";

/** What a program such as `env` or `sh -c` runs in its turn. */
export interface Wrapped {
  commands: Iterable<ShellWord[]>;
  scripts: ShellWord[];
  /** The wrapper does nothing of its own, so only what it runs needs approval. */
  transparent: boolean;
  /** Where it runs them, if it changes folder. */
  folder?: ShellWord;
}

/** Programs that run the rest of their arguments: the options that take a value, and the operands before the command. */
const prefixes: Readonly<Record<string, { valued?: RegExp; skip?: number; acts?: boolean }>> = {
  builtin: {},
  busybox: { acts: true },
  caffeinate: { valued: /^-[tw]$/ },
  chroot: { skip: 1, acts: true },
  command: {},
  doas: { valued: /^-[uC]$/, acts: true },
  env: { valued: /^(-[uCP]|--unset|--chdir)$/ },
  exec: { valued: /^-a$/ },
  flock: { valued: /^-[wE]$/, skip: 1, acts: true },
  ionice: { valued: /^-[cn]$/ },
  nice: { valued: /^(-n|--adjustment)$/ },
  nohup: {},
  pkexec: { valued: /^--user$/, acts: true },
  setsid: {},
  stdbuf: { valued: /^-[ioe]$/ },
  sudo: { valued: /^(-[a-zA-Z]*[ugCDhprtTU]|--(user|group|chdir|host|prompt))$/, acts: true },
  time: { valued: /^-[fo]$/ },
  timeout: { valued: /^(-[ks]|--signal|--kill-after)$/, skip: 1 },
  xargs: { valued: /^(-[adEILnPs]|--(arg-file|delimiter|max-args|max-procs))$/ },
};

export const shells = /^((ba|da|z|k|mk|a|c|tc)?sh|fish|pwsh|powershell|cmd)$/;

export function unwrap(words: readonly ShellWord[]): Wrapped | undefined {
  const name = programName(words[0]);
  const args = words.slice(1);
  const bare = words[0]?.text === name;
  const script = (pieces: readonly ShellWord[], transparent = false): Wrapped => ({
    commands: [],
    scripts: [
      {
        text: pieces.map(({ text }) => text).join(" "),
        dynamic: pieces.some(({ dynamic, pattern }) => dynamic || pattern),
      },
    ],
    transparent,
  });

  if (name === "eval") return script(args);
  if (name === "trap") return script(args.slice(0, 1));
  if (name === "watch") return script(args.slice(args.findIndex(({ text }) => /^[^-\d]/.test(text))));
  if (name === "find") return { commands: findActions(args), scripts: [], transparent: false };
  if (name === "command" && /^-[vV]$/.test(args[0]?.text ?? "")) return undefined;
  const inline = args.findIndex(({ text }) =>
    (name === "env" ? /^(-S|--split-string)$/ : /^(-(?=[a-z]*c)[a-z]*|--?command|\/c)$/i).test(text),
  );
  if (inline >= 0 && /^(cmd|pwsh|powershell|env)$/.test(name)) return script(args.slice(inline + 1));
  if (inline >= 0 && (shells.test(name) || /^(su|flock|script)$/.test(name))) {
    const text = args.slice(inline + 1).find((word) => !word.text.startsWith("-"));
    return script(text ? [text] : [], bare && /^(ba|da)?sh$/.test(name) && args.length === 2 && args[0]?.text === "-c");
  }

  const prefix = Object.hasOwn(prefixes, name) ? prefixes[name] : undefined;
  if (!prefix) return undefined;
  let start = 0;
  while (/^(-|\w+=)/.test(args[start]?.text ?? "")) start += prefix.valued?.test(args[start]?.text ?? "") ? 2 : 1;
  const command = args.slice(start + (prefix.skip ?? 0));
  if (command.length === 0) return undefined;
  const chdir = name === "env" ? args.slice(0, start).findIndex(({ text }) => /^(-C|--chdir)$/.test(text)) : -1;
  return {
    commands: [name === "xargs" ? [...command, { text: unknown, dynamic: true }] : command],
    scripts: [],
    transparent:
      bare &&
      !prefix.acts &&
      start === 0 &&
      !args.slice(0, prefix.skip ?? 0).some(({ dynamic, pattern }) => dynamic || pattern),
    folder: chdir < 0 ? undefined : args[chdir + 1],
  };
}

/** One at a time, since each may span all the rest, and the reader stops at its limits. */
function* findActions(args: readonly ShellWord[]): Generator<ShellWord[]> {
  for (const [index, { text }] of args.entries()) {
    if (!/^-(exec|ok)(dir)?$/.test(text)) continue;
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word) => word.text === ";" || word.text === "+");
    const fill = (word: ShellWord): ShellWord =>
      word.text.includes("{}") ? { text: word.text.replaceAll("{}", unknown), dynamic: true } : word;
    yield rest.slice(0, end < 0 ? undefined : end).map(fill);
  }
}
