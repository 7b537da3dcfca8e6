import type { GraphNode } from "../../../src/protocol/graph";

const verbs: Record<string, string> = {
  CALL_REFERENCE: "passes",
  USAGE: "uses",
  OVERRIDE: "overrides",
  DATA_FLOWS: "reaches across languages",
  HTTP_CALLS: "requests",
  ASYNC_CALLS: "publishes to",
};

/** What an edge's source does to its target. */
export const verbOf = (type: string): string => verbs[type] ?? type.toLowerCase().replaceAll("_", " ");

const icons: Record<string, string> = {
  Class: "symbol-class",
  Interface: "symbol-interface",
  Enum: "symbol-enum",
  Type: "symbol-structure",
  Variable: "symbol-variable",
  Module: "symbol-namespace",
  File: "file",
  Folder: "folder",
  Route: "globe",
};

export const iconOf = ({ kind, isTest }: GraphNode): string => (isTest ? "beaker" : (icons[kind] ?? "symbol-method"));

export const placeOf = ({ kind, path, line }: GraphNode): string =>
  kind === "File" || !line ? path : `${path}:${line}`;
