import { useCallback, useEffect, useEffectEvent, useState } from "react";
import { CancellationToken, CancellationTokenSource, createMessageConnection } from "vscode-jsonrpc/browser";
import type { Boxed, EventType, PageMessage, RequestType } from "../../src/protocol/channel";
import { PostedMessageReader, PostedMessageWriter } from "../../src/protocol/message-port";

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

const editor = acquireVsCodeApi();
const pageId = String(Math.random());
const listeners = new Map<string, Set<(payload: unknown) => void>>();
const reader = new PostedMessageReader();
const connection = createMessageConnection(
  reader,
  new PostedMessageWriter((message) => editor.postMessage({ pageId, message })),
);

window.addEventListener("message", ({ data, origin }: MessageEvent<PageMessage>) => {
  if (origin === window.origin && data.pageId === pageId) reader.receive(data.message);
});
connection.onNotification((event, params) =>
  listeners.get(event)?.forEach((listener) => listener((params as Boxed).value)),
);
connection.listen();

/** Asks the extension. Rejects with a message that is fit to show. */
export async function call<Params, Result>(
  type: RequestType<Params, Result>,
  params: NoInfer<Params>,
  cancellation = CancellationToken.None,
): Promise<Result> {
  return (await connection.sendRequest<Boxed<Result>>(type.method, { value: params }, cancellation)).value;
}

/** Listens until the function that it gives is called. */
export function listen<Payload>(type: EventType<Payload>, handler: (payload: Payload) => void): () => void {
  const forEvent = listeners.get(type.event) ?? new Set();
  const listener = (payload: unknown): void => handler(payload as Payload);
  listeners.set(type.event, forEvent.add(listener));
  return () => void forEvent.delete(listener);
}

/** Listens while the component is mounted. `handler` need not be stable. */
export function useEvent<Payload>(type: EventType<Payload>, handler: (payload: Payload) => void): void {
  const latest = useEffectEvent(handler);
  useEffect(() => listen(type, (payload) => latest(payload)), [type]);
}

export interface Query<Result> {
  /** The last answer. It stays while a newer one is on its way. */
  data?: Result;
  error?: string;
  refresh(): void;
}

/** Asks on mount, and again when `params` changes in value or `refresh` is called. */
export function useQuery<Params, Result>(type: RequestType<Params, Result>, params: NoInfer<Params>): Query<Result> {
  const [answer, setAnswer] = useState<{ data?: Result; error?: string }>({});
  const [round, setRound] = useState(0);
  const ask = useEffectEvent((cancellation: CancellationToken) => call(type, params, cancellation));
  const key = JSON.stringify(params);
  useEffect(() => {
    const source = new CancellationTokenSource();
    const { token } = source;
    ask(token).then(
      (data) => token.isCancellationRequested || setAnswer({ data }),
      (error: Error) => token.isCancellationRequested || setAnswer({ error: error.message }),
    );
    return () => source.cancel();
  }, [type, key, round]);
  return { ...answer, refresh: useCallback(() => setRound((last) => last + 1), []) };
}

const { stateKey } = document.body.dataset;

/** The editor saves a page's state every few seconds, so a refresh of a served editor would lose the last words. */
function withTabStorage(work: (key: string) => void): void {
  try {
    if (stateKey) work(stateKey);
  } catch {
    // The browser may forbid storage, or have no room. The editor's copy remains.
  }
}

withTabStorage((key) => {
  const kept = sessionStorage.getItem(key);
  if (kept) editor.setState(JSON.parse(kept) as Record<string, unknown>);
});

/** Values that outlive a reload of the page. */
export const viewState = {
  get: <T>(key: string): T | undefined => editor.getState()?.[key] as T | undefined,
  set(key: string, value: unknown): void {
    const state = { ...editor.getState(), [key]: value };
    editor.setState(state);
    withTabStorage((stored) => sessionStorage.setItem(stored, JSON.stringify(state)));
  },
};
