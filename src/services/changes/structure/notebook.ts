import { randomBytes } from "node:crypto";
import { findNodeAtLocation, parseTree, type Node } from "jsonc-parser";
import { messageOf, ToolError } from "../../../base/errors";
import { count } from "../../../base/words";
import type { Rewritten } from "../contract";
import { refuseElision } from "../text/elision";
import { applySplices, linesWithEndings, toLineFeeds, type Splice } from "../text/lines";

export interface CellEdit {
  /** A position from 1, or an id. */
  cell: string;
  operation: "replace" | "insert" | "delete";
  /** An insert goes after the cell, and not before it. */
  after?: boolean;
  cellType?: "code" | "markdown" | "raw";
  source?: string;
}

interface Cell {
  cell_type: string;
  id?: string;
  metadata?: object;
  source?: string | string[];
  outputs?: unknown[];
  attachments?: object;
}

/** Changes one cell in a notebook's JSON text. Parsing and writing it whole would respell numbers and escapes. */
export function editNotebook(text: string, edit: CellEdit, name: string): Rewritten {
  const { cells, hasIds } = parseNotebook(text, name);
  const list = findNodeAtLocation(parseTree(text)!, ["cells"])!;
  const nodes = list.children!;
  const index = findCell(cells, edit, name);
  const json = new JsonLayout(text);
  const apply = (splices: Splice[]): string => applySplices(text, splices);
  const source = edit.source === undefined ? undefined : linesWithEndings(toLineFeeds(edit.source));

  if (edit.operation === "insert") {
    const id = hasIds ? randomBytes(4).toString("hex") : undefined;
    const cell = makeCell({ cell_type: edit.cellType ?? "code", id, source });
    const notes = [`the new cell is cell ${index + 1}${id ? `, id ${id}` : ""}`];
    if (nodes.length === 0) return { text: apply([json.replace(list, [cell])]), notes };
    const beside = nodes[index] ?? nodes.at(-1)!;
    const [at, written, comma] = [
      nodes[index]?.offset ?? endOf(beside),
      json.replace(beside, cell).text,
      json.separatorBefore(beside),
    ];
    return { text: apply([{ start: at, end: at, text: nodes[index] ? written + comma : comma + written }]), notes };
  }

  const [node, cell] = [nodes[index]!, cells[index]!];
  if (edit.operation === "delete") {
    const [previous, next] = [nodes[index - 1], nodes[index + 1]];
    if (next) return { text: apply([{ start: node.offset, end: next.offset, text: "" }]) };
    return {
      text: apply([previous ? { start: endOf(previous), end: endOf(node), text: "" } : json.replace(list, [])]),
    };
  }

  const old = [cell.source ?? ""].flat().join("");
  if (source) refuseElision(old, source.join(""), `cell ${index + 1} of ${name}`);
  const type = edit.cellType ?? cell.cell_type;
  if (type === cell.cell_type && (source?.join("") ?? old) === old) return { text };
  const notes = cell.outputs?.length ? ["the cell's old outputs were cleared"] : [];
  if (type !== cell.cell_type || cell.source === undefined) {
    return {
      text: apply([json.replace(node, makeCell({ ...cell, cell_type: type, source: source ?? cell.source }))]),
      notes,
    };
  }
  const values = {
    source: typeof cell.source === "string" ? source!.join("") : source,
    outputs: [],
    execution_count: null,
  };
  const splices = Object.entries(values).flatMap(([key, value]) => {
    const property = findNodeAtLocation(node, [key]);
    return property ? json.replace(property, value) : [];
  });
  return { text: apply(splices), notes };
}

const endOf = (node: Node): number => node.offset + node.length;

function parseNotebook(text: string, name: string): { cells: Cell[]; hasIds: boolean } {
  let notebook: { cells?: unknown; nbformat?: number; nbformat_minor?: number } | null;
  try {
    notebook = JSON.parse(text) as typeof notebook;
  } catch (cause) {
    throw new ToolError(`${name} is not valid JSON (${messageOf(cause)}).`, {
      cause,
      advice: { model: "Repair it with edit_file." },
    });
  }
  if (!Array.isArray(notebook?.cells) || notebook.cells.some((cell) => typeof cell !== "object" || !cell)) {
    throw new ToolError(`${name} has no list of cells, so it is not a Jupyter notebook of format 4.`, {
      advice: { model: "Use edit_file." },
    });
  }
  return { cells: notebook.cells as Cell[], hasIds: (notebook.nbformat_minor ?? 0) >= 5 };
}

function findCell(cells: Cell[], { cell, operation, after }: CellEdit, name: string): number {
  const byId = cells.findIndex(({ id }) => id === cell);
  // Claude Code calls a cell without an id `cell-N`, counted from 0.
  const found = byId >= 0 ? byId : cell.startsWith("cell-") ? Number(cell.slice("cell-".length)) : Number(cell) - 1;
  const index = after && operation === "insert" ? found + 1 : found;
  const last = operation === "insert" ? cells.length : cells.length - 1;
  if (Number.isInteger(index) && index >= 0 && index <= last) return index;
  throw new ToolError(`${name} has no cell ${cell}. It has ${count(cells.length, "cell")}, counted from 1.`);
}

/** With the keys in Jupyter's own order. */
function makeCell({ cell_type, id, metadata = {}, source = [], attachments }: Cell): object {
  return cell_type === "code"
    ? { cell_type, execution_count: null, id, metadata, outputs: [], source }
    : { attachments, cell_type, id, metadata, source };
}

/** Writes values as the rest of the file is laid out. */
class JsonLayout {
  private readonly ending: string;
  private readonly unit: string;

  constructor(private readonly text: string) {
    [, this.ending = "", this.unit = ""] = /^\s*\{(\r\n|\r|\n)([ \t]*)/.exec(text) ?? [];
  }

  replace(node: Node, value: unknown): Splice {
    const text = JSON.stringify(value, null, this.unit).replaceAll("\n", this.ending + this.indentAt(node));
    return { start: node.offset, end: endOf(node), text };
  }

  separatorBefore(node: Node): string {
    return `,${this.ending && this.ending + this.indentAt(node)}`;
  }

  private indentAt({ offset }: Node): string {
    const lineStart = this.text.lastIndexOf(this.ending.at(-1) ?? "\n", offset) + 1;
    return /^[ \t]*/.exec(this.text.slice(lineStart, offset))![0];
  }
}
