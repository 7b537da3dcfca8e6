import type { UserChannel } from "../../host/caller";
import type { Settings } from "../../host/settings";
import type { Usage } from "../../protocol/transcript";
import type { ChatModel } from "../models/chat-model";
import { addUsage, costOf, noUsage, type TokenCounts } from "../models/cost";
import { pricesSetting, spendingCapSetting } from "../models/settings";
import { TurnPaused } from "./turn";

/** A conversation's totals, which outlast a turn. */
export interface Account {
  readonly usage: Usage;
  /** What had been spent when the user last lifted the cap. */
  readonly capBase: number;
  update(change: { usage?: Usage; capBase?: number }): void;
}

const dollars = (amount: number): string => `$${amount.toFixed(amount < 0.1 ? 3 : 2)}`;

/** Counts what a turn's requests cost, and holds the conversation to its spending cap. */
export class Spending {
  /** This turn's share. */
  usage = noUsage;
  private readonly unpriced = new Map<ChatModel, TokenCounts[]>();
  private question?: Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly account: Account,
    private readonly user: () => UserChannel,
    private readonly signal: AbortSignal,
  ) {}

  add(model: ChatModel, counts: TokenCounts): void {
    if (counts.cost === undefined) this.unpriced.set(model, [...(this.unpriced.get(model) ?? []), counts]);
    this.record(counts);
  }

  /**
   * Waits for approval when the cap is reached, and for a price when the cap could not count. Throws `TurnPaused`
   * without it. Agents that come here together share one question, and a no holds for the rest of the turn.
   */
  async checkCap(model: ChatModel): Promise<void> {
    const cap = this.settings.get(spendingCapSetting);
    if (!cap) return;
    const reportsCost = model.target.provider.id === "openrouter" && !this.unpriced.has(model);
    while (!model.price && !model.isFree && !reportsCost) await this.shared(() => this.askForPrice(model));
    while ((this.account.usage.cost ?? 0) >= this.account.capBase + cap) await this.shared(() => this.askToGoOn(cap));
  }

  private shared(ask: () => Promise<void>): Promise<void> {
    return (this.question ??= ask().then(() => (this.question = undefined)));
  }

  private async askForPrice(model: ChatModel): Promise<void> {
    const name = model.target.model;
    const question = `The spending cap needs the price of ${name}. Give US dollars per million tokens for input and output, such as: 3 15`;
    const answer = await this.user().ask(question, [], this.signal);
    const [input, output, cached] = answer?.match(/\d*\.?\d+/g)?.map(Number) ?? [];
    if (input === undefined || output === undefined) {
      throw new TurnPaused(
        `Paused: the spending cap cannot count ${name}, whose price is not known. Give it in codebuddy.model.prices, as {"${name}": {"input": 3, "output": 15}} in US dollars per million tokens.`,
      );
    }
    const price = { input, output, cached };
    await this.settings.set(pricesSetting, { ...this.settings.get(pricesSetting), [name]: price });
    for (const counts of this.unpriced.get(model) ?? []) this.record({ ...noUsage, cost: costOf(counts, price) });
    this.unpriced.delete(model);
  }

  private async askToGoOn(cap: number): Promise<void> {
    const spent = this.account.usage.cost ?? 0;
    const question = `This conversation has cost ${dollars(spent)}, and has reached its spending cap. Go on for another ${dollars(cap)}?`;
    const answer = await this.user().ask(question, ["Continue", "Stop"], this.signal);
    if (!/^(continue|go on|y(es)?|ok)\b/i.test(answer?.trim() ?? ""))
      throw new TurnPaused(`Paused at the spending cap, after ${dollars(spent)}.`);
    this.account.update({ capBase: spent });
  }

  private record(usage: Usage): void {
    this.usage = addUsage(this.usage, usage);
    this.account.update({ usage: addUsage(this.account.usage, usage) });
  }
}
