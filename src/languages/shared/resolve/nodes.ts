import type { Definition, FileFacts } from "../facts";
import { head, type Model, type Site, type SiteKind } from "../terms/encoding";
import { Op } from "../terms/terms";
import { namesOf, type Named } from "./names";

/** A stored term, read back. */
export class Node {
  op = Op.Unknown;
  text = "";
  flags = 0;
  definition = -1;
  kids: Node[] = noKids;
  private table: Map<string, Node[]> | undefined;

  constructor(readonly file: SourceFile) {}

  /** The declarations of one name in a class or an object. */
  declared(name: string): Node[] | undefined {
    if (!this.table) {
      this.table = new Map();
      for (const kid of this.kids)
        if (kid.op === Op.Declaration && !this.table.get(kid.text)?.push(kid)) this.table.set(kid.text, [kid]);
    }
    return this.table.get(name);
  }

  get declarations(): Node[] {
    return this.kids.filter(({ op }) => op === Op.Declaration);
  }

  /** That of the definition which it makes. */
  get symbolId(): string | undefined {
    return this.file.definitions[this.definition]?.symbolId;
  }

  kid(position: number): Node {
    return this.kids[position]!;
  }
}

const noKids: Node[] = [];

export type SitePosition = Pick<Site, "source" | "line" | "column">;

export class SourceFile {
  readonly nodes: Node[] = [];
  readonly language: string;
  readonly definitions: Definition[];
  readonly namespace: string | undefined;
  readonly names: () => [name: string, named: Named][];
  private readonly sites: number[];
  /** Its namespaces, and the markers that its language adds. */
  readonly namespaces: string[];
  private specifiers: Set<string> | undefined;
  private classes: Map<number, Node[]> | undefined;

  constructor(
    readonly path: string,
    facts: Pick<FileFacts, "language" | "definitions" | "model">,
    /** A prelude describes a language's library, and is no part of the project. */
    readonly isPrelude = false,
  ) {
    const { strings, code, sites, namespaces } = facts.model as Model;
    this.language = facts.language;
    this.definitions = facts.definitions;
    this.namespace = namespaces?.[0];
    this.namespaces = namespaces ?? [];
    this.sites = sites;
    this.names = () => namesOf(path, facts);
    const { nodes } = this;
    const nodeAt = (number: number): Node => {
      while (nodes.length <= number) nodes.push(new Node(this));
      return nodes[number]!;
    };
    for (let at = 0, number = 0; at < code.length; number++) {
      const node = nodeAt(number);
      const bits = code[at++]!;
      node.op = bits & head.opMask;
      if (bits & head.hasText) node.text = strings[code[at++]!]!;
      if (bits & head.hasFlags) node.flags = code[at++]!;
      if (bits & head.hasDefinition) node.definition = code[at++]!;
      const count = bits >>> head.kidsShift;
      if (count) node.kids = new Array<Node>(count);
      for (let kid = 0; kid < count; kid++) node.kids[kid] = nodeAt(code[at++]!);
    }
  }

  eachSite(visit: (kind: SiteKind, node: Node, place: SitePosition) => void): void {
    const { sites, nodes } = this;
    for (let at = 0, line = 0; at < sites.length; at += 5) {
      line += sites[at + 3]!;
      visit(sites[at]!, nodes[sites[at + 1]!]!, { source: sites[at + 2]!, line, column: sites[at + 4]! });
    }
  }

  /** The class that a definition makes. */
  classAt(definition: number): Node[] | undefined {
    this.classes ??= Map.groupBy(
      this.nodes.filter(({ op }) => op === Op.Class),
      (node) => node.definition,
    );
    return this.classes.get(definition);
  }

  /** The specifiers that the file imports. */
  get imports(): Set<string> {
    return (this.specifiers ??= new Set(this.nodes.flatMap(({ op, text }) => (op === Op.Import ? text : []))));
  }

  get module(): Node {
    return this.nodes[0]!;
  }
}
