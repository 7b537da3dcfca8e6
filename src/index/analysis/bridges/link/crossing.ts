import type { Tier } from "../../../../languages/shared/facts";
import type { Entity } from "../../graph-view";
import type { Route } from "./routes";

/** Control or data passing between two symbols by something other than a call. */
export interface Crossing {
  bridge: "http" | "message" | "subprocess" | "ffi";
  /** The route, the topic, the script or the native function. */
  via: string;
  from: Entity;
  to: Entity;
  /** In the file of `from`. */
  line: number;
  tier: Tier;
  confidence: number;
  route?: Route;
}
