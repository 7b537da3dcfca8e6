import type { Protocol } from "devtools-protocol";

type Value = Pick<
  Protocol.Runtime.RemoteObject,
  "type" | "subtype" | "value" | "description" | "className" | "preview"
>;

/** A value on one line, as a JavaScript programmer would write it. */
export function describeValue({ type, subtype, value, description, className, preview }: Value): string {
  if (type === "string") return JSON.stringify(value);
  if (type === "function") return `ƒ ${description ?? ""}`;
  if (!preview || (subtype && subtype !== "array")) return description ?? String(value);
  const parts = preview.properties.map(({ name, type, value }) => {
    const text = type === "string" ? JSON.stringify(value) : type === "function" ? "ƒ" : value;
    return subtype === "array" ? text : `${name}: ${text}`;
  });
  const inside = [...parts, ...(preview.overflow ? ["…"] : [])].join(", ");
  return subtype === "array" ? `[${inside}]` : `${className === "Object" ? "" : `${className} `}{${inside}}`;
}
