import type { Core } from "../../app/core";
import type { Suggestion } from "../../protocol/chat";
import { mentionOf } from "../../protocol/mentions";
import { readWithTool } from "../host/tool-calls";

/** Files must not wait for an index that is still being built. */
const waitMs = 400;
const icons: Record<string, string> = {
  Class: "symbol-class",
  Interface: "symbol-interface",
  Enum: "symbol-enum",
  Variable: "symbol-variable",
};

export async function suggestSymbols({ index, workspace }: Core, query: string): Promise<Suggestion[]> {
  if (!/^[\p{L}\p{N}_$#.]{2,}$/u.test(query)) return [];
  const args = { symbol: query, listOnly: true, limit: 8, offset: 0 };
  const signal = AbortSignal.timeout(waitMs);
  const answers = await Promise.all(
    workspace.roots.map(({ path: root }) =>
      index.call("findSymbol", args, { target: { root }, signal }).catch(() => undefined),
    ),
  );
  return answers
    .flatMap((answer) => (answer?.result.kind === "found" ? answer.result.matches : []))
    .filter(({ label, symbolId }) => label !== "File" && label !== "Section" && !/["/]/.test(symbolId))
    .map(({ symbolId, label, path }) => ({
      insert: mentionOf(`${path}#${symbolId}`),
      label: symbolId,
      detail: path,
      icon: icons[label] ?? "symbol-method",
    }));
}

export function symbolSource(core: Core, file: string, symbol: string): Promise<string> {
  return readWithTool(core, "find_symbol", { symbol: `${file}:${symbol}`, exact: true });
}
