import path from "node:path";
import type { Setting, Settings } from "../../host/settings";
import type { InForce } from "../../protocol/knowledge";
import type { Workspace } from "../../workspace/workspace";
import type { GuidanceFiles, Source } from "./guidance-files";
import { withImports } from "./imports";
import { holdsFor, readScopedRules, type ScopedRule } from "./scoped-rules";
import { instructionsMaxTokens, rulesMaxTokens } from "./settings";

const charactersPerToken = 4;
const folderFiles = ["AGENTS.md", "CLAUDE.md", "CLAUDE.local.md"];
const rootFiles = [...folderFiles, ".claude/CLAUDE.md", ".github/copilot-instructions.md", ".cursorrules"];
/** The first that exists is the project's rules. Failing those, all of `.codebuddy/rules/`. */
const ruleFiles = [".codebuddy/rules.md", ".codebuddy/rules/index.md", ".codebuddyrules", "CODEBUDDY.md"];

export const wrapped = ({ name, text }: Source): string =>
  `<instructions from=${JSON.stringify(name)}>\n${text.trim()}\n</instructions>`;

/** CLAUDE.md is often a link to AGENTS.md, a copy of it, or a line that imports it. */
const distinct = (sources: Source[]): Source[] =>
  sources.filter(
    ({ text }, index) =>
      !/^\s*@AGENTS\.md\s*$/.test(text) && sources.findIndex((other) => other.text.trim() === text.trim()) === index,
  );

/** What a project tells every agent that works on it. Files are read for each turn, so a change counts at once. */
export class Instructions {
  constructor(
    private readonly workspace: Workspace,
    private readonly settings: Settings,
    private readonly files: GuidanceFiles,
  ) {}

  async atRoot(): Promise<string[]> {
    const { always, scoped } = await this.read();
    const offered = scoped.filter(({ applies }) => applies === "description");
    const list = offered.map(({ name, description }) => `${name}: ${description.replace(/\s+/g, " ")}`);
    return [...always.map(wrapped), ...(list.length ? ["Read one of these when it fits the task:", ...list] : [])];
  }

  /** What holds only for these paths: the files of each folder above them, outermost first, and rules with globs. */
  async above(paths: string[]): Promise<string[]> {
    const found = new Map<string, string>();
    const add = async (lead: string, sources: Source[], root: string): Promise<void> => {
      const unseen = sources.filter(({ file }) => !found.has(file));
      for (const source of await this.expanded(unseen, root)) found.set(source.file, `${lead}\n${wrapped(source)}`);
    };
    const rulesIn = new Map<string, ScopedRule[]>();
    for (const given of paths) {
      const place = given.includes("\0") ? undefined : this.workspace.locate(this.workspace.absolute(given));
      const parts = place?.relative.split("/") ?? [];
      for (let depth = 0; place && depth < parts.length; depth++) {
        const folder = path.join(place.root.path, ...parts.slice(0, depth));
        const rules = rulesIn.get(folder) ?? (await readScopedRules(folder, depth === 0, this.files));
        const isNew = !rulesIn.has(folder);
        rulesIn.set(folder, rules);
        if (depth && isNew) {
          const own = await this.files.sources(folderFiles.map((name) => path.join(folder, name)));
          const lead = `For files under ${this.files.name(folder)}/, these outrank instructions from further up:`;
          await add(lead, distinct([...own, ...rules.filter(({ applies }) => applies === "always")]), place.root.path);
        }
        for (const rule of rules)
          if (rule.applies === "globs" && holdsFor(rule, parts.slice(depth).join("/")))
            await add(`For files that match ${rule.globs.join(", ")}:`, [rule], place.root.path);
      }
    }
    return [...found.values()];
  }

  async inForce(): Promise<InForce[]> {
    const { always, scoped } = await this.read();
    const when = ({ applies, globs, description }: ScopedRule): string =>
      applies === "globs"
        ? `For ${globs.join(", ")}`
        : description
          ? `When it fits: ${description}`
          : "When you mention it";
    const row = ({ name: source }: Source, detail: string): InForce => ({
      kind: "instructions",
      name: path.posix.basename(source),
      source,
      detail,
    });
    return [
      ...always.map((source) => row(source, source.importedBy ? `Always, imported by ${source.importedBy}` : "Always")),
      ...scoped.map((rule) => row(rule, when(rule))),
    ];
  }

  /** What the roots hold: that which is always in the prompt, and the rules that are not. */
  private async read(): Promise<{ always: Source[]; scoped: ScopedRule[] }> {
    const [always, scoped]: [Source[], ScopedRule[]] = [[], []];
    for (const { path: root } of this.workspace.roots) {
      const general = await this.files.sources(rootFiles.map((file) => path.join(root, file)));
      const rules = await readScopedRules(root, true, this.files);
      always.push(...(await this.expanded([...general, ...rules.filter(({ applies }) => applies === "always")], root)));
      scoped.push(...rules.filter(({ applies }) => applies !== "always"));
    }
    const own = await withImports(await this.rules(), this.workspace.root, this.files);
    return { always: distinct([...always, ...this.cut(own, rulesMaxTokens)]), scoped };
  }

  private async expanded(sources: Source[], root: string): Promise<Source[]> {
    return distinct(await withImports(sources, root, this.files)).flatMap((source) =>
      this.cut([source], instructionsMaxTokens),
    );
  }

  private async rules(): Promise<Source[]> {
    const [first] = await this.files.sources(ruleFiles.map((file) => path.join(this.workspace.root, file)));
    return first ? [first] : this.files.sources(await this.files.find(this.workspace.ownFile("rules"), /\.md$/i));
  }

  /** As much of the sources as fits the setting, cut at a line's end. */
  private cut(sources: Source[], limit: Setting<number>): Source[] {
    let room = this.settings.get(limit) * charactersPerToken;
    return sources.flatMap((source) => {
      const { name, text } = source;
      const head = text.slice(0, Math.max(0, room));
      room -= text.length;
      if (room >= 0) return [source];
      const kept = head.includes("\n") ? head.slice(0, head.lastIndexOf("\n") + 1) : head;
      const line = kept.split("\n").length;
      this.files.report(
        `${name}:${line} and what follows is left out of the prompt. Shorten it, or raise codebuddy.${limit.key}.`,
      );
      return kept ? [{ ...source, text: `${kept}\n[Cut at line ${line}. Read the file for the rest.]` }] : [];
    });
  }
}
