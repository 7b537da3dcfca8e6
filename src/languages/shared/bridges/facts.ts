// What one file says about routes, requests and other bridges. It is plain data, cached by the file's hash. Names that
// lead to other files stay symbolic, and are followed when the facts of all files are linked.

/** A dotted name whose head is a key of the file's `bindings`, or a global. */
export type Reference = string;

/** Text with holes: a name that may hold text, a parameter of the enclosing function, or something unknown. */
export type Template = (string | { reference: Reference } | { parameter: number } | null)[];

export type Binding =
  | { kind: "import"; module: string; name?: string; line: number }
  | { kind: "alias"; reference: Reference }
  | { kind: "text"; template: Template }
  | { kind: "router"; framework: string; prefix: Template }
  | { kind: "client"; base: Template }
  | { kind: "queue"; name: Template }
  | { kind: "library" }
  | { kind: "definition"; name: string; line: number };

/** A function written in place has only a line. */
export interface Handler {
  line: number;
  reference?: Reference;
  name?: string;
  /** The class whose method `name` is, where a framework names it in text. `folder` ends the path of its folder. */
  controller?: { name: string; folder?: string; mustHaveMethod?: boolean };
}

export interface RouteFact {
  framework?: string;
  router?: Reference;
  /** Empty for any method. */
  methods: string[];
  path: Template;
  line: number;
  handler: Handler;
  middleware: string[];
  /** It is a route only if `router` turns out to be one: `api.get("/x", options)` may be a request. */
  doubtful?: boolean;
  /** The handler is a class whose methods are named after REST actions. */
  viewSet?: boolean;
}

export interface MountFact {
  parent?: Reference;
  child: Reference;
  prefix: Template;
  line: number;
  /** Flask's `url_prefix` takes the place of the blueprint's own. */
  replacesPrefix?: boolean;
  /** If the child is no router, it is middleware of this name. */
  middleware?: string;
}

export interface RequestFact {
  /** What is called: a known client, an instance of one, or one of the project's own wrappers. */
  callee: Reference;
  known: boolean;
  method?: string;
  url: Template;
  /** The call's arguments, in case the callee is a wrapper. */
  args: Template[];
  /** The function that it stands in, when the URL comes from a parameter of that function. */
  wrapper?: { line: number; methodParameter?: number };
  line: number;
}

export interface ChannelFact {
  role: "publish" | "consume";
  broker: string;
  /** A name, or the object that stands for the channel: a signal, a task or a queue. */
  topic: Template | { identity: Reference };
  line: number;
  handler?: Handler;
}

export interface ModelFact {
  name: string;
  framework: string;
  line: number;
  fields: string[];
}

export interface BridgeFacts {
  /** False when only the file's text was searched, so that `bindings` is not filled. */
  parsed: boolean;
  bindings: Record<string, Binding>;
  /** Modules whose every export this file passes on. */
  reexports: { module: string; line: number }[];
  routes: RouteFact[];
  mounts: MountFact[];
  globalPrefix?: Template;
  middleware: { name: string; framework: string; line: number }[];
  models: ModelFact[];
  requests: RequestFact[];
  channels: ChannelFact[];
  processes: { words: Template[]; line: number }[];
  /** `symbol` is a pattern for the native function's name, where that differs from `name`. */
  foreignCalls: { name: string; symbol?: string; library?: Reference; mechanism: string; line: number }[];
  environment: { name: string; line: number }[];
  configKeys: { name: string; line: number }[];
  /** The packages that a manifest declares. */
  dependencies: string[];
}

export function emptyFacts(): BridgeFacts {
  return {
    parsed: false,
    bindings: {},
    reexports: [],
    routes: [],
    mounts: [],
    middleware: [],
    models: [],
    requests: [],
    channels: [],
    processes: [],
    foreignCalls: [],
    environment: [],
    configKeys: [],
    dependencies: [],
  };
}

export const httpMethods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/** `get`, `Get` or `GET` as an HTTP method. */
export function httpMethod(name: string | undefined): string | undefined {
  return httpMethods.find((method) => method === name?.toUpperCase());
}

/** Begins a reference to a function that is found by its name alone, as an extension method is. */
export const anywhere = "*";
