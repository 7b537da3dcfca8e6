import { fileURLToPath, pathToFileURL } from "node:url";
import type * as lsp from "vscode-languageserver-protocol";
import {
  severities,
  type CodeSymbol,
  type Diagnostic,
  type Location,
  type Signature,
  type TextEdit,
  type WorkspaceChange,
} from "../../../host/language";

/** In the order that the protocol numbers them from 1, and the editor from 0. */
export const symbolKinds = (
  "file module namespace package class method property field constructor enum interface function variable constant " +
  "string number boolean array object key null member struct event operator type-parameter"
).split(" ");

export function uriOf(file: string): string {
  return pathToFileURL(file).href;
}

/** A URI that names no file, such as a class inside an archive, is kept as it is. */
export function fileOf(uri: string): string {
  return uri.startsWith("file:") ? fileURLToPath(uri).replace(/^[a-z](?=:)/, (drive) => drive.toUpperCase()) : uri;
}

export function plainText(content: lsp.MarkupContent | lsp.MarkedString | lsp.MarkedString[] | undefined): string {
  if (Array.isArray(content)) return content.map(plainText).join("\n");
  return typeof content === "object" ? content.value : (content ?? "");
}

export function toDiagnostic(file: string, { range, severity, message, source, code }: lsp.Diagnostic): Diagnostic {
  return {
    file,
    range,
    severity: severities[(severity ?? 1) - 1] ?? "error",
    message: plainText(message),
    source,
    code: code?.toString(),
  };
}

export function toLocations(result: lsp.Location | (lsp.Location | lsp.LocationLink)[] | null): Location[] {
  return [result ?? []]
    .flat()
    .map((item) =>
      "uri" in item
        ? { file: fileOf(item.uri), range: item.range }
        : { file: fileOf(item.targetUri), range: item.targetSelectionRange },
    );
}

export function toSymbols(
  items: (lsp.DocumentSymbol | lsp.WorkspaceSymbol)[] | null,
  file: string,
  container?: string,
): CodeSymbol[] {
  return (items ?? []).flatMap((item): CodeSymbol[] => {
    const named = { name: item.name, kind: symbolKinds[item.kind - 1] ?? "symbol" };
    if (!("location" in item)) {
      const inner = toSymbols(item.children ?? [], file, container ? `${container}.${item.name}` : item.name);
      return [{ ...named, container, file, range: item.selectionRange }, ...inner];
    }
    const top = { line: 0, character: 0 };
    const range = "range" in item.location ? item.location.range : { start: top, end: top };
    return [{ ...named, container: item.containerName || undefined, file: fileOf(item.location.uri), range }];
  });
}

export function toCall(item: lsp.CallHierarchyItem, range = item.selectionRange): CodeSymbol {
  return { name: item.name, kind: symbolKinds[item.kind - 1] ?? "symbol", file: fileOf(item.uri), range };
}

type Parameter = { label: string | [number, number] };

/** Takes the editor's form as well as the protocol's. */
export function toSignatures(
  help:
    | {
        signatures: {
          label: string;
          parameters?: Parameter[];
          activeParameter?: number | null;
          documentation?: string | { value: string };
        }[];
        activeParameter?: number | null;
      }
    | null
    | undefined,
): Signature[] {
  return (help?.signatures ?? []).map(({ label, parameters, activeParameter, documentation }) => {
    const active = parameters?.[activeParameter ?? help?.activeParameter ?? 0]?.label;
    return {
      label,
      activeParameter: Array.isArray(active) ? label.slice(...active) : active,
      documentation: typeof documentation === "object" ? documentation.value : documentation,
    };
  });
}

export function toChanges(edit: lsp.WorkspaceEdit | null | undefined): WorkspaceChange[] {
  if (!edit?.documentChanges) {
    return Object.entries(edit?.changes ?? {}).map(([uri, edits]) => ({ kind: "edit", file: fileOf(uri), edits }));
  }
  return edit.documentChanges.map((change) => {
    // Snippet edits are not among the capabilities that we announce.
    if (!("kind" in change))
      return { kind: "edit", file: fileOf(change.textDocument.uri), edits: change.edits as TextEdit[] };
    if (change.kind === "rename") return { kind: "move", file: fileOf(change.oldUri), to: fileOf(change.newUri) };
    return { kind: change.kind, file: fileOf(change.uri) };
  });
}
