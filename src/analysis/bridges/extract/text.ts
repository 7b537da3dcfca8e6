import { parseJsonc } from "../../../base/jsonc";
import { splitLines } from "../../../base/lines";
import type { BridgeFacts } from "../facts";

const environmentRead =
  /(?:process\.env|import\.meta\.env)\??\.([A-Za-z_]\w*)|(?:process\.env\[|environ\[|environ\.get\(|\b[gG]etenv\(|LookupEnv\(|env::var\(|ENV\[|ENV\.fetch\(|GetEnvironmentVariable\()\s*["'](\w+)["']/g;
const configFile =
  /(^|\/)(config|settings|conf)s?\/[^/]+\.(json|ya?ml|toml|ini)$|(config|settings|application)[^/]*\.(json|ya?ml|toml|ini|properties)$/i;
const toolConfig = /(^|\/)(\.|[jt]sconfig)/;
const manifest = /(^|\/)(package\.json|requirements[^/]*\.txt|pyproject\.toml|go\.mod|Cargo\.toml)$/;

/** Whether a file that is not source code can hold facts. */
export function isDataFile(path: string): boolean {
  return manifest.test(path) || path.endsWith(".prisma") || (configFile.test(path) && !toolConfig.test(path));
}

/** Facts that the text shows without parsing. */
export function addTextFacts(path: string, source: string, facts: BridgeFacts): void {
  if (manifest.test(path)) facts.dependencies = [...new Set(dependenciesOf(path, source))];
  else if (path.endsWith(".prisma")) {
    for (const { match, line } of matchLines(source, /^model\s+(\w+)\s*\{([^}]*)/gm)) {
      const fields = [...match[2]!.matchAll(/^\s*(\w+)\s+\w/gm)].map((field) => field[1]!);
      facts.models.push({ name: match[1]!, framework: "Prisma", line, fields });
    }
  } else if (isDataFile(path)) {
    for (const { match, line } of matchLines(source, /^[ \t]*"?(?:[\w-]+\.)*([A-Za-z][\w-]{5,60})"?[ \t]*[:=]/gm))
      if (facts.configKeys.length < 500) facts.configKeys.push({ name: match[1]!, line });
  } else {
    for (const { match, line } of matchLines(source, environmentRead))
      facts.environment.push({ name: match[1] ?? match[2]!, line });
  }
}

function dependenciesOf(path: string, source: string): string[] {
  const names = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1]!);
  if (path.endsWith(".json")) {
    const json = parseJsonc(source);
    const sections = Object.entries((json.kind === "parsed" && json.value) || {});
    return sections.flatMap(([key, value]) =>
      /^(dev|peer|optional)?dependencies$/i.test(key) ? Object.keys(value ?? {}) : [],
    );
  }
  if (path.endsWith(".txt")) return names(source, /^([A-Za-z][\w.-]*)/gm);
  if (path.endsWith(".mod")) return names(source, /^(?:require)?[ \t]+([\w.-]+\.\w+\/\S+) v\d/gm);
  const tables = names(source, /^\[[\w.-]*dependencies\]\r?\n((?:[^[\n].*\n?|\n)*)/gm).flatMap((table) =>
    names(table, /^([\w-]+)\s*=/gm),
  );
  const lists = names(source, /^dependencies\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)/gm).flatMap((list) =>
    names(list, /(?:^|,)\s*["']([\w.-]+)/gm),
  );
  return [...tables, ...lists].filter((name) => name !== "python");
}

function* matchLines(source: string, pattern: RegExp): Generator<{ match: RegExpExecArray; line: number }> {
  let [line, counted] = [1, 0];
  for (const match of source.matchAll(pattern)) {
    line += splitLines(source.slice(counted, match.index)).length - 1;
    counted = match.index;
    yield { match, line };
  }
}
