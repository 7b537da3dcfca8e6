export function frame(message: object): string {
  const json = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`;
}

/** Cuts a debug adapter's output into messages, wherever its chunks end. */
export class FrameReader {
  private pending: Buffer = Buffer.alloc(0);

  /** Throws if the stream does not hold the protocol. */
  push(chunk: Buffer): unknown[] {
    this.pending = Buffer.concat([this.pending, chunk]);
    const messages: unknown[] = [];
    for (let headerEnd; (headerEnd = this.pending.indexOf("\r\n\r\n")) >= 0;) {
      const length = /Content-Length: *(\d+)/i.exec(this.pending.toString("latin1", 0, headerEnd))?.[1];
      if (!length) throw new Error("a message came without its length");
      const end = headerEnd + 4 + Number(length);
      if (this.pending.length < end) break;
      messages.push(JSON.parse(this.pending.toString("utf8", headerEnd + 4, end)));
      this.pending = this.pending.subarray(end);
    }
    return messages;
  }
}
