// What a completion model is told of other code: signatures only, never bodies.
import { isCodeFile } from "../../../languages";
import { Inference } from "../../../languages/shared/resolve/inference";
import type { Node, SourceFile } from "../../../languages/shared/resolve/nodes";
import type { SourceSet } from "../../../languages/shared/resolve/project";
import { referencesIn } from "../../../languages/shared/resolve/references";
import { targetsOf } from "../../../languages/shared/resolve/targets";
import { Op } from "../../../languages/shared/terms/terms";
import type { Project } from "../project";
import { DraftSources } from "./draft-sources";

/** A file's unsaved text, on both sides of the cursor. */
export interface Cursor {
  path: string;
  before: string;
  after: string;
}

/** A definition's signature, and those of its members. */
export interface Outline {
  path: string;
  line: number;
  signature: string;
  members: string[];
}

const mostOutlines = 60;
const mostMembers = 40;
/** Is written after the receiver, so that the parser sees a whole expression whose object can be asked for its type. */
const probe = "codebuddyProbe";

export class DraftSignatures {
  private readonly drafts: DraftSources;

  constructor(project: Project) {
    this.drafts = new DraftSources(project);
  }

  /** What the file uses, nearest to the cursor first, then what it imports and what it defines. */
  async inScope({ path, before, after }: Cursor): Promise<Outline[]> {
    if (!isCodeFile(path)) return [];
    const cursorLine = before.split("\n").length;
    const distance = (line: number): number => Math.abs(line - cursorLine);
    return this.drafts.with(path, before + after, (sources) => {
      const own = sources.source(path);
      if (!own) return [];
      const used = referencesIn(sources, path)
        .sort((a, b) => distance(a.line) - distance(b.line))
        .flatMap(({ targets }) => targets.flatMap(({ node }) => (node.file === own ? [] : placesOf(node))));
      const defined = topLevelOf(own).sort((a, b) => distance(lineOf(a)) - distance(lineOf(b)));
      const places = new Map([...used, ...defined].map((place) => [`${place.at} ${place.file.path}`, place]));
      return [...places.values()].slice(0, mostOutlines).map((place) => outlineOf(place));
    });
  }

  /** The type of the expression before the accessor, such as `.`, that `before` ends with, and its ancestors. */
  async ofReceiver({ path, before, after }: Cursor): Promise<Outline[]> {
    if (!isCodeFile(path)) return [];
    const read = (sources: SourceSet): Outline[] | undefined => receiverIn(sources, path);
    const inPlace = await this.drafts.with(path, `${before}${probe}()${after}`, read);
    if (inPlace) return inPlace;
    // A line that is half written, such as `if cart.`, may not parse. The receiver alone on that line does.
    const start = before.lastIndexOf("\n") + 1;
    const line = before.slice(start);
    const alone = /^\s*/.exec(line)![0] + (/(?:[\p{L}\p{N}_$@.?]|->|::)+$/u.exec(line.slice(-200))?.[0] ?? "");
    if (alone === line) return [];
    const text = `${before.slice(0, start)}${alone}${probe}()${after.replace(/^.*/, "")}`;
    return (await this.drafts.with(path, text, read)) ?? [];
  }
}

/** A definition, by its place in its file's list. */
interface Place {
  file: SourceFile;
  at: number;
}

const lineOf = ({ file, at }: Place): number => file.definitions[at]!.nameLine;

function topLevelOf(file: SourceFile): Place[] {
  return file.definitions.flatMap(({ parent, isTest }, at) => (parent === undefined && !isTest ? { file, at } : []));
}

/** A member stands for its class. */
function placesOf({ file, definition }: Node): Place[] {
  if (file.isPrelude || definition < 0) return [];
  return [{ file, at: file.definitions[definition]?.parent ?? definition }];
}

function outlineOf(place: Place, further: Place[] = []): Outline {
  const { file, at } = place;
  const { signature, label } = file.definitions[at]!;
  const hasMembers = label !== "Function" && label !== "Method";
  const members = [
    ...file.definitions.filter(({ parent }) => hasMembers && parent === at),
    ...further.map((member) => member.file.definitions[member.at]!),
  ];
  const signatures = new Set(members.map((member) => member.signature));
  return { path: file.path, line: lineOf(place), signature, members: [...signatures].slice(0, mostMembers) };
}

/** Undefined if the probe was not parsed as a member. */
function receiverIn(sources: SourceSet, path: string): Outline[] | undefined {
  const inference = Inference.of(sources, path);
  const member = inference?.file.nodes.find(({ op, text }) => op === Op.Member && text === probe);
  if (!inference || !member) return undefined;
  const owners = inference
    .concrete(inference.typeOf(member.kid(0)))
    .flatMap((value) =>
      /^(instance|class|super)$/.test(value.kind) ? inference.hierarchy.lineage(value.node) : [value],
    )
    .flatMap(({ node }) => (node?.op === Op.Class || node?.op === Op.Object ? node : []))
    .filter(({ file }) => !file.isPrelude);
  return [...new Set(owners)].flatMap((owner) => outlinesOfOwner(owner, inference)).slice(0, mostOutlines);
}

function outlinesOfOwner(owner: Node, inference: Inference): Outline[] {
  const { file, definition, declarations } = owner;
  const declared = declarations.flatMap((it) => (it.definition < 0 ? [] : { file: it.file, at: it.definition }));
  if (owner === file.module) {
    const exported = new Set(declarations.flatMap((it) => targetsOf(it, inference, false).map(({ node }) => node)));
    return [...exported]
      .slice(0, mostOutlines)
      .flatMap(placesOf)
      .map((place) => outlineOf(place));
  }
  // An object, or methods that are declared apart from their type.
  if (definition < 0) return declared.map((place) => outlineOf(place));
  const outline = outlineOf({ file, at: definition }, declared);
  // Fields are often no definitions of their own, so only their names are known.
  const fields = declarations.filter((it) => it.definition < 0 && /^[\p{L}_$]/u.test(it.text)).map(({ text }) => text);
  return [{ ...outline, members: [...new Set([...fields, ...outline.members])].slice(0, mostMembers) }];
}
