// What the stand-ins for the model providers share. Each reads its provider's requests, refuses what the provider
// documents that it refuses, and writes its stream.
import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";

export interface WireCall {
  name: string;
  args?: object;
  /** The arguments' text exactly as it is to be sent. */
  rawArgs?: string;
  /** Leaves out the call's id and index, as some local servers do. */
  bare?: boolean;
}

/** `unknown` is a reason that no provider has yet, and `malformed` a call that the provider could not read. */
export type Finish = "stop" | "length" | "refusal" | "malformed" | "overflow" | "unknown";

export interface WireReply {
  text?: string;
  reasoning?: string;
  signature?: string;
  calls?: WireCall[];
  /** Null sends no reason. */
  finish?: Finish | null;
  usage?: Partial<WireUsage>;
}

export interface WireUsage {
  input: number;
  output: number;
  cached: number;
  written: number;
  cost?: number;
}

export interface SeenMessage {
  role: "user" | "assistant" | "tool";
  text: string;
  /** The ids of an assistant's calls, or of the call that a tool result answers. */
  ids?: string[];
}

export interface SeenRequest {
  model: string;
  system: string;
  messages: SeenMessage[];
  /** The request's own list. */
  tools: string[];
  /** Those that are defined in the course of the conversation. */
  addedTools: string[];
  images: string[];
  /** The prompt in the order in which the provider caches it, without cache markers. */
  blocks: string[];
  /** How many blocks each cache marker covers. Absent where the provider caches by itself. */
  markers?: number[];
}

export interface Received<Body> {
  body: Body;
  url: string;
  headers: IncomingHttpHeaders;
  /** Which of the providers that share a format was addressed. */
  provider: string;
  /** The request's number on this server. */
  number: number;
  /** What each signature that this server has given out stands for. */
  signed: Map<string, string>;
}

export type Piece = string | Uint8Array;

export interface Wire<Body> {
  path: RegExp;
  contentType: string;
  read(request: Received<Body>): SeenRequest;
  /** Throws a `Refusal`. */
  check(request: Received<Body>, seen: SeenRequest): void;
  write(reply: WireReply, usage: WireUsage, request: Received<Body>): { pieces: Piece[]; end: Piece[] };
  /** A passing fault in the middle of a stream. */
  fault: Piece;
  ping: Piece;
  error(status: number, message: string): object;
}

/** A 400. */
export class Refusal extends Error {}

export function refuseIf(isWrong: unknown, message: string): void {
  if (isWrong) throw new Refusal(message);
}

export const hash = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("base64url");
export const words = (text = "") => text.match(/\s*\S+\s*|\s+/g) ?? [];
export const argsText = ({ rawArgs, args = {} }: WireCall) => rawArgs ?? JSON.stringify(args);
export const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
export const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
export const event = (value: { type: string }) => `event: ${value.type}\n${data(value)}`;

export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return ((content ?? []) as { text?: string }[]).flatMap(({ text }) => text ?? []).join("\n");
}

export const withoutMarker = (value: unknown) =>
  JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));

/** Gives out a signature for `subject`. */
export function sign({ signed, number }: Received<unknown>, reply: WireReply, subject: string): string {
  const signature = reply.signature ?? `signature-${number}-${hash(subject).slice(0, 8)}`;
  signed.set(signature, subject);
  return signature;
}

export function checkToolNames(names: string[], pattern: RegExp, most = 128): void {
  refuseIf(names.length > most, `Too many tools: at most ${most} are allowed.`);
  refuseIf(new Set(names).size < names.length, "Tool names must be unique.");
  for (const name of names) refuseIf(!pattern.test(name), `The tool name ${name} does not match ${pattern}.`);
}

export function checkRootSchema(schema: unknown): void {
  const { type, anyOf, oneOf, allOf } = schema as Record<string, unknown>;
  refuseIf(
    type !== "object" || anyOf || oneOf || allOf,
    "A tool's schema must be an object, with no anyOf, oneOf or allOf at the top.",
  );
  JSON.stringify(schema, (_key, inner) => {
    refuseIf(inner?.type === "array" && !inner.items, "array schema missing items");
    return inner;
  });
}

export function checkImageTypes({ images }: SeenRequest, allowed = ["jpeg", "png", "gif", "webp"]): void {
  for (const type of images) refuseIf(!allowed.includes(type.replace("image/", "")), `Unsupported media type ${type}.`);
}

/** Every call is answered straight after its answer, once, and no result is without its call. */
export function checkCallsAnswered({ messages }: SeenRequest, idPattern: RegExp): void {
  const used = new Set<string>();
  let open: string[] = [];
  let before: SeenMessage["role"] | undefined;
  for (const { role, ids = [] } of [...messages, { role: "user" as const, ids: [] }]) {
    if (role === "tool") {
      for (const id of ids) refuseIf(!open.includes(id), `A result for ${id} does not follow its call.`);
      open = open.filter((id) => !ids.includes(id));
    } else {
      refuseIf(
        open.length && !(role === "assistant" && before === "assistant"),
        `No result follows the call ${open[0]}.`,
      );
      for (const id of ids) {
        refuseIf(!idPattern.test(id), `The call id ${id} does not match ${idPattern}.`);
        refuseIf(used.has(id), `The call id ${id} is used twice.`);
        used.add(id);
      }
      open = [...open, ...ids];
    }
    before = role;
  }
}
