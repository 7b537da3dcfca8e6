// Helpers for a tool's `translate`, which reads the calls that models have learnt in other harnesses.
type Arguments = Record<string, unknown>;

/** The arguments under our names. A name that maps to `undefined` means nothing here, and is left out. */
export function renamed(args: Arguments, names: Record<string, string | undefined>): Arguments {
  return Object.fromEntries(
    Object.entries(args).flatMap(([name, value]) => {
      const own = Object.hasOwn(names, name) ? names[name] : name;
      return own === undefined ? [] : [[own, value]];
    }),
  );
}

/** A list of objects, also when it comes as JSON text. Undefined for anything else, which the tool's schema then reports. */
export function objectsIn(value: unknown): Arguments[] | undefined {
  const parse = (item: unknown): unknown => (typeof item === "string" ? JSON.parse(item) : item);
  try {
    const items = [parse(value)].flat().map(parse);
    return items.every((item) => typeof item === "object" && item !== null) ? (items as Arguments[]) : undefined;
  } catch {
    return undefined;
  }
}
