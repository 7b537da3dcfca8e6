import { expect, test } from "vitest";
import { signaturesOf } from "../../../src/pipeline/signatures";

test("a signature says all that a schema does, and keeps as JSON what has no short form", () => {
  const depth = { type: "integer", minimum: 1, maximum: 5, default: 2, description: "Hops" };
  const either = { anyOf: [{ type: "string" }, { type: "number" }] };
  const rows = { type: "array", items: { type: "object", properties: { kind: { enum: ["a", "b"] } } } };
  const referring = { type: "object", properties: { node: { $ref: "#/$defs/node" } }, $defs: { node: either } };
  const schemas = [
    { type: "object", properties: { depth, "x-id": { type: "string", format: "uuid" } }, required: ["x-id"] },
    { type: "object", properties: { depth, either, rows }, required: ["depth"] },
    { type: "object", properties: { depth: { type: "array", items: { type: "string" } } } },
    referring,
  ];
  expect(signaturesOf(schemas.map((schema) => ({ name: "t", description: "Does.", schema })))).toEqual([
    't: Does. {depth?: integer 1..5 = 2 (Hops), "x-id": string {"format":"uuid"}}',
    `t: Does. {depth, either?: ${JSON.stringify(either)}, rows?: Array<{kind?: "a"|"b"}>}`,
    "t: Does. {depth?: string[]}",
    `t: Does. ${JSON.stringify(referring)}`,
  ]);
});
