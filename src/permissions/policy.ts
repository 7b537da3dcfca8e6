import { unwatchFile, watchFile } from "node:fs";
import { messageOf } from "../base/errors";
import { Emitter, type Disposable } from "../base/events";
import { stampOfFile } from "../base/file-stamp";
import { didYouMean, similarNames } from "../base/similar";
import type { Host } from "../host/host";
import { profiles, type ApprovalMode, type PermissionState, type Profile } from "../protocol/permissions";
import type { ConsentStore } from "./consent-store";
import { readRulesFile, rulesFileName, type Rules, type RulesFile } from "./rules-file";
import { defaultProfile } from "./settings";
import { toolKnownAs } from "./tool-aliases";

/** The editor asks about trust itself, so this warning is never announced. */
const untrusted = "This workspace is not trusted, so the profile is restricted.";

/** The rules in force: the user's choice and settings, and as much of the workspace's file as may count. */
export class Policy {
  private readonly changes = new Emitter<void>();
  readonly onDidChange = this.changes.event;
  private loaded: RulesFile = {
    rules: { commandDenyPatterns: [], toolAllowlist: [], toolBlocklist: [] },
    text: "",
    warnings: [],
  };
  private stamp: string | undefined;
  private confirmed = false;
  private asking: { text: string; answered: Promise<void> } | undefined;
  private chosen: { profile?: Profile; mode?: ApprovalMode } = {};
  private toolNames: ReadonlySet<string> | undefined;
  private announced: readonly string[] = [];
  private readonly settingsListener: Disposable;

  constructor(
    private readonly host: Host,
    private readonly file: string,
    private readonly consent: ConsentStore,
  ) {
    this.refresh();
    // Polling sees a file whose folder does not exist yet, and one that an editor replaces on save.
    watchFile(file, { interval: 500, persistent: false }, this.refresh);
    this.settingsListener = host.settings.onDidChange(() => this.changes.fire());
  }

  get state(): PermissionState {
    const { profile } = this;
    const mode = this.chosen.mode ?? (profile === "trusted" ? "full" : "ask");
    return { profile, mode, warnings: this.warnings(), ...(this.awaitsConfirmation() && { awaitsConfirmation: true }) };
  }

  get profile(): Profile {
    this.refresh();
    const named = this.loaded.rules.profile;
    if (!this.host.isTrusted() || named === "restricted") return "restricted";
    const fromFile = this.confirmed || !this.loosensProfile() ? named : undefined;
    return this.chosen.profile ?? fromFile ?? this.host.settings.get(defaultProfile);
  }

  get rules(): Omit<Rules, "profile"> {
    this.refresh();
    const { rules } = this.loaded;
    return this.confirmed && this.host.isTrusted() ? rules : { ...rules, toolAllowlist: [] };
  }

  choose({ profile, mode }: { profile?: Profile; mode?: ApprovalMode }): void {
    this.refresh();
    this.chosen = profile ? { profile, mode } : { ...this.chosen, mode: mode ?? this.chosen.mode };
    this.changed();
  }

  knowTools(names: readonly string[]): void {
    this.toolNames = new Set([...(this.toolNames ?? []), ...names.map((name) => name.toLowerCase())]);
    this.changed();
  }

  /** Resolves once the question about the file as it is now, if there is one, has its answer. */
  async settled(): Promise<void> {
    this.refresh();
    await this.asking?.answered;
  }

  async askAgain(): Promise<boolean> {
    this.refresh();
    this.ask();
    await this.asking?.answered;
    return !this.awaitsConfirmation();
  }

  dispose(): void {
    unwatchFile(this.file, this.refresh);
    void this.settingsListener.dispose();
  }

  /** Checked at every use, so that no call is judged by rules older than the last save. */
  private readonly refresh = (): void => {
    const stamp = stampOfFile(this.file);
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    const before = this.loaded.rules.profile;
    this.loaded = readRulesFile(this.file);
    this.confirmed = this.loaded.text !== "" && this.consent.isConfirmed(rulesFileName, this.loaded.text);
    if (this.loaded.rules.profile !== before) this.chosen.profile = undefined;
    this.ask();
    this.changed();
  };

  private ask(): void {
    const { text } = this.loaded;
    if (!this.awaitsConfirmation() || !this.host.isTrusted() || this.asking?.text === text) return;
    const answered = this.host
      .confirm(`This workspace's ${rulesFileName} lets the agent do more than your settings. Allow it?`, text)
      .then(async (yes) => {
        if (!yes || this.loaded.text !== text) return;
        await this.consent.confirm(rulesFileName, text);
        this.confirmed = this.loaded.text === text;
      })
      .catch((error: unknown) => this.host.notify("error", `${rulesFileName} was not confirmed: ${messageOf(error)}`))
      .finally(() => {
        if (this.asking?.text === text) this.asking = undefined;
        this.changed();
      });
    this.asking = { text, answered };
  }

  private loosensProfile(): boolean {
    const named = this.loaded.rules.profile;
    return !!named && profiles.indexOf(named) > profiles.indexOf(this.host.settings.get(defaultProfile));
  }

  private awaitsConfirmation(): boolean {
    return !this.confirmed && (this.loosensProfile() || this.loaded.rules.toolAllowlist.length > 0);
  }

  private warnings(): string[] {
    const warnings = [...this.loaded.warnings, ...this.unknownTools()];
    if (!this.host.isTrusted()) {
      warnings.push(untrusted);
    } else if (this.awaitsConfirmation() && !this.asking) {
      const how = this.host.editor ? "in /permissions" : "with --trust-workspace";
      warnings.push(`What ${rulesFileName} loosens is ignored until you confirm it ${how}.`);
    }
    if (this.loaded.rules.profile === "restricted" && (this.chosen.profile ?? "restricted") !== "restricted") {
      warnings.push(`${rulesFileName} keeps the profile restricted. Edit that file to change it.`);
    }
    return warnings;
  }

  private unknownTools(): string[] {
    const known = this.toolNames;
    if (!known) return [];
    return (["toolAllowlist", "toolBlocklist"] as const).flatMap((key) =>
      this.loaded.rules[key]
        // An MCP tool is named with its server, which may not have started yet.
        .filter((name) => !known.has(name.toLowerCase()) && !toolKnownAs(name) && !/\/|__/.test(name))
        .map(
          (name) =>
            `${rulesFileName}: "${name}" in ${key} is no known tool.${didYouMean(similarNames(name, known, 2))}`,
        ),
    );
  }

  private changed(): void {
    const warnings = this.warnings();
    const fresh = warnings.filter((warning) => warning !== untrusted && !this.announced.includes(warning));
    this.announced = warnings;
    for (const warning of fresh) this.host.notify("warn", warning);
    this.changes.fire();
  }
}
