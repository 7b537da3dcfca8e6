import type {
  FunctionTool,
  Response,
  ResponseCreateParamsStreaming,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import * as wire from "./wire";
import { refuseIf, textOf, type SeenMessage, type Wire } from "./wire";

type Body = ResponseCreateParamsStreaming;
type Unnumbered<Event> = Event extends unknown ? Omit<Event, "sequence_number"> : never;

const event = (value: Unnumbered<ResponseStreamEvent>) => wire.event(value);
const itemsOf = ({ input }: Body) => input as ResponseInputItem[];
const toolsOf = ({ tools }: Body) => (tools ?? []) as FunctionTool[];
const addedToolsOf = (body: Body) =>
  itemsOf(body).flatMap((item) => (item.type === "additional_tools" ? (item.tools as FunctionTool[]) : []));
const isSystem = (item: ResponseInputItem) =>
  "role" in item && "content" in item && ["system", "developer"].includes(item.role);
const contentOf = (item: ResponseInputItem) => ("content" in item ? item.content : undefined);

/** Unless a tool says `strict: false`, every argument is required, and the model gives those it does not need as "". */
function asGenerated(call: wire.WireCall, body: Body): wire.WireCall {
  const tool = toolsOf(body).find(({ name }) => name === call.name);
  if (!tool || tool.strict === false || call.rawArgs) return call;
  const texts = Object.entries((tool.parameters?.properties ?? {}) as Record<string, { type: string }>).filter(
    ([, { type }]) => type === "string",
  );
  return { ...call, args: { ...Object.fromEntries(texts.map(([name]) => [name, ""])), ...call.args } };
}

const incompleteReasons: Partial<Record<wire.Finish, Response.IncompleteDetails["reason"]>> = {
  length: "max_output_tokens",
  refusal: "content_filter",
  unknown: "something_new" as never,
};

export const responses: Wire<Body> = {
  path: /\/responses/,
  contentType: "text/event-stream",
  error: (status, message) => ({ error: { message, type: status === 400 ? "invalid_request_error" : "error" } }),
  fault: event({
    type: "response.failed",
    response: { status: "failed", error: { code: "server_error", message: "Try again." } } as Response,
  }),
  ping: ": keep-alive\n\n",
  read: ({ body }) => ({
    model: body.model ?? "",
    system:
      body.instructions ??
      itemsOf(body)
        .filter(isSystem)
        .map((item) => textOf(contentOf(item)))
        .join("\n"),
    messages: itemsOf(body).flatMap((item): SeenMessage[] => {
      if (item.type === "function_call") return [{ role: "assistant", text: "", ids: [item.call_id] }];
      if (item.type === "function_call_output")
        return [{ role: "tool", text: textOf(item.output), ids: [item.call_id ?? ""] }];
      return "role" in item && (item.role === "user" || item.role === "assistant")
        ? [{ role: item.role, text: textOf(contentOf(item)) }]
        : [];
    }),
    tools: toolsOf(body).map(({ name }) => name),
    addedTools: addedToolsOf(body).map(({ name }) => name),
    images: [...JSON.stringify(body.input).matchAll(/"image_url":"data:([^;]+);/g)].map(([, type]) => type!),
    blocks: [body.instructions ?? "", ...toolsOf(body), ...itemsOf(body)].map(wire.withoutMarker),
  }),
  check({ body, signed }, seen) {
    wire.checkToolNames([...seen.tools, ...seen.addedTools], /^[a-zA-Z0-9_-]{1,64}$/);
    for (const { parameters } of [...toolsOf(body), ...addedToolsOf(body)]) wire.checkRootSchema(parameters);
    wire.checkCallsAnswered(seen, /^.{1,64}$/);
    wire.checkImageTypes(seen);
    if (/gpt-4/.test(seen.model)) {
      refuseIf(body.reasoning, "Unsupported parameter: 'reasoning.effort' is not supported with this model.");
      refuseIf(body.include?.length, "Encrypted content is not supported with this model.");
    }
    const items = itemsOf(body);
    const ids = new Set(items.map((item) => ("id" in item ? item.id : undefined)));
    for (const [index, item] of items.entries()) {
      if (item.type === "reasoning") {
        refuseIf(
          body.store === false && !item.encrypted_content,
          `Item with id '${item.id}' not found. Items are not persisted when \`store\` is false.`,
        );
        refuseIf(
          item.encrypted_content && !signed.has(item.encrypted_content),
          "invalid_encrypted_content: it could not be verified.",
        );
        const next = items[index + 1];
        refuseIf(
          !next || !("id" in next && next.id),
          `Item '${item.id}' of type 'reasoning' was provided without its required following item.`,
        );
      }
      const reasoningId = item.type === "function_call" && item.id && signed.get(item.id);
      refuseIf(
        reasoningId && !ids.has(reasoningId),
        "A 'function_call' was provided without its required 'reasoning' item.",
      );
    }
  },
  write(reply, { input, output: produced, cached, written }, request) {
    const { body, number, signed } = request;
    const output: ResponseOutputItem[] = [];
    const item = (
      start: ResponseOutputItem,
      deltas: (place: { output_index: number; item_id: string }) => string[],
      whole: ResponseOutputItem,
    ) => {
      const output_index = output.push(whole) - 1;
      return [
        event({ type: "response.output_item.added", output_index, item: start }),
        ...deltas({ output_index, item_id: start.id ?? "" }),
        event({ type: "response.output_item.done", output_index, item: whole }),
      ];
    };
    const response = (more: Partial<Response>) =>
      ({ id: `resp_${number}`, object: "response", created_at: 1, model: body.model, ...more }) as Response;
    const pieces = [event({ type: "response.created", response: response({ status: "in_progress", output: [] }) })];
    const { reasoning, text, calls = [], finish = "stop" } = reply;
    if (reasoning) {
      const start = { id: `rs_${number}`, type: "reasoning" as const, summary: [] };
      const encrypted_content = body.include?.includes("reasoning.encrypted_content")
        ? wire.sign(request, reply, reasoning)
        : undefined;
      pieces.push(
        ...item(
          start,
          (place) =>
            wire
              .words(reasoning)
              .map((delta) =>
                event({ type: "response.reasoning_summary_text.delta", ...place, summary_index: 0, delta }),
              ),
          { ...start, summary: [{ type: "summary_text", text: reasoning }], encrypted_content },
        ),
      );
    }
    if (text) {
      const start = {
        id: `msg_${number}`,
        type: "message" as const,
        role: "assistant" as const,
        status: "in_progress" as const,
        content: [],
      };
      pieces.push(
        ...item(
          start,
          (place) =>
            wire
              .words(text)
              .map((delta) =>
                event({ type: "response.output_text.delta", ...place, content_index: 0, delta, logprobs: [] }),
              ),
          { ...start, status: "completed", content: [{ type: "output_text", text, annotations: [], logprobs: [] }] },
        ),
      );
    }
    for (const [index, call] of calls.entries()) {
      const start = {
        id: `fc_${number}_${index}`,
        call_id: `call_${number}_${index}`,
        type: "function_call" as const,
        name: call.name,
        arguments: "",
      };
      const args = wire.argsText(asGenerated(call, body));
      if (reasoning) signed.set(start.id, `rs_${number}`);
      pieces.push(
        ...item(
          start,
          (place) =>
            wire
              .halves(args)
              .map((delta) => event({ type: "response.function_call_arguments.delta", ...place, delta })),
          { ...start, arguments: args },
        ),
      );
    }
    const usage = {
      input_tokens: input,
      output_tokens: produced,
      total_tokens: input + produced,
      input_tokens_details: { cached_tokens: cached, cache_write_tokens: written },
      output_tokens_details: { reasoning_tokens: 0 },
    };
    const reason = incompleteReasons[finish ?? "stop"];
    const overflow = {
      code: "context_length_exceeded" as never,
      message: "Your input exceeds the context window of this model.",
    };
    const last =
      finish === "malformed"
        ? responses.fault
        : finish === "overflow"
          ? event({ type: "response.failed", response: response({ status: "failed", error: overflow }) })
          : reason
            ? event({
                type: "response.incomplete",
                response: response({ status: "incomplete", incomplete_details: { reason }, output, usage }),
              })
            : event({ type: "response.completed", response: response({ status: "completed", output, usage }) });
    return { pieces, end: [last] };
  },
};
