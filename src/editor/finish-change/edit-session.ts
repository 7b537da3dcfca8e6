import type { CallSite, UnfinishedChange } from "../../index/graph/drafts/unfinished-change";

export interface Offer extends UnfinishedChange {
  key: string;
}

const lists = ["callers", "possible", "overrides"] as const;
const nameOf = ({ path, code }: CallSite): string => `${path} ${code}`;

/** A person's edits to one file: the text that they began from, and which of their changes still want finishing. */
export class EditSession {
  offers: Offer[] = [];
  /** The calls as they were written when a change was first seen. One that reads otherwise now has been updated. */
  private readonly firstSeen = new Map<string, Set<string>>();
  private readonly dismissed = new Set<string>();

  constructor(readonly before: string) {}

  /** With `onlyKnown`, the file was last changed by someone else, and what is new in it is not offered. */
  update(changes: UnfinishedChange[], onlyKnown: boolean): void {
    this.offers = changes.flatMap((change) => {
      const offer = { ...change, key: JSON.stringify([change.name, change.before, change.after]) };
      if (!this.firstSeen.has(offer.key)) {
        if (onlyKnown) this.dismissed.add(offer.key);
        this.firstSeen.set(offer.key, new Set(lists.flatMap((list) => change[list].map(nameOf))));
      }
      const seen = this.firstSeen.get(offer.key)!;
      for (const list of lists) offer[list] = change[list].filter((site) => seen.has(nameOf(site)));
      // Possible callers are often namesakes that never go away, so they alone keep no offer open.
      return !this.dismissed.has(offer.key) && offer.callers.length + offer.overrides.length > 0 ? offer : [];
    });
  }

  dismiss(key: string): void {
    this.dismissed.add(key);
    this.offers = this.offers.filter((offer) => offer.key !== key);
  }
}
