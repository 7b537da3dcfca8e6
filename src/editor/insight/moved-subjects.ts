import type { Core } from "../../app/core";
import type { Anchor } from "../../index/insight/anchors";
import type { CallOptions } from "../../index/process/contract";
import type { GraphSubject } from "../../protocol/graph";

/** Finds the panel's subjects again after they are renamed or moved, as annotations are. */
export class MovedSubjects {
  private readonly anchors = new Map<string, Anchor>();

  constructor(private readonly core: Core) {}

  /** Where a subject is now. One that cannot be found is given back as it is, for the query to explain. */
  async locate(subject: GraphSubject, signal: AbortSignal): Promise<GraphSubject> {
    const { index, workspace } = this.core;
    const key = referenceOf(subject);
    const known = this.anchors.get(key);
    const root = workspace.locate(workspace.absolute(subject.path))?.root.path ?? workspace.root;
    const about = ({ path }: GraphSubject): CallOptions => ({ target: { root }, paths: [path], signal });
    try {
      const [found] = known ? (await index.call("followAnchors", { anchors: [known] }, about(known))).result : [];
      const now = found ? { path: found.path, symbol: subject.symbol && found.symbolId } : subject;
      this.anchors.set(key, (await index.call("anchor", { symbol: referenceOf(now) }, about(now))).result);
      return now;
    } catch {
      return subject;
    }
  }
}

const referenceOf = ({ path, symbol }: GraphSubject): string => `${path}:${symbol ?? ""}`;
