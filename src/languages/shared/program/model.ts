// A small, language-neutral form of a source file. Bridges and taint analysis read this and never a syntax tree, so
// each is written once. It is plain data, and outlives the tree that it came from.

export interface Position {
  line: number;
  column: number;
}

export interface Call extends Position {
  kind: "call";
  callee: Code;
  args: Code[];
  /** Keyword arguments, annotation elements and JSX attributes. */
  named: Field[];
}

export interface Assignment {
  kind: "assign";
  /** A name, a member, or a list or record of those for destructuring. */
  target: Code;
  value: Code;
  line: number;
  declares?: boolean;
  type?: string;
}

/** A spread or a computed key has no `key`. */
export interface Field {
  key?: string;
  value: Code;
}

export interface Parameter {
  name: string;
  pattern?: Code;
  type?: string;
  initial?: Code;
  decorators: Code[];
  /** Collects the remaining arguments. */
  rest?: boolean;
}

export interface Routine {
  kind: "function";
  name?: string;
  /** The line of its name. */
  line: number;
  endLine: number;
  parameters: Parameter[];
  decorators: Code[];
  body: Code[];
  /** Binds its name in the enclosing scope. */
  declares?: boolean;
}

export interface Property {
  name: string;
  line: number;
  type?: string;
  value?: Code;
  decorators: Code[];
}

export interface ClassCode {
  kind: "class";
  name: string;
  line: number;
  bases: Code[];
  decorators: Code[];
  properties: Property[];
  methods: Routine[];
}

export type Code =
  | { kind: "text"; value: string }
  | { kind: "literal"; value: string }
  | ({ kind: "name"; name: string } & Position)
  | ({ kind: "member"; object: Code; name: string } & Position)
  | { kind: "index"; object: Code; key?: Code }
  /** Text put together: a template, `+` or `%`. */
  | { kind: "join"; parts: Code[] }
  | { kind: "list"; items: Code[] }
  | { kind: "record"; fields: Field[] }
  /** `not`, `and`, `or`, `==`, `!=`, `in` and `not in` are spelled so in every language. */
  | { kind: "operation"; operator: string; operands: Code[] }
  | { kind: "if"; condition: Code; then: Code; otherwise?: Code }
  /** One of the branches runs, or none: a switch, or the handlers of a try. */
  | { kind: "cases"; branches: Code[] }
  | { kind: "loop"; body: Code[] }
  /** Its value is that of its last item. */
  | { kind: "block"; items: Code[] }
  | { kind: "return"; value: Code; line: number; goesOn?: boolean }
  /** A throw, break or continue. */
  | { kind: "exit"; value?: Code }
  | Call
  | Assignment
  | Routine
  | ClassCode;

export interface Import {
  local: string;
  module: string;
  /** Absent when the module itself is bound. */
  name?: string;
  line: number;
}

export interface Program {
  /** `export * from` has the local name `*`. A default export is an assignment to `default`. */
  imports: Import[];
  body: Code[];
}

export const nothing: Code = { kind: "literal", value: "" };

/** `a.b().c` as text, or undefined for what has no such form. */
export function dottedName(code: Code | undefined): string | undefined {
  if (code?.kind === "name") return code.name;
  if (code?.kind === "member") return `${dottedName(code.object) ?? "?"}.${code.name}`;
  if (code?.kind === "call") return `${dottedName(code.callee) ?? "?"}()`;
  return undefined;
}

/** The `c` of `a.b.c` and of `a.b.c(…)`. */
export function lastName(code: Code | undefined): string | undefined {
  if (code?.kind === "call") return lastName(code.callee);
  return code?.kind === "name" || code?.kind === "member" ? code.name : undefined;
}

export function fieldOf(code: Code | undefined, ...keys: string[]): Code | undefined {
  const fields = code?.kind === "record" ? code.fields : code?.kind === "call" ? code.named : [];
  return fields.find(({ key }) => key !== undefined && keys.includes(key))?.value;
}

/** A keyword argument, or a field of an options object among the arguments. */
export function optionOf(call: Call, ...keys: string[]): Code | undefined {
  const records = call.args.filter((arg) => arg.kind === "record");
  return [call, ...records].map((holder) => fieldOf(holder, ...keys)).find(Boolean);
}

export function textOf(code: Code | undefined): string | undefined {
  return code?.kind === "text" ? code.value : undefined;
}

/** The items of a list, or the thing itself. */
export function itemsOf(code: Code | undefined): Code[] {
  return !code ? [] : code.kind === "list" ? code.items : [code];
}

export function childrenOf(code: Code): Code[] {
  switch (code.kind) {
    case "text":
    case "literal":
    case "name":
      return [];
    case "member":
      return [code.object];
    case "index":
      return code.key ? [code.object, code.key] : [code.object];
    case "join":
      return code.parts;
    case "list":
    case "block":
      return code.items;
    case "record":
      return code.fields.map(({ value }) => value);
    case "operation":
      return code.operands;
    case "if":
      return [code.condition, code.then, code.otherwise ?? nothing];
    case "cases":
      return code.branches;
    case "loop":
    case "function":
      return code.body;
    case "return":
    case "exit":
    case "assign":
      return [code.value ?? nothing];
    case "call":
      return [code.callee, ...code.args, ...code.named.map(({ value }) => value)];
    case "class":
      return [...code.properties.map(({ value }) => value ?? nothing), ...code.methods];
  }
}

export function forEachCode(codes: Code[], visit: (code: Code) => void): void {
  for (const code of codes) {
    visit(code);
    forEachCode(childrenOf(code), visit);
  }
}
