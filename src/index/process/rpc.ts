import type { ChildProcess } from "node:child_process";
import {
  CancellationTokenSource,
  createMessageConnection,
  ErrorCodes,
  IPCMessageReader,
  IPCMessageWriter,
  NotificationType,
  ProgressType,
  RequestType,
  ResponseError,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import { abortable } from "../../base/async";
import { type Advice, messageOf, ToolError } from "../../base/errors";
import type { Answer } from "../graph/answer";
import type { IndexEvent, IndexService, Request } from "./protocol";

const answer = new RequestType<{ request: Request; progressToken: number }, Answer, Advice | string | undefined>(
  "answer",
);
const answerProgress = new ProgressType<string>();
const filesChanged = new NotificationType<{ root: string; paths: string[] }>("filesChanged");
const event = new NotificationType<IndexEvent>("event");
const toolErrorCode = 1;

function connect(peer: NodeJS.Process | ChildProcess): MessageConnection {
  return createMessageConnection(new IPCMessageReader(peer), new IPCMessageWriter(peer));
}

/** Nothing is lost when a notification cannot be sent: the other side has ended, and its exit is reported. */
const ignore = (): void => undefined;

/** The index process's end of the channel. */
export function serveParent(create: (emit: (event: IndexEvent) => void) => IndexService): IndexService {
  const connection = connect(process);
  const service = create((params) => void connection.sendNotification(event, params).catch(ignore));
  connection.onNotification(filesChanged, ({ root, paths }) => service.filesChanged(root, paths));
  connection.onRequest(answer, ({ request, progressToken }, cancellation) => {
    const controller = new AbortController();
    if (cancellation.isCancellationRequested) controller.abort();
    cancellation.onCancellationRequested(() => controller.abort());
    const report = (text: string): void =>
      void connection.sendProgress(answerProgress, progressToken, text).catch(ignore);
    return service.answer(request, controller.signal, report).catch((error: unknown) => {
      if (error instanceof ToolError) throw new ResponseError(toolErrorCode, error.problem, error.advice);
      throw new ResponseError(
        ErrorCodes.InternalError,
        messageOf(error),
        error instanceof Error ? error.stack : undefined,
      );
    });
  });
  connection.listen();
  return service;
}

/** The client's end. If the process dies, open requests stay open: the caller watches for its exit. */
export function connectToChild(child: ChildProcess, onEvent: (event: IndexEvent) => void): Omit<IndexService, "close"> {
  const connection = connect(child);
  let lastToken = 0;
  connection.onNotification(event, onEvent);
  connection.listen();
  return {
    filesChanged(root, paths) {
      if (child.connected) connection.sendNotification(filesChanged, { root, paths }).catch(ignore);
    },
    async answer(request, signal, onMessage) {
      const progressToken = ++lastToken;
      const cancellation = new CancellationTokenSource();
      const progress = connection.onProgress(answerProgress, progressToken, (text) => onMessage?.(text));
      try {
        return await abortable(connection.sendRequest(answer, { request, progressToken }, cancellation.token), signal);
      } catch (error) {
        if (!(error instanceof ResponseError)) throw error;
        if (error.code === toolErrorCode) throw new ToolError(error.message, { advice: error.data as Advice });
        throw Object.assign(new Error(error.message), { stack: error.data as string | undefined });
      } finally {
        if (signal.aborted && child.connected) cancellation.cancel();
        progress.dispose();
      }
    },
  };
}
