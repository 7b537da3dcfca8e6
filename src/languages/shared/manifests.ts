// Readers for the formats that several languages' manifests share.

export function jsonPackageName(text: string): unknown {
  return (JSON.parse(text) as { name?: unknown } | null)?.name;
}

export function tomlPackageName(text: string): string | undefined {
  return /^\[(?:package|project|tool\.poetry)\][^\n]*\n(?:(?!\[)[^\n]*\n)*?\s*name\s*=\s*["']([^"']+)/m.exec(text)?.[1];
}

/** The keys of tables such as `[dev-dependencies]`, and the items of a `dependencies` list. */
export function tomlDependencies(text: string): string[] {
  const tables = firstGroups(text, /^\[[\w.-]*dependencies\]\r?\n((?:[^[\n].*\n?|\n)*)/gm);
  const lists = firstGroups(text, /^dependencies\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)/gm);
  return [
    ...tables.flatMap((table) => firstGroups(table, /^([\w-]+)\s*=/gm)),
    ...lists.flatMap((list) => firstGroups(list, /(?:^|,)\s*["']([\w.-]+)/gm)),
  ];
}

export function firstGroups(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1]!);
}
