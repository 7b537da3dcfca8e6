import { z } from "zod";
import { defineTool } from "../tool";
import { lines } from "./format";
import { askIndex, targetArgs, type IndexContext } from "./shared";

const extra = (properties: string[]): string => (properties.length ? ` {${properties.join(", ")}}` : "");

export const getGraphSchema = defineTool({
  name: "get_graph_schema",
  group: "graph",
  effect: "read",
  description: "The code graph's labels, edge types, properties and counts. Read it before writing Cypher.",
  input: z.object(targetArgs),
  display: { icon: "database", label: "Graph schema" },
  run: (args, context: IndexContext) =>
    askIndex(context, "graphSchema", {}, args, (schema) => {
      const isPresent = (edge: (typeof schema.edgeTypes)[number]): boolean => edge.count + edge.inferred > 0;
      const unused = [
        ...schema.labels.filter(({ count }) => !count).map(({ label }) => label),
        ...schema.edgeTypes.filter((it) => !isPresent(it)).map(({ type }) => type),
      ].filter((name) => !schema.pending.includes(name));
      return lines(
        `Labels: ${schema.labels
          .filter(({ count }) => count)
          .map((it) => `${it.label} ${it.count}${extra(it.properties)}`)
          .join(", ")}`,
        `Node properties: ${schema.nodeProperties.join(", ")}`,
        "Edge types:",
        schema.edgeTypes
          .filter(isPresent)
          .map(
            ({ type, count, inferred, properties, patterns }) =>
              `  ${type} ${count}${inferred ? ` (+${inferred} inferred)` : ""}${extra(properties)}: ${patterns.join(", ")}`,
          ),
        `Edge properties: ${schema.edgeProperties.join(", ")}`,
        `Tiers, strongest first: ${schema.tiers.join(", ")}. Cypher sees inferred calls, which are only possible, only if the query mentions tier or confidence.`,
        schema.pending.length && `Derived when a query first needs them: ${schema.pending.join(", ")}`,
        unused.length && `None here: ${unused.join(", ")}`,
        schema.warnings,
      );
    }),
});
