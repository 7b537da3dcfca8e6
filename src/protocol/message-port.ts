import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  type Disposable,
  type Message,
} from "vscode-jsonrpc";

/** Hands a JSON-RPC connection the messages that arrive by `postMessage`. */
export class PostedMessageReader extends AbstractMessageReader {
  private callback?: DataCallback;

  listen(callback: DataCallback): Disposable {
    this.callback = callback;
    return { dispose: () => (this.callback = undefined) };
  }

  receive(message: unknown): void {
    this.callback?.(message as Message);
  }
}

export class PostedMessageWriter extends AbstractMessageWriter {
  constructor(private readonly post: (message: Message) => unknown) {
    super();
  }

  async write(message: Message): Promise<void> {
    await this.post(message);
  }

  end(): void {
    // There is no stream to close.
  }
}
