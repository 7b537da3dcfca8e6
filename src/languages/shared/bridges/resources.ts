/** The actions of a REST resource: each with its methods, whether it is about one item, and what ends its path. */
export type Action = [name: string, methods: string[], isMember: boolean, suffix?: string];

/** Those of `actions` that `only` and `except` leave. */
export function chosenActions(actions: Action[], only: string[] | undefined, except: string[] | undefined): Action[] {
  return actions.filter(([name]) => (only?.includes(name) ?? true) && !except?.includes(name));
}

/** English plurals, as far as the names of resources go. */
export function singular(name: string): string {
  return name.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh|tus)es$|(?<!s)s$/, "");
}

export function plural(name: string): string {
  return /[^aeiou]y$/.test(name)
    ? `${name.slice(0, -1)}ies`
    : /(ss|x|ch|sh|us)$/.test(name)
      ? `${name}es`
      : name.replace(/s?$/, "s");
}
