import { z } from "zod";
import { ToolError } from "../../base/errors";
import { splitLines } from "../../base/lines";
import { count, shorten } from "../../base/words";
import type { LanguageDocument, Location, Position } from "../../host/language";
import { byPlace, describePlace, isHidden, placeOf } from "../../services/lsp/describe";
import { locate, wordAt } from "../../services/lsp/target";
import { listPage } from "../files/page";
import { defineTool, type ToolOutput } from "../tool";
import { filePath, offset, pageSize, target, type LanguageContext } from "./arguments";

const nouns = {
  definition: "definition",
  declaration: "declaration",
  type_definition: "type definition",
  implementation: "implementation",
  references: "reference",
  incoming_calls: "incoming call",
  outgoing_calls: "outgoing call",
} as const;

type Found = Location & { name?: string };

/** At an import a server sees no function, so the question is then put at the definition. */
async function findCalls(
  document: LanguageDocument,
  direction: "incoming" | "outgoing",
  position: Position,
  { language, workspace, signal }: LanguageContext,
): Promise<Found[]> {
  const atDefinition = async (): Promise<Found[] | undefined> => {
    const [definition] = await document.locations("definition", position);
    if (!definition || workspace.judge(definition.file, "read").kind !== "allowed") return undefined;
    return language.use(definition.file, signal, (declaring) => declaring.calls(direction, definition.range.start));
  };
  const calls = (await document.calls(direction, position)) ?? (await atDefinition());
  if (!calls) throw new ToolError("The language server sees no function or method there. Point at its name.");
  return calls;
}

async function findPlaces(
  document: LanguageDocument,
  kind: keyof typeof nouns,
  position: Position,
  context: LanguageContext,
): Promise<Found[]> {
  if (kind === "incoming_calls") return findCalls(document, "incoming", position, context);
  if (kind === "outgoing_calls") return findCalls(document, "outgoing", position, context);
  // Most languages do not tell a declaration from a definition, and their servers offer only the latter.
  if (kind !== "declaration") return document.locations(kind, position);
  const declarations = await document.locations(kind, position).catch(() => []);
  return declarations.length ? declarations : document.locations("definition", position);
}

async function listPlaces(
  all: Found[],
  noun: string,
  subject: string,
  start: number,
  { language, workspace }: LanguageContext,
): Promise<ToolOutput> {
  const visible = all.filter(({ file }) => !isHidden(workspace, file)).sort(byPlace);
  const { shown, footer, ...data } = listPage(visible, { offset: start, limit: pageSize });
  const sources = new Map<string, string[]>();
  for (const file of new Set(shown.map((place) => place.file))) {
    if (workspace.judge(file, "read").kind === "allowed")
      sources.set(file, splitLines((await language.read(file).catch(() => "")) ?? ""));
  }
  const codeAt = ({ file, range }: Location): string =>
    shorten(sources.get(file)?.[range.start.line]?.trim() ?? "", 160);
  const lines = shown.map((place) =>
    `${describePlace(workspace, place)}${place.name ? ` (${place.name})` : ""} ${codeAt(place)}`.trimEnd(),
  );
  if (all.length > data.total) footer.push(`[${all.length - data.total} in excluded files left out.]`);
  return {
    text: [
      all.length ? `${count(data.total, noun)} of ${subject}:` : `The language server finds no ${noun} of ${subject}.`,
      ...lines,
      ...footer,
    ].join("\n"),
    data: {
      ...data,
      locations: shown.map((place) => ({ ...placeOf(workspace, place), name: place.name, code: codeAt(place) })),
    },
  };
}

async function signatures(document: LanguageDocument, position: Position, bySymbol: boolean): Promise<ToolOutput> {
  const found = await document.signatures(position);
  const lines = found.map(({ label, activeParameter, documentation }) =>
    [label, activeParameter && `Current parameter: ${activeParameter}`, documentation && shorten(documentation, 600)]
      .filter(Boolean)
      .join("\n"),
  );
  // Signature help exists only inside a call's brackets. At a name, the hover holds the signature.
  const text = lines.join("\n\n") || (bySymbol && (await document.hover(position)).trim());
  return { text: text || "There is no signature here. Point inside a call's brackets.", data: { signatures: found } };
}

export const lspQuery = defineTool({
  name: "lsp_query",
  group: "language",
  effect: "read",
  live: true,
  description: "Ask the language server about a name in a file: its type, definition, references or calls.",
  input: z.object({
    filePath,
    kind: z.enum(["hover", ...(Object.keys(nouns) as (keyof typeof nouns)[]), "signature"]),
    ...target,
    offset,
  }),
  display: { icon: "references", label: "Look up", subject: ({ symbol, filePath }) => symbol ?? filePath },
  paths: ({ filePath }) => [filePath],
  aliases: ["navigate", "lsp"],
  translate: ({ operation, action, kind = operation ?? action, line, character, column, ...rest }) => ({
    kind:
      typeof kind === "string"
        ? kind
            .replace(/^(goTo|find)/, "")
            .replace(/\B[A-Z]/g, "_$&")
            .toLowerCase()
        : kind,
    ...(line !== undefined && { position: { line, character: character ?? column } }),
    ...rest,
  }),
  run({ filePath, kind, offset, ...target }, context: LanguageContext) {
    const { language, workspace, signal } = context;
    const file = workspace.resolve(filePath, "read").absolute;
    return language.use(file, signal, async (document) => {
      const position = await locate(document, target);
      if (kind === "signature") return signatures(document, position, Boolean(target.symbol));
      const name = wordAt(document.text, position);
      const subject = name ?? `line ${position.line + 1}, character ${position.character + 1}, where there is no name`;
      const caveat = document.provisional
        ? "\nThe language's extension has just started, so this may be incomplete."
        : "";
      if (kind === "hover") {
        const hover = (await document.hover(position)).trim();
        return {
          text: shorten(hover, 4000) || `The language server has nothing to say of ${subject}.${caveat}`,
          data: { hover },
        };
      }
      if (name && ["references", "incoming_calls", "implementation"].includes(kind))
        await language.loadMentions(file, name, signal);
      const { text, data } = await listPlaces(
        await findPlaces(document, kind, position, context),
        nouns[kind],
        subject,
        offset,
        context,
      );
      return { text: text + caveat, data };
    });
  },
});
