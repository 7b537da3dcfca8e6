import { z } from "zod";
import { ToolError } from "../../../base/errors";
import { describeIssues } from "../../../base/jsonc";

/** What a trace says of one end of a call. */
export interface Frame {
  /** A symbol id, a function's name or a span's. */
  name: string;
  namespace?: string;
  file?: string;
  line?: number;
  /** For a server's span. */
  route?: { method?: string; url: string };
}

export interface Span {
  id: string;
  parent?: string;
  frame: Frame;
}

export interface TraceInput {
  pairs: { caller: string; callee: string; count: number }[];
  spans: Span[];
}

export const mostTraces = 100_000;

const pairSchema = z.strictObject({
  caller: z.string().min(1),
  callee: z.string().min(1),
  count: z.int().min(1).default(1),
});
const attributesSchema = z.union([
  z
    .array(z.object({ key: z.string(), value: z.record(z.string(), z.unknown()).default({}) }))
    .transform((list) => Object.fromEntries(list.map(({ key, value }) => [key, Object.values(value)[0]]))),
  z.record(z.string(), z.unknown()),
]);
const spanSchema = z.object({
  traceId: z.string().default(""),
  spanId: z.string().min(1),
  parentSpanId: z.string().nullish(),
  name: z.string(),
  kind: z.union([z.number(), z.string()]).optional(),
  attributes: attributesSchema.default({}),
});
const resourceSchema = z.object({ scopeSpans: z.array(z.object({ spans: z.array(spanSchema).default([]) })) });
const exportSchema = z.object({ resourceSpans: z.array(resourceSchema) });

/** Each entry is a pair, a span, or a part or the whole of an OTLP export. One bad entry refuses them all. */
export function parseTraces(entries: unknown[]): TraceInput {
  const input: TraceInput = { pairs: [], spans: [] };
  entries.forEach((entry, place) => {
    const parse = <T>(schema: z.ZodType<T>, what: string): T => {
      const { data, error } = schema.safeParse(entry);
      if (error)
        throw new ToolError(
          `Trace ${place + 1} is not a valid ${what}: ${describeIssues(error).slice(0, 400)}. Nothing was stored.`,
        );
      return data;
    };
    const has = (...keys: string[]): boolean =>
      typeof entry === "object" && entry !== null && keys.some((key) => key in entry);
    if (has("resourceSpans", "scopeSpans")) {
      const resources = has("scopeSpans")
        ? [parse(resourceSchema, "OTLP resource")]
        : parse(exportSchema, "OTLP export").resourceSpans;
      for (const span of resources.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans)))
        input.spans.push(spanOf(span));
    } else if (has("spanId", "traceId", "name")) input.spans.push(spanOf(parse(spanSchema, "span")));
    else input.pairs.push(parse(pairSchema, "{caller, callee, count} pair"));
    if (input.pairs.length + input.spans.length > mostTraces)
      throw new ToolError(
        `At most ${mostTraces.toLocaleString("en-US")} spans and pairs can be ingested at once. Split them up.`,
      );
  });
  return input;
}

function spanOf({ traceId, spanId, parentSpanId, name, kind, attributes }: z.infer<typeof spanSchema>): Span {
  const attribute = (...keys: string[]): string | undefined =>
    keys
      .map((key) => attributes[key])
      .find((value) => value != null)
      ?.toString();
  const isServer = kind === 2 || /SERVER$/i.test(String(kind));
  const url = attribute("http.route") ?? (isServer ? attribute("url.path", "http.target") : undefined);
  const frame = {
    name: attribute("code.function.name", "code.function") ?? name,
    namespace: attribute("code.namespace"),
    file: attribute("code.file.path", "code.filepath"),
    line: Number(attribute("code.line.number", "code.lineno")) || undefined,
    route: url ? { url, method: attribute("http.request.method", "http.method") } : undefined,
  };
  return { id: `${traceId}/${spanId}`, parent: parentSpanId ? `${traceId}/${parentSpanId}` : undefined, frame };
}
