import type { Parameter } from "./program/model";

// Sources, sinks and sanitizers. A pattern is tested against a value's name: the path by which the code reached it,
// through imports and calls, such as `flask.request.args` or `sqlite3.connect().cursor().execute`.

export const weaknesses = {
  sql: {
    rule: "sql-injection",
    title: "SQL injection",
    cwe: 89,
    severity: "critical",
    advice: "Pass the value as a bound parameter.",
  },
  command: {
    rule: "command-injection",
    title: "Command injection",
    cwe: 78,
    severity: "critical",
    advice: "Run a fixed program with a list of arguments, without a shell.",
  },
  code: {
    rule: "code-injection",
    title: "Code injection",
    cwe: 94,
    severity: "critical",
    advice: "Parse the value as data; never evaluate it.",
  },
  path: {
    rule: "path-traversal",
    title: "Path traversal",
    cwe: 22,
    severity: "high",
    advice: "Keep only the base name, or check that the resolved path stays in its folder.",
  },
  html: {
    rule: "html-injection",
    title: "Cross-site scripting",
    cwe: 79,
    severity: "high",
    advice: "Escape the value, or render it through a template that does.",
  },
  request: {
    rule: "request-forgery",
    title: "Server-side request forgery",
    cwe: 918,
    severity: "high",
    advice: "Fix the host in the code, or check it against a list.",
  },
} as const;

export type Weakness = keyof typeof weaknesses;
export const allWeaknesses = Object.keys(weaknesses) as Weakness[];

/** `browser`: the page's own address. `local`: whoever starts the program, who can usually do as much without it. */
export type Exposure = "remote" | "browser" | "local";

export interface Sink {
  weakness: Weakness;
  name: RegExp;
  /** The places of the dangerous arguments; the first by default. */
  places?: number[];
  keywords?: string[];
  /**
   * `text`: only text is dangerous, not an object that holds it. `sql`: the same, and the name is so common that the
   * text must look like SQL. `program`: without a shell, only the program's name is dangerous.
   */
  only?: "text" | "sql" | "program";
}

export interface TaintRules {
  sources: { name: RegExp; reach: Exposure }[];
  sinks: Sink[];
  /** Members and attributes that are dangerous to assign. */
  assignments: { weakness: Weakness; name: RegExp }[];
  sanitizers: { name: RegExp; weaknesses: Weakness[] }[];
  /** Library functions whose result holds their arguments. The result of any other holds only its receiver. */
  propagators: RegExp;
  /** A file without this text holds no source, so that a scan need not start in it. */
  clue: RegExp;
  /** What a framework passes to one parameter of a route's handler. */
  handlerArgument(parameter: Parameter, place: number, route: HandledRoute): HandlerArgument;
}

export interface HandledRoute {
  framework: string;
  method: string;
  url: string;
  /** The text of the lines that declare it. */
  declaration: string;
}

/** Untrusted input, an object with one `field` of it, a value that the rules know by `name`, or nothing of note. */
export type HandlerArgument = { isInput: true; field?: string } | { isInput?: false; name?: string };

/** The source of a pattern for the names that code gives a database connection. */
export const database = String.raw`(^|[._])(db|database|conn|connection|con|cur|curs|cursor|pool|client|session|engine|knex|sequelize|trx|tx|manager|dataSource|queryRunner|sqlite\w*|mysql\w*|pg|Pool|Client|Database(Sync)?|\w+Db|create(Pool|Connection)|connect)(\(\))?`;

/** Members and methods whose result says something about a value without holding its text. */
export const harmlessMembers =
  /^(length|size|includes|has|test|some|every|indexOf|lastIndexOf|findIndex|(starts|ends)[wW]ith|count|index|rfind|is(digit|alnum|alpha|numeric|decimal|identifier)|exists|is_\w+|hexdigest|digest|save)$/;
/** Methods that put their arguments into their receiver. */
export const mutators = /^(push|unshift|append|extend|insert|add|update|set|setdefault|write|put)$/;
/** Calls that make an HTTP response of data. */
export const responders =
  /^(res|reply|c|ctx|(next\/server\.Next)?Response)\.(\w+\(\)\.)*(json|send|text)$|jsonify$|(JSON|Json)Response$/;
/** A call that does not come back. */
export const exits = /^((flask\.|werkzeug\.exceptions\.)?abort|(sys|process)\.exit|exit)$/;
