import { readFileSync } from "node:fs";
import { rename } from "node:fs/promises";
import { z } from "zod";
import { Queue } from "../base/async";
import { isMissing, ToolError } from "../base/errors";
import { writeAtomic } from "../base/files";
import { sha256 } from "../base/hash";
import { withLock } from "../base/lock";
import { allowRule, approvalModes, profiles, type AllowRule } from "../protocol/permissions";

const formatVersion = 1;
const choice = z.object({ profile: z.enum(profiles).optional(), mode: z.enum(approvalModes).optional() });
type Choice = z.infer<typeof choice>;
const stored = z.object({
  version: z.literal(formatVersion),
  rules: z.array(allowRule),
  /** The hash of the content that was last confirmed, by subject. */
  confirmed: z.record(z.string(), z.string()),
  /** What the user chose in the editor, where that is tighter than their settings. */
  choice: choice.optional(),
});
type Consent = z.infer<typeof stored>;

const empty = (): Consent => ({ version: formatVersion, rules: [], confirmed: {} });

/** What the user has agreed to in one workspace. The file lies outside it, and windows and commands share it. */
export class ConsentStore {
  private readonly updates = new Queue();

  constructor(private readonly file: string) {}

  rules(): AllowRule[] {
    return this.current().rules;
  }

  choice(): Choice {
    return this.current().choice ?? {};
  }

  setChoice(chosen: Choice): Promise<void> {
    const isSame = (): boolean => JSON.stringify(chosen) === JSON.stringify(this.choice());
    return this.updates.run(() => (isSame() ? undefined : this.write((consent) => (consent.choice = chosen))));
  }

  /** Settles once all changes so far are stored. */
  flush(): Promise<void> {
    return this.updates.run(() => undefined);
  }

  isConfirmed(subject: string, content: string): boolean {
    return this.current().confirmed[subject] === sha256(content);
  }

  confirm(subject: string, content: string): Promise<void> {
    return this.update((consent) => (consent.confirmed[subject] = sha256(content)));
  }

  addRules(rules: readonly Pick<AllowRule, "kind" | "value">[]): Promise<void> {
    return this.update((consent) => {
      for (const { kind, value } of rules) {
        const id = sha256(`${kind}:${value}`).slice(0, 12);
        if (!consent.rules.some((rule) => rule.id === id)) consent.rules.push({ id, kind, value, created: Date.now() });
      }
    });
  }

  removeRule(id: string): Promise<void> {
    return this.update((consent) => (consent.rules = consent.rules.filter((rule) => rule.id !== id)));
  }

  /** A file that cannot be understood grants nothing. */
  private current(): Consent {
    const found = this.read();
    return typeof found === "string" ? empty() : found;
  }

  private read(): Consent | "damaged" | "newer" {
    try {
      const json: unknown = JSON.parse(readFileSync(this.file, "utf8"));
      if (z.object({ version: z.number().gt(formatVersion) }).safeParse(json).success) return "newer";
      return stored.parse(json);
    } catch (error) {
      return isMissing(error) ? empty() : "damaged";
    }
  }

  private update(change: (consent: Consent) => void): Promise<void> {
    return this.updates.run(() => this.write(change));
  }

  private write(change: (consent: Consent) => void): Promise<void> {
    return withLock(this.file, async () => {
      const found = this.read();
      if (found === "newer") throw new ToolError(`${this.file} was written by a newer CodeBuddy. Update CodeBuddy.`);
      if (found === "damaged") await rename(this.file, `${this.file}.damaged-${Date.now()}`);
      const consent = found === "damaged" ? empty() : found;
      change(consent);
      await writeAtomic(this.file, `${JSON.stringify(consent, null, 2)}\n`);
    });
  }
}
