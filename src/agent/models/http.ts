// One view of HTTP for all providers, whose SDKs each hide or wrap a different part of it.

/** A response that is no answer: an error status, or a web page. */
export class HttpRefusal extends Error {
  override name = "HttpRefusal";

  constructor(
    readonly status: number,
    readonly headers: Headers,
    body: string,
  ) {
    super(body);
  }

  get isWebPage(): boolean {
    return isHtml(this.headers) || /^\s*<(!doctype|html)/i.test(this.message);
  }
}

const isHtml = (headers: Headers): boolean => /text\/html/i.test(headers.get("content-type") ?? "");

export async function refusalIn(response: Response): Promise<HttpRefusal | undefined> {
  if (response.ok && !isHtml(response.headers)) return undefined;
  return new HttpRefusal(response.status, response.headers, await response.text());
}

/** One request to a model. Its SDK sends it through `fetch`. */
export class Exchange {
  /** Why no stream began, as it was before the SDK wrapped it. */
  failure?: unknown;
  /** The provider took the request, and so charges for it. */
  wasAccepted = false;
  private end = Buffer.alloc(0);

  constructor(
    readonly signal: AbortSignal,
    /** Called for any bytes, so that a keep-alive ping counts as a sign of life. */
    readonly onActivity: () => void,
    private readonly send: typeof fetch,
  ) {}

  /** The last bytes of the stream, for an end marker that an SDK swallows. */
  get tail(): string {
    return this.end.toString();
  }

  readonly fetch: typeof fetch = async (input, init) => {
    try {
      // A redirect would take the key to an address that the user did not give.
      const response = await this.send(input, { ...init, signal: this.signal, redirect: "manual" });
      const refusal = await refusalIn(response);
      if (refusal) throw refusal;
      this.wasAccepted = true;
      const watch = new TransformStream<Uint8Array, Uint8Array>({
        transform: (bytes, stream) => {
          this.onActivity();
          this.end = Buffer.concat([this.end, bytes.subarray(-64)]).subarray(-64);
          stream.enqueue(bytes);
        },
      });
      return new Response(response.body?.pipeThrough(watch), response);
    } catch (error) {
      throw (this.failure = error);
    }
  };
}
