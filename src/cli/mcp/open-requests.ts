import { openSync, readFileSync, writeSync } from "node:fs";

export type RequestId = string | number;

/**
 * The requests that wait for an answer, kept in a file so that they can still be answered if the process dies.
 * Telling the keeper by message would wake it twice for each call, which costs more than a query does.
 */
export class OpenRequests {
  private readonly ids = new Set<RequestId>();
  private readonly descriptor: number;

  constructor(file: string) {
    this.descriptor = openSync(file, "w");
  }

  /** What a process that has ended left open. */
  static leftIn(file: string): RequestId[] {
    try {
      return JSON.parse(readFileSync(file, "utf8").split("\n")[0]!) as RequestId[];
    } catch {
      return [];
    }
  }

  async during<T>(id: RequestId, work: () => Promise<T>): Promise<T> {
    this.ids.add(id);
    this.store();
    try {
      return await work();
    } finally {
      this.ids.delete(id);
      // By then the answer has been written.
      setImmediate(() => this.store());
    }
  }

  /** Only the first line counts, so the file is never cut. */
  private store(): void {
    try {
      writeSync(this.descriptor, `${JSON.stringify([...this.ids])}\n`, 0);
    } catch {
      // A full disk must not fail a query.
    }
  }
}
