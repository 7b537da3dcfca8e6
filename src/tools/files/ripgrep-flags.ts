import { ArgumentError, ToolError } from "../../base/errors";

// Only flags that choose what matches. None runs a program, follows a link or reads a further file.
const switches = new Set(
  `-i --ignore-case -s --case-sensitive -S --smart-case -w --word-regexp -x --line-regexp -F --fixed-strings -v
   --invert-match -U --multiline --multiline-dotall -P --pcre2 --no-ignore --no-ignore-vcs`.split(/\s+/),
);
const withValue = new Set(
  `-A --after-context -B --before-context -C --context -m --max-count -t --type -T --type-not -g --glob --iglob
   -d --max-depth`.split(/\s+/),
);
/** What the answer does anyway. */
const redundant = new Set(["-n", "--line-number", "-H", "--with-filename", "--hidden", "--no-heading", "--heading"]);
const views = { "-l": "files", "--files-with-matches": "files", "-c": "counts", "--count": "counts" } as const;

export interface RipgrepFlags {
  flags: string[];
  view: "lines" | "files" | "counts";
}

/** Checks `extraArgs` against the allow-list. */
export function readFlags(extraArgs: string[]): RipgrepFlags {
  const result: RipgrepFlags = { flags: [], view: "lines" };
  const rest = [...extraArgs];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const [, flag = arg, attached = ""] = /^(--[\w-]+|-\w)[= ]?(.*)$/s.exec(arg) ?? [];
    if (withValue.has(flag)) {
      const value = attached || rest.shift();
      if (!value) throw new ToolError(`The flag ${flag} in extraArgs needs a value.`);
      result.flags.push(...(flag.startsWith("--") ? [`${flag}=${value}`] : [flag + value]));
      continue;
    }
    if (switches.has(flag)) result.flags.push(flag);
    else if (Object.hasOwn(views, flag)) result.view = views[flag as keyof typeof views];
    else if (!redundant.has(flag)) {
      throw new ArgumentError(
        `${flag} is not allowed in extraArgs. Use -i -s -S -w -x -F -v -U -P -l -c, -A -B -C -m -t -T -g -d with a value, or --no-ignore; give a folder as dirPath.`,
      );
    }
    if (attached) rest.unshift(attached.startsWith("-") ? attached : `-${attached}`);
  }
  return result;
}

/** The flags for each argument that another harness's search has. */
const flagsByArgument: Record<string, (value: string) => string[]> = {
  output_mode: (mode) => ({ files_with_matches: ["-l"], count: ["-c"] })[mode] ?? [],
  "-n": () => [],
  "-o": () => [],
  "-i": () => ["-i"],
  case_insensitive: () => ["-i"],
  case_sensitive: () => ["-s"],
  multiline: () => ["-U", "--multiline-dotall"],
  names_only: () => ["-l"],
  fixed_strings: () => ["-F"],
  literal_text: () => ["-F"],
  no_ignore: () => ["--no-ignore"],
  "-A": (lines) => ["-A", lines],
  after: (lines) => ["-A", lines],
  "-B": (lines) => ["-B", lines],
  before: (lines) => ["-B", lines],
  "-C": (lines) => ["-C", lines],
  context: (lines) => ["-C", lines],
  type: (type) => ["-t", type],
  max_matches_per_file: (most) => ["-m", most],
};

export function withFlagsAsExtraArgs({
  head_limit,
  total_max_matches,
  ...args
}: Record<string, unknown>): Record<string, unknown> {
  const { flags = [], others = [] } = Object.groupBy(Object.entries(args), ([name]) =>
    Object.hasOwn(flagsByArgument, name) ? "flags" : "others",
  );
  const extraArgs = flags.flatMap(([name, value]) => (value ? (flagsByArgument[name]?.(String(value)) ?? []) : []));
  // There, a limit of 0 means none.
  const limit = Math.min(Number(head_limit ?? total_max_matches), 1000) || undefined;
  return {
    limit,
    ...Object.fromEntries(others),
    ...(extraArgs.length && { extraArgs: [...extraArgs, ...[args.extraArgs ?? []].flat()] }),
  };
}
