import type {
  Candidate,
  Content,
  FinishReason,
  GenerateContentResponse,
  GenerationConfig,
  Part,
  Tool,
} from "@google/genai";
import * as wire from "./wire";
import { refuseIf, textOf, type SeenMessage, type Wire } from "./wire";

interface Body {
  contents: Content[];
  systemInstruction?: Content;
  tools?: Tool[];
  generationConfig?: GenerationConfig;
}

const declarationsOf = ({ tools = [] }: Body) => tools.flatMap((tool) => tool.functionDeclarations ?? []);
const callsOf = ({ parts = [] }: Content) => parts.filter((part) => part.functionCall);

const finishReasons: Record<wire.Finish, `${FinishReason}`> = {
  stop: "STOP",
  length: "MAX_TOKENS",
  refusal: "PROHIBITED_CONTENT",
  malformed: "MALFORMED_FUNCTION_CALL",
  overflow: "OTHER",
  unknown: "SOMETHING_NEW" as never,
};

export const gemini: Wire<Body> = {
  path: /:streamGenerateContent/,
  contentType: "text/event-stream",
  error: (code, message) => ({ error: { code, message, status: code === 400 ? "INVALID_ARGUMENT" : "ERROR" } }),
  fault: wire.data({ error: { code: 503, message: "The model is overloaded.", status: "UNAVAILABLE" } }),
  ping: "\n\n",
  read: ({ body, url }) => ({
    model: /models\/([^:]+)/.exec(url)?.[1] ?? "",
    system: textOf(body.systemInstruction?.parts),
    messages: body.contents.flatMap(({ role, parts = [] }): SeenMessage[] => {
      const results = parts.flatMap(({ functionResponse: result }) =>
        result
          ? [
              {
                role: "tool" as const,
                text: Object.values(result.response ?? {}).join("\n"),
                ids: result.id ? [result.id] : [],
              },
            ]
          : [],
      );
      const ids = parts.flatMap(({ functionCall }) => functionCall?.id ?? []);
      const rest = {
        role: role === "model" ? ("assistant" as const) : ("user" as const),
        text: textOf(parts.filter((part) => !part.thought)),
        ids,
      };
      return results.length === parts.length ? results : [...results, rest];
    }),
    tools: declarationsOf(body).map(({ name }) => name ?? ""),
    addedTools: [],
    images: body.contents.flatMap(({ parts = [] }) => parts.flatMap(({ inlineData }) => inlineData?.mimeType ?? [])),
    blocks: [body.systemInstruction ?? "", ...declarationsOf(body), ...body.contents].map(wire.withoutMarker),
  }),
  check({ body, signed }, seen) {
    const isBeforeGemini3 = /gemini-[12]\b/.test(seen.model);
    wire.checkToolNames(seen.tools, /^[a-zA-Z_][\w.:-]{0,63}$/, 512);
    for (const { parametersJsonSchema, parameters } of declarationsOf(body))
      wire.checkRootSchema(parametersJsonSchema ?? parameters);
    wire.checkCallsAnswered(seen, /./);
    wire.checkImageTypes(seen, ["png", "jpeg", "webp", "heic", "heif"]);
    refuseIf(
      isBeforeGemini3 && body.generationConfig?.thinkingConfig?.thinkingLevel,
      "Thinking level is not supported for this model.",
    );
    const turnStart = body.contents.findLastIndex(
      ({ role, parts = [] }) => role === "user" && parts.some(({ text }) => text),
    );
    for (const [index, content] of body.contents.entries()) {
      refuseIf(!content.parts?.length, "contents.parts must not be empty.");
      const calls = callsOf(content);
      if (!calls.length) continue;
      const results = body.contents[index + 1]?.parts?.filter((part) => part.functionResponse) ?? [];
      refuseIf(
        results.length !== calls.length,
        "The number of function response parts must equal the number of function call parts.",
      );
      refuseIf(
        calls.some(({ functionCall }) => Boolean(functionCall?.id) === isBeforeGemini3),
        "A function call has an id from Gemini 3 on, and not before.",
      );
      const signature = calls[0]?.thoughtSignature;
      refuseIf(
        !signature && index > turnStart && !isBeforeGemini3,
        "Function call is missing a thought_signature in functionCall parts.",
      );
      refuseIf(
        signature && signature !== "skip_thought_signature_validator" && !signed.has(signature),
        "Corrupted thought signature.",
      );
    }
  },
  write(reply, { input, output, cached }, request) {
    const chunk = (parts: Part[], more: Candidate = {}, rest: Partial<GenerateContentResponse> = {}) =>
      wire.data({ candidates: [{ index: 0, content: { role: "model", parts }, ...more }], ...rest });
    const { reasoning, text, calls = [], finish = "stop" } = reply;
    const thinks = request.body.generationConfig?.thinkingConfig?.includeThoughts;
    const usageMetadata = {
      promptTokenCount: input,
      candidatesTokenCount: output,
      totalTokenCount: input + output,
      cachedContentTokenCount: cached,
    };
    return {
      pieces: [
        ...wire.words(thinks ? reasoning : "").map((word) => chunk([{ text: word, thought: true }])),
        ...wire.words(text).map((word) => chunk([{ text: word }])),
        ...calls.map(({ name, args = {} }, index) =>
          chunk([
            {
              functionCall: { id: `g${request.number}x${index}`, name, args: args as Record<string, unknown> },
              thoughtSignature: index ? undefined : wire.sign(request, reply, name),
            },
          ]),
        ),
      ],
      end: [
        chunk(
          [{ text: "" }],
          { finishReason: finish ? (finishReasons[finish] as FinishReason) : undefined },
          { usageMetadata },
        ),
      ],
    };
  },
};
