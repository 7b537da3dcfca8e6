import { splitLines } from "../../../base/lines";
import { dependenciesIn, familiesConfiguredBy, manifestOf } from "../..";
import type { BridgeFacts } from "./facts";

const getenv = /\b[gG]etenv\(\s*["'](\w+)["']/g;
const configFile =
  /(^|\/)(config|settings|conf)s?\/[^/]+\.(json|ya?ml|toml|ini)$|(config|settings|application)[^/]*\.(json|ya?ml|toml|ini|properties)$/i;
const toolConfig = /(^|\/)\./;

/** Whether a file that is not source code can hold facts. */
export function isDataFile(path: string): boolean {
  return (
    manifestOf(path)?.dependencies !== undefined ||
    path.endsWith(".prisma") ||
    (configFile.test(path) && !toolConfig.test(path) && !familiesConfiguredBy(path).length)
  );
}

/** Facts that the text shows without parsing. */
export function addTextFacts(path: string, source: string, facts: BridgeFacts, environmentRead = getenv): void {
  if (manifestOf(path)?.dependencies) facts.dependencies = dependenciesIn(path, source);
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
      facts.environment.push({ name: match.slice(1).find(Boolean)!, line });
  }
}

function* matchLines(source: string, pattern: RegExp): Generator<{ match: RegExpExecArray; line: number }> {
  let [line, counted] = [1, 0];
  for (const match of source.matchAll(pattern)) {
    line += splitLines(source.slice(counted, match.index)).length - 1;
    counted = match.index;
    yield { match, line };
  }
}
