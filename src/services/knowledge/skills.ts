import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { ToolError } from "../../base/errors";
import { didYouMean, similarNames } from "../../base/similar";
import { shorten } from "../../base/words";
import { realPath, relativeInside } from "../../workspace/paths";
import { builtInSkills } from "./built-in-skills";
import { parseFrontMatter } from "./front-matter";
import type { GuidanceFiles, Place } from "./guidance-files";
import { promptFolders, promptHeader, promptName } from "./prompt-files";
import { toolList } from "./tool-list";

export interface Skill {
  name: string;
  description: string;
  body: string;
  allowedTools?: string[];
  /** Absent for a built-in skill. */
  home?: Place;
  /** The file that it is written in. Absent for a built-in skill. */
  file?: string;
  /** A command of one file. Its `allowedTools` are brought in, and narrow nothing. */
  isPrompt?: boolean;
  /** The model is not told of it. */
  isForUser?: boolean;
}

const header = z.object({
  name: z.coerce.string().max(64).optional(),
  description: z.string().trim().optional(),
  "allowed-tools": toolList.nullish(),
  "disable-model-invocation": z.union([z.boolean(), z.stringbool()]).nullish(),
});

const maxDescriptionLength = 1024;

/** A name as it is typed after a slash. */
export const commandName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "");

const summaryOf = (description: string | null | undefined, body: string): string =>
  shorten(description || body.replace(/^#+ .*\s+/, "").split(/\n\s*\n/)[0] || "", maxDescriptionLength);

const skillFolders = [".codebuddy/skills", ".agents/skills", ".github/skills", ".claude/skills"];
const maxFilesListed = 50;

/** Agent Skills: the project's, the user's and the built-in ones. Of two with one name, the earlier in that order wins. */
export class Skills {
  constructor(
    private readonly homes: Place[],
    private readonly files: GuidanceFiles,
  ) {}

  async list(): Promise<Skill[]> {
    const found = await Promise.all(
      this.homes.flatMap(({ folder: home, owner }) => [
        ...skillFolders.map((folder) => this.readAll({ folder: path.join(home, folder), owner })),
        ...promptFolders.map((folder) => this.readPrompts({ folder: path.join(home, folder), owner })),
      ]),
    );
    const all = [...found.flat(), ...builtInSkills.flatMap((text) => this.parse(text, "A built-in skill"))];
    return all.filter((skill, index) => all.findIndex(({ name }) => name === skill.name) === index);
  }

  async named(name: string): Promise<Skill> {
    const skills = await this.list();
    const skill = skills.find((candidate) => candidate.name === name);
    if (skill) return skill;
    const names = skills.map((candidate) => candidate.name);
    throw new ToolError(
      `There is no skill "${name}".${didYouMean(similarNames(name, names)) || ` Skills: ${names.join(", ")}.`}`,
    );
  }

  /** What the model is given when a skill is used: its instructions, and how to reach its other files. */
  async instructions(skill: Skill): Promise<string> {
    const { name, body, home } = skill;
    const within = async (part: string): Promise<string[]> =>
      home
        ? (await this.files.list(path.join(home.folder, part)))
            .slice(0, maxFilesListed)
            .map((file) => `${part}/${file}`)
        : [];
    const [scripts, references] = [
      await within("scripts"),
      [...(await within("references")), ...(await within("assets"))],
    ];
    return [
      `<skill name="${name}">\n${body}\n</skill>`,
      ...(scripts.length ? [`Run with run_skill_script(skill, script, args): ${scripts.join(", ")}`] : []),
      ...(references.length ? [`Read with load_tools(["skill:${name}/FILE"]): ${references.join(", ")}`] : []),
    ].join("\n");
  }

  /** A skill's instructions for `NAME`, or one of its files for `NAME/FILE`. */
  async load(reference: string): Promise<string> {
    const [name = "", ...rest] = reference.split("/");
    const skill = await this.named(name);
    if (!rest.length) return this.instructions(skill);
    const text = await this.files.read(this.fileOf(skill, rest.join("/")), skill.home?.owner);
    if (text === undefined) throw new ToolError(`${reference} is not a text file that may be read.`);
    return text;
  }

  /** The real path of a file in a skill's folder. Nothing outside that folder is reached, through links either. */
  fileOf({ name, home }: Skill, relative: string, within = ""): string {
    if (!home) throw new ToolError(`The skill ${name} has no files of its own.`);
    const candidates = [path.resolve(home.folder, relative), path.resolve(home.folder, within, relative)];
    const file = realPath(candidates.find((candidate) => existsSync(candidate)) ?? path.resolve(home.folder, relative));
    if (relativeInside(realPath(home.folder), file) === undefined)
      throw new ToolError(`${relative} is outside the folder of the skill ${name}.`);
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
      throw new ToolError(`The skill ${name} has no file ${relative}. Load the skill to see its files.`);
    }
    return file;
  }

  private async readAll({ folder, owner }: Place): Promise<Skill[]> {
    const skills: Skill[] = [];
    for (const entry of await this.files.list(folder)) {
      const home = { folder: path.join(folder, entry), owner };
      const own = (await this.files.list(home.folder)).find((name) => name.toLowerCase() === "skill.md");
      const file = path.join(home.folder, own ?? "SKILL.md");
      const text = own && (await this.files.read(file, owner));
      for (const skill of text === undefined ? [] : this.parse(text, this.files.name(file), entry)) {
        if (skill.name !== commandName(entry))
          this.files.report(
            `${this.files.name(file)}:2 names the skill ${skill.name}, but its folder is ${entry}. Make them the same.`,
          );
        skills.push({ ...skill, home, file });
      }
    }
    return skills;
  }

  private async readPrompts({ folder, owner }: Place): Promise<Skill[]> {
    const skills: Skill[] = [];
    for (const file of await this.files.find(folder, /(?<!readme)\.md$/i)) {
      const parsed = await this.files.readWithHeader(file, promptHeader, owner);
      if (!parsed) continue;
      const { body, fields } = parsed;
      skills.push({
        ...{ name: commandName(promptName(file)), body, file, isPrompt: true, isForUser: true },
        description: summaryOf(fields.description, body),
        allowedTools: fields["allowed-tools"] ?? undefined,
      });
    }
    return skills;
  }

  /** Without a name a skill takes its folder's, and without a description its first paragraph. */
  private parse(text: string, source: string, folder = ""): Skill[] {
    const parsed = parseFrontMatter(text, header);
    if (parsed.kind === "invalid") {
      this.files.report(`${source}:${parsed.line} is passed over: ${parsed.problem}.`);
      return [];
    }
    const { name, description, "allowed-tools": allowed } = parsed.fields;
    return [
      {
        name: commandName(name ?? "") || commandName(folder),
        description: summaryOf(description, parsed.body),
        isForUser: parsed.fields["disable-model-invocation"] ?? undefined,
        body: parsed.body,
        allowedTools: allowed?.length ? allowed : undefined,
      },
    ];
  }
}
