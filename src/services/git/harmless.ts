import os from "node:os";

const noDiffPrograms = ["--no-ext-diff", "--no-textconv"];
// Looking inside a submodule runs git there, with that submodule's own filters.
const noSubmodules = "--ignore-submodules=dirty";

/** The subcommands that may be run, with the options that keep each from starting a program. */
const subcommands: Readonly<Record<string, string[]>> = {
  blame: ["--no-textconv"],
  "cat-file": [],
  "check-attr": [],
  "check-ignore": [],
  "check-mailmap": [],
  config: [],
  describe: [],
  diff: [...noDiffPrograms, noSubmodules],
  "diff-files": [...noDiffPrograms, noSubmodules],
  "diff-index": [...noDiffPrograms, noSubmodules],
  "diff-tree": noDiffPrograms,
  "for-each-ref": [],
  grep: ["--no-textconv"],
  log: noDiffPrograms,
  "ls-files": [],
  "ls-tree": [],
  "merge-base": [],
  "rev-list": [],
  "rev-parse": [],
  shortlog: [],
  show: noDiffPrograms,
  "show-ref": [],
  status: [noSubmodules],
  "symbolic-ref": [],
  worktree: [],
};

const fixedConfig: Readonly<Record<string, string>> = {
  "core.fsmonitor": "",
  "core.hooksPath": os.devNull,
  "core.alternateRefsCommand": "",
  "core.quotePath": "false",
  "color.ui": "false",
  "color.diff": "false",
  "color.status": "false",
  "diff.submodule": "short",
  "diff.noprefix": "false",
  "diff.mnemonicPrefix": "false",
  "status.submoduleSummary": "false",
  "submodule.recurse": "false",
  "log.showSignature": "false",
  "log.diffMerges": "separate",
  // A `%G` in a configured log format checks signatures.
  "gpg.program": os.devNull,
  "gpg.openpgp.program": os.devNull,
  "gpg.x509.program": os.devNull,
  "gpg.ssh.program": os.devNull,
};

/** Variables, set when we run inside a git hook, that would point git at another repository. */
const redirecting = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|EXTERNAL_DIFF|CONFIG|CONFIG_PARAMETERS)$/i;

export function harmlessArguments([subcommand = "", ...rest]: readonly string[]): string[] {
  const options = Object.hasOwn(subcommands, subcommand) ? subcommands[subcommand] : undefined;
  const writes =
    (subcommand === "config" && !rest.some((arg) => /^(--get.*|--list|-l)$/.test(arg)) && operands(rest) > 1) ||
    (subcommand === "worktree" && rest[0] !== "list") ||
    (subcommand === "symbolic-ref" && operands(rest) > 1);
  if (!options || writes) throw new Error(`git ${subcommand} is not one of the commands that only read.`);
  return ["--no-pager", subcommand, ...options, ...rest];
}

function operands(args: string[]): number {
  return args.filter((arg) => !arg.startsWith("-")).length;
}

/** Whether a command may pass files through the filters that `.gitattributes` names. */
export function readsWorkingTree([subcommand = ""]: readonly string[]): boolean {
  return /^(blame|describe|diff|diff-files|diff-index|grep|ls-files|status)$/.test(subcommand);
}

export const filterKeys = "^(filter|lfs\\.(extension|customtransfer))\\.";

/**
 * Settings that switch off the repository's own filters, given `scope NUL key NUL` pairs. The user's, such as Git LFS,
 * stay, unless the repository names programs for them to run.
 */
export function defusedFilters(listing: string): Record<string, string> {
  const keys = [...listing.matchAll(/([^\0]*)\0([^\0]*)\0/g)].map(([, scope, key = ""]) => ({
    key,
    fromRepository: scope !== "global" && scope !== "system",
  }));
  const all = keys.some(({ key, fromRepository }) => fromRepository && key.startsWith("lfs."));
  const config: Record<string, string> = {};
  for (const { key, fromRepository } of keys) {
    if (!key.startsWith("filter.") || !(fromRepository || all)) continue;
    const filter = key.slice(0, key.lastIndexOf("."));
    for (const step of ["clean", "smudge", "process"]) config[`${filter}.${step}`] = "";
    config[`${filter}.required`] = "false";
  }
  return config;
}

/** Settings go through the environment, since `-c` cannot name a key that holds `=`. */
export function withGitConfig(env: NodeJS.ProcessEnv, config: Record<string, string>): NodeJS.ProcessEnv {
  const result = { ...env };
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of Object.entries(config)) {
    result[`GIT_CONFIG_KEY_${count}`] = key;
    result[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...result, GIT_CONFIG_COUNT: String(count) };
}

export function harmlessEnvironment(config: Record<string, string>): NodeJS.ProcessEnv {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !redirecting.test(name)));
  return {
    ...withGitConfig(env, { ...fixedConfig, ...config }),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    // A partial clone fetches what it lacks, through programs that its configuration names.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "none",
    LC_ALL: "C",
  };
}
