// A server's request for input, put to the user as one question for each field.
import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/client";
import type { Caller } from "../../host/caller";

interface Choices {
  enum?: string[];
  enumNames?: string[];
  oneOf?: { const: string; title: string }[];
  anyOf?: { const: string; title: string }[];
}

interface Field extends Choices {
  type: string;
  title?: string;
  description?: string;
  items?: Choices;
  minimum?: number;
  maximum?: number;
}

type Value = NonNullable<ElicitResult["content"]>[string];

const [skip, skipRest, decline] = ["Skip", "Skip the optional fields", "Decline"];

/** Each choice's value, by its label. */
function choicesOf(field: Field): Map<string, Value> {
  if (field.type === "boolean")
    return new Map([
      ["Yes", true],
      ["No", false],
    ]);
  const { enum: values = [], enumNames, oneOf, anyOf } = field.items ?? field;
  return new Map(
    (oneOf ?? anyOf)?.map((it) => [it.title, it.const]) ?? values.map((value, at) => [enumNames?.[at] ?? value, value]),
  );
}

/** Undefined for an answer that does not fit the field. */
function valueOf(field: Field, answer: string): Value | undefined {
  const choices = [...choicesOf(field)];
  const chosen = (text: string): Value | undefined =>
    choices.find((choice) => choice.some((it) => String(it).toLowerCase() === text.trim().toLowerCase()))?.[1];
  if (field.type === "array") {
    const values = answer.split(",").map(chosen);
    return values.includes(undefined) ? undefined : (values as string[]);
  }
  if (choices.length) return chosen(answer);
  if (field.type === "string") return answer;
  const { minimum = -Infinity, maximum = Infinity } = field;
  const number = Number(answer.trim() || NaN);
  return number >= minimum && number <= maximum && (field.type !== "integer" || Number.isInteger(number))
    ? number
    : undefined;
}

function hintFor({ type, minimum, maximum }: Field): string {
  if (type === "array") return " Several may be given, with commas between them.";
  const range = `${minimum === undefined ? "" : ` from ${minimum}`}${maximum === undefined ? "" : ` up to ${maximum}`}`;
  return type === "number" || type === "integer" ? ` A ${type === "integer" ? "whole " : ""}number${range}.` : "";
}

export async function elicit(
  server: string,
  { message, requestedSchema }: ElicitRequestFormParams,
  { user, signal }: Caller,
): Promise<ElicitResult> {
  const lead = `The MCP server ${server} asks: ${message}`;
  const { required = [] } = requestedSchema;
  const fields = Object.entries(requestedSchema.properties) as [string, Field][];
  if (!fields.length)
    return {
      action: (await user.ask(lead, ["Accept", decline], signal)) === "Accept" ? "accept" : "decline",
      content: {},
    };
  const content: Record<string, Value> = {};
  let skipsOptional = false;
  for (const [name, field] of fields) {
    const isRequired = required.includes(name);
    const question = `${lead}\n\n${[field.title ?? name, field.description].filter(Boolean).join(": ")}${hintFor(field)}`;
    const options = [...choicesOf(field).keys(), ...(isRequired ? [] : [skip, skipRest]), decline];
    for (let problem = ""; isRequired || !skipsOptional;) {
      const answer = await user.ask(problem + question, options, signal);
      if (answer === undefined) return { action: "cancel" };
      if (answer === decline) return { action: "decline" };
      skipsOptional ||= !isRequired && answer === skipRest;
      if (!isRequired && [skip, skipRest].includes(answer)) break;
      const value = valueOf(field, answer);
      problem = `"${answer}" does not fit. `;
      if (value === undefined) continue;
      content[name] = value;
      break;
    }
  }
  return { action: "accept", content };
}
