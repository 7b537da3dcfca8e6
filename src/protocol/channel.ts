import type { z } from "zod";

/** A request that a webview may make. Its parameters are checked on arrival; `Result` exists only as a type. */
export interface RequestType<Params, Result> {
  method: string;
  params: z.ZodType<Params>;
  result?: Result;
}

/** Something that the extension tells a webview. */
export interface EventType<Payload> {
  event: string;
  payload?: Payload;
}

/** `export const openFile = request<void>()("editor.open", z.object({ path: z.string() }))` */
export function request<Result>(): <Params>(method: string, params: z.ZodType<Params>) => RequestType<Params, Result> {
  return (method, params) => ({ method, params });
}

export function event<Payload>(name: string): EventType<Payload> {
  return { event: name };
}

/** A JSON-RPC message between the extension and a webview. */
export interface PageMessage {
  /** One load of the page. Request ids start again after a reload, so an answer to an earlier load must be dropped. */
  pageId: string;
  message: unknown;
}

/** Parameters, results and payloads travel in this, since JSON-RPC has no `undefined` and gives arrays a meaning. */
export interface Boxed<Value = unknown> {
  value: Value;
}
