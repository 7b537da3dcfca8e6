import peggy from "peggy";
import { lazy } from "../../../base/async";
import { grammar } from "./grammar";
import { CypherError, type Query } from "./syntax";

// The cache keeps the time linear where an opening bracket could begin several things.
const parser = lazy(() => peggy.generate(grammar, { cache: true }));

export function parseCypher(text: string): Query {
  try {
    return parser().parse(text) as Query;
  } catch (error) {
    if (!(error instanceof SyntaxError) || !("location" in error)) throw error;
    const { location, expected, message } = error as unknown as peggy.parser.SyntaxError;
    const at = location.start.offset;
    if (!expected) throw new CypherError(at, message);
    const found = /^(\w+|\S)/u.exec(text.slice(at))?.[0];
    const wanted = expected.flatMap((it) =>
      it.type === "other" ? it.description : it.type === "literal" ? `"${it.text}"` : [],
    );
    const choices = [...new Set(wanted)].filter((it) => it !== "space").join(", ");
    throw new CypherError(
      at,
      `Unexpected ${found ? `"${found}"` : "end of the query"}, which is unsupported here${choices && `; expected ${choices}`}`,
    );
  }
}
