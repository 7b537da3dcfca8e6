/** These change how a function is called, and tell nobody else of it. */
const wrapsOnly =
  /^@(\w+\.)*(staticmethod|classmethod|(cached_)?property|[gs]etter|deleter|overload|override|final|abstractmethod|wraps|(async)?contextmanager|(lru_)?cache)\b/;
const endOfSignature = /[:{]\s*((#|\/\/).*)?$/;

/**
 * Another decorator may register a definition, as a route or a command, with its signature and its docstring. Gives the
 * last line of those, or 0 for a definition with no such decorator.
 */
export function lastRegisteredLine(fileLines: string[], startLine: number, endLine: number): number {
  const lines = fileLines.slice(startLine - 1, endLine).map((line) => line.trim());
  if (!lines[0]?.startsWith("@")) return 0;
  let depth = 0;
  const signatureEnd = lines.findIndex((line) => {
    depth += line.split("(").length - line.split(")").length;
    return depth <= 0 && endOfSignature.test(line);
  });
  const head = signatureEnd < 0 ? lines : lines.slice(0, signatureEnd + 1);
  if (head.every((line) => !line.startsWith("@") || wrapsOnly.test(line))) return 0;
  const docstring = /^\w?("""|''')[^]*?\1/.exec(lines.slice(head.length).join("\n"))?.[0];
  return startLine - 1 + head.length + (docstring?.split("\n").length ?? 0);
}
