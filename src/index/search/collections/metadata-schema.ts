import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { messageOf, ToolError } from "../../../base/errors";
import { shorten } from "../../../base/words";
import type { Metadata, StoredDocument } from "./documents";

export interface Violation {
  /** From 0, in the batch. */
  documentIndex: number;
  documentId: string;
  field: string;
  expected: string;
  received: string;
}

export function compileSchema(schema: Metadata): ValidateFunction {
  if (schema.type !== "object") throw new ToolError('The schema describes metadata, so it needs "type": "object".');
  const options = { allErrors: true, useDefaults: true, verbose: true, strict: false, validateFormats: false };
  try {
    if (schema.$async) throw new Error("$async is not supported");
    return (String(schema.$schema).includes("2020-12") ? new Ajv2020(options) : new Ajv(options)).compile(schema);
  } catch (error) {
    throw new ToolError(`The schema is not a valid JSON Schema: ${shorten(messageOf(error), 400)}`, { cause: error });
  }
}

/** Fills in the schema's defaults, and lists what does not fit it. */
export function applySchema(schema: Metadata, documents: StoredDocument[]): Violation[] {
  const validate = compileSchema(schema);
  return documents.flatMap(({ id, metadata }, documentIndex) =>
    validate(metadata) ? [] : validate.errors!.map((error) => ({ documentIndex, documentId: id, ...describe(error) })),
  );
}

function describe(error: ErrorObject): Pick<Violation, "field" | "expected" | "received"> {
  const { missingProperty, additionalProperty, allowedValues, type } = error.params as Record<string, unknown>;
  const property = (missingProperty ?? additionalProperty) as string | undefined;
  const steps = [...error.instancePath.split("/").slice(1), ...(property === undefined ? [] : [property])];
  const value = property === undefined ? error.data : (error.data as Metadata)[property];
  const expectations: Record<string, string> = {
    required: "a value (required)",
    additionalProperties: "no such field",
    type: String(type),
    enum: `one of ${JSON.stringify(allowedValues)}`,
  };
  return {
    field: steps.join(".") || "metadata",
    expected: expectations[error.keyword] ?? error.message ?? error.keyword,
    received: value === undefined ? "nothing" : shorten(JSON.stringify(value), 80),
  };
}
