import { shorten } from "../../../base/words";
import { pathInSibling, type IndexedProject } from "../extension";

/** A file as it was before a person began to edit it, and as it is now, saved or not. */
export interface EditedFile {
  path: string;
  before: string;
  after: string;
}

export interface CallSite {
  path: string;
  line: number;
  /** The call as it is written, on one line. */
  code: string;
}

/** A function or a route that has changed, and the code that still uses it as it was. */
export interface UnfinishedChange {
  kind: "function" | "route";
  name: string;
  /** Where it is in the edited text. */
  line: number;
  before: string;
  after: string;
  callers: CallSite[];
  /** Inferred, reached through a base class, or in text that was not resolved. */
  possible: CallSite[];
  overrides: CallSite[];
}

const longestCall = 20;

/** Each line once, in order, with its code up to the bracket that closes it. */
export async function callSites(
  project: IndexedProject,
  places: { path: string; line: number }[],
  signal: AbortSignal,
): Promise<CallSite[]> {
  const siblings = places.some(({ path }) => path.startsWith("../")) ? await project.siblings(signal) : [];
  const read = (path: string): string | undefined => {
    const sibling = siblings.find((it) => path.startsWith(pathInSibling(it, "")));
    return sibling
      ? sibling.project.readSource(path.slice(pathInSibling(sibling, "").length))
      : project.readSource(path);
  };
  const byFile = [...Map.groupBy(places, ({ path }) => path)].sort(([a], [b]) => (a < b ? -1 : 1));
  return byFile.flatMap(([path, inFile]) => {
    const lines = read(path)?.split(/\r\n?|\n/) ?? [];
    return [...new Set(inFile.map(({ line }) => line))]
      .sort((a, b) => a - b)
      .map((line) => {
        let code = "";
        for (const text of lines.slice(line - 1, line - 1 + longestCall)) {
          code += ` ${text.trim()}`;
          if (code.split("(").length <= code.split(")").length) break;
        }
        return { path, line, code: shorten(code.trim(), 1000) };
      });
  });
}

export function without(sites: CallSite[], others: CallSite[]): CallSite[] {
  const taken = new Set(others.map(({ path, line }) => `${line} ${path}`));
  return sites.filter(({ path, line }) => !taken.has(`${line} ${path}`));
}
