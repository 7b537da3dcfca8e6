import type { Call, ClassCode, Code, Routine } from "../program/model";
import type { ChannelRule } from "./channels";
import type { FileContext } from "./file-context";

/** A language's frameworks. Patterns are tested against what is called, through the file's imports: `flask.Blueprint`. */
export interface BridgeRules {
  /** Whether a file may hold a route or a bridge, so that parsing it is worth the time. */
  hasClue(source: string, path: string): boolean;
  recognizers: Recognizer[];
  /** Calls that make a router. */
  routers?: [maker: RegExp, framework: string][];
  /** Calls that make a router whose prefix is their first argument. */
  prefixedRouters?: RegExp;
  /** Methods that give back the router that they are called on, and those that make a group under it. */
  chains?: RegExp;
  groups?: RegExp;
  /** Functions that send a request to the URL that they are given. */
  requests?: RegExp;
  /** Calls that make an HTTP client, a job queue, or a handle to a native library. */
  clients?: RegExp;
  queues?: RegExp;
  libraries?: RegExp;
  /** Brokers that only this language has. */
  channels?: ChannelRule[];
  /** Calls that start a process. */
  launchers?: RegExp;
}

/** What a kind of bridge, or a framework, looks for while a file is walked. */
export interface Recognizer {
  /** For a framework whose declarations nest, and so are read from the top down. */
  file?(scope: FileContext): void;
  call?(call: Call, scope: FileContext): void;
  routine?(routine: Routine, scope: FileContext): void;
  class?(code: ClassCode, scope: FileContext): void;
  assign?(name: string, value: Code, line: number, scope: FileContext): void;
}

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "m");
}
