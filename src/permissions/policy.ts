import { unwatchFile, watchFile } from "node:fs";
import { messageOf } from "../base/errors";
import { Emitter, type Disposable } from "../base/events";
import { stampOfFiles } from "../base/file-stamp";
import { didYouMean, similarNames } from "../base/similar";
import type { Host, WorkspaceFolder } from "../host/host";
import { profiles, type ApprovalMode, type PermissionState, type Profile } from "../protocol/permissions";
import type { ConsentStore } from "./consent-store";
import { readRulesFiles, rulesFileIn, rulesFileName, type Rules, type RulesFile } from "./rules-file";
import { defaultProfile } from "./settings";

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
  private readonly files: string[];
  private changeCount = 0;
  private stamp: string | undefined;
  private confirmed = false;
  private asking: { text: string; answered: Promise<void> } | undefined;
  private chosen: { profile?: Profile; mode?: ApprovalMode } = {};
  private toolNames: ReadonlySet<string> | undefined;
  private announced: readonly string[] = [];
  private readonly settingsListener: Disposable;

  constructor(
    private readonly host: Host,
    private readonly folders: readonly WorkspaceFolder[],
    private readonly consent: ConsentStore,
  ) {
    this.files = folders.map(rulesFileIn);
    this.refresh();
    if (host.editor) this.chosen = consent.choice();
    // Polling sees a file whose folder does not exist yet, and one that an editor replaces on save.
    for (const file of this.files) watchFile(file, { interval: 500, persistent: false }, this.refresh);
    this.settingsListener = host.settings.onDidChange(() => this.changes.fire());
  }

  get state(): PermissionState {
    const { profile } = this;
    const mode = this.chosen.mode ?? (profile === "trusted" ? "full" : "ask");
    return { profile, mode, warnings: this.warnings(), ...(this.awaitsConfirmation() && { awaitsConfirmation: true }) };
  }

  /** Grows whenever the rules may have changed. */
  get version(): number {
    this.refresh();
    return this.changeCount;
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
    if (this.host.editor) this.remember();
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
    const open = this.asking;
    this.refresh();
    // An earlier question's notification may have gone out of sight.
    if (this.asking === open) this.asking = undefined;
    this.ask();
    await this.asking?.answered;
    return !this.awaitsConfirmation();
  }

  dispose(): void {
    for (const file of this.files) unwatchFile(file, this.refresh);
    void this.settingsListener.dispose();
  }

  /** Checked at every use, so that no call is judged by rules older than the last save. */
  private readonly refresh = (): void => {
    const stamp = stampOfFiles(this.files);
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    const before = this.loaded.rules.profile;
    this.loaded = readRulesFiles(this.folders);
    this.confirmed = this.loaded.text !== "" && this.consent.isConfirmed(rulesFileName, this.loaded.text);
    // A newer word in the file replaces the user's choice, unless that was to restrict.
    if (this.loaded.rules.profile !== before && this.chosen.profile !== "restricted") this.chosen.profile = undefined;
    this.ask();
    this.changed();
  };

  /** A choice that tightens the rules outlasts the window. One that loosens them does not. */
  private remember(): void {
    const { profile, mode } = this.chosen;
    const usual = this.loaded.rules.profile ?? this.host.settings.get(defaultProfile);
    const isTighter = profile === "restricted" || (profile && profiles.indexOf(profile) < profiles.indexOf(usual));
    const keptMode = this.profile === "trusted" && mode !== "full" ? mode : undefined;
    this.consent
      .setChoice({ profile: isTighter ? profile : undefined, mode: keptMode })
      .catch((error: unknown) =>
        this.host.notify("warn", `This choice will not outlast the window: ${messageOf(error)}`),
      );
  }

  private ask(): void {
    const { text } = this.loaded;
    if (!this.awaitsConfirmation() || !this.host.isTrusted() || this.asking?.text === text) return;
    const answered: Promise<void> = this.host
      .confirm(`This workspace's ${rulesFileName} lets the agent do more than your settings. Allow it?`, text)
      .then(async (yes) => {
        if (!yes || this.loaded.text !== text) return;
        await this.consent.confirm(rulesFileName, text);
        this.confirmed = this.loaded.text === text;
      })
      .catch((error: unknown) => this.host.notify("error", `${rulesFileName} was not confirmed: ${messageOf(error)}`))
      .finally(() => {
        if (this.asking?.answered === answered) this.asking = undefined;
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
        .filter((name) => !known.has(name.toLowerCase()) && !/\/|__/.test(name))
        .map(
          (name) =>
            `${rulesFileName}: "${name}" in ${key} is no known tool.${didYouMean(similarNames(name, known, 2))}`,
        ),
    );
  }

  private changed(): void {
    this.changeCount++;
    const warnings = this.warnings();
    const fresh = warnings.filter((warning) => warning !== untrusted && !this.announced.includes(warning));
    this.announced = warnings;
    for (const warning of fresh) this.host.notify("warn", warning);
    this.changes.fire();
  }
}
