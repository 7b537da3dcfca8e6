import type { Tier } from "../../languages/shared/facts";
import { impactOfNodes } from "../graph/queries/impact";
import { linksOf, walk } from "../graph/queries/links";
import { withMembers, type GraphSymbol } from "../graph/queries/symbols";
import { cite, type Cited, type GraphView, type Link } from "./graph-view";

export interface BridgePair {
  /** `http`, `message`, `subprocess` or `ffi`. */
  bridge: string;
  /** The route, the topic, the script or the native function. */
  via: string;
  /** Its line is that of the call. */
  from: Cited & { language: string };
  to: Cited & { language: string };
  tier: Tier;
  confidence: number;
  /** False when the symbol is no end of the bridge, but calls the one end or is called by the other. */
  direct: boolean;
  seenAtRunTime?: boolean;
}

const callsAway = 3;

/** The bridges at a symbol, and those that it reaches or is reached from within a few calls. */
export function bridgesOf(view: GraphView, symbol: GraphSymbol): { pairs: BridgePair[]; routes: string[] } {
  const { db } = view.project;
  const own =
    symbol.label === "Route"
      ? linksOf(db, [symbol.id], "inbound", ["HANDLES"]).map((link) => link.symbol.id)
      : withMembers(db, symbol);
  const callees = walk(own, callsAway, (ids) => linksOf(db, ids, "outbound", ["CALLS"])).steps;
  const callers = impactOfNodes(db, own, callsAway).dependents.filter(({ type }) => type !== "DATA_FLOWS");
  const flows = (ids: number[], end: "source" | "target"): Link[] => view.linksOf(ids, end, ["DATA_FLOWS"]);
  const links = [
    ...[...flows(own, "source"), ...flows(own, "target")].map((link) => ({ link, direct: true })),
    ...[
      ...flows(
        callees.map((step) => step.symbol.id),
        "source",
      ),
      ...flows(
        callers.map((step) => step.symbol.id),
        "target",
      ),
    ].map((link) => ({ link, direct: false })),
  ];
  const pairs = new Map<string, BridgePair>();
  for (const { link, direct } of links) {
    const [from, to] = [link.source, link.target].map((id) => {
      const entity = view.entity(id);
      return entity && { ...cite(entity), language: view.files.get(entity.path)?.language ?? "unknown" };
    });
    if (!from || !to) continue;
    const { bridge, via, runtime } = JSON.parse(link.properties ?? "{}") as {
      bridge: string;
      via: string;
      runtime?: boolean;
    };
    const key = `${link.source} ${link.target} ${link.line}`;
    const { tier, confidence } = link;
    if (runtime || !pairs.has(key))
      pairs.set(key, {
        bridge,
        via,
        from: { ...from, line: link.line ?? from.line },
        to,
        tier,
        confidence,
        direct: pairs.get(key)?.direct ?? direct,
        seenAtRunTime: runtime,
      });
  }
  return {
    pairs: [...pairs.values()],
    routes: linksOf(db, own, "outbound", ["HANDLES"]).map((link) => link.symbol.name),
  };
}
