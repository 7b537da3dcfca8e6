// Reads the few fields of a SCIP index, as its scip.proto numbers them, that the graph needs.
import { PbfReader } from "pbf";

export interface Occurrence {
  /** From 0: a line, a column, the last line if that is another, and the column after the end. */
  range: number[];
  symbol: string;
  roles: number;
  enclosingRange: number[];
}

export interface ScipDocument {
  path: string;
  language: string;
  occurrences: Occurrence[];
}

export const definitionRole = 1;
export const importRole = 2;

/** The documents that `isWanted` accepts, with the occurrences of symbols that are not local. */
export function readScip(bytes: Uint8Array, isWanted: (path: string) => boolean): ScipDocument[] {
  const documents: ScipDocument[] = [];
  new PbfReader(bytes).readFields((field, _, reader) => {
    if (field !== 2) return;
    const document = reader.readMessage(readDocument, { path: "", language: "", occurrences: [] });
    if (isWanted(document.path)) documents.push(document);
  }, undefined);
  return documents;
}

function readDocument(field: number, document: ScipDocument, reader: PbfReader): void {
  if (field === 1) document.path = reader.readString().replaceAll("\\", "/");
  else if (field === 4) document.language = reader.readString().toLowerCase();
  else if (field === 2) {
    const occurrence = reader.readMessage(readOccurrence, { range: [], symbol: "", roles: 0, enclosingRange: [] });
    if (occurrence.symbol && !occurrence.symbol.startsWith("local ")) document.occurrences.push(occurrence);
  }
}

function readOccurrence(field: number, occurrence: Occurrence, reader: PbfReader): void {
  if (field === 1) reader.readPackedVarint(occurrence.range);
  else if (field === 2) occurrence.symbol = reader.readString();
  else if (field === 3) occurrence.roles = reader.readVarint();
  else if (field === 7) reader.readPackedVarint(occurrence.enclosingRange);
  // Newer indexers write a range as a message, whose fields are the same numbers in the same order.
  else if (field >= 8 && field <= 11) {
    const range = reader.readMessage(
      (at, numbers: number[]) => void (numbers[at - 1] = reader.readVarint()),
      field % 2 ? [0, 0, 0, 0] : [0, 0, 0],
    );
    occurrence[field < 10 ? "range" : "enclosingRange"] = range;
  }
}
