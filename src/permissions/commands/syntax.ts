import type { Parser, TreeCursor } from "web-tree-sitter";
import { isWithin, pastLimit, requireWithin, type Clock } from "./limits";

/** The parser reports its progress once in so many steps. */
const stepsPerReport = 100;

/**
 * A node of a command's syntax tree, copied out of the parser. The parser's own nodes find their parent and their
 * neighbours by searching from the root, which takes quadratic time over a long command.
 */
export class Node {
  readonly type: string;
  readonly isNamed: boolean;
  readonly startIndex: number;
  readonly endIndex: number;
  readonly text: string;
  readonly children: Node[] = [];
  private readonly field: string | null;
  private readonly position: number;

  constructor(
    cursor: TreeCursor,
    source: string,
    readonly parent?: Node,
  ) {
    this.type = cursor.nodeType;
    this.isNamed = cursor.nodeIsNamed;
    this.startIndex = cursor.startIndex;
    this.endIndex = cursor.endIndex;
    this.text = source.slice(this.startIndex, this.endIndex);
    this.field = cursor.currentFieldName;
    this.position = parent?.children.length ?? 0;
  }

  get namedChildren(): Node[] {
    return this.children.filter(({ isNamed }) => isNamed);
  }

  get nextSibling(): Node | undefined {
    return this.parent?.children[this.position + 1];
  }

  childForFieldName(name: string): Node | undefined {
    return this.children.find(({ field }) => field === name);
  }

  childrenForFieldName(name: string): Node[] {
    return this.children.filter(({ field }) => field === name);
  }

  descendantsOfType(types: string[], found: Node[] = []): Node[] {
    for (const child of this.children) {
      if (types.includes(child.type)) found.push(child);
      child.descendantsOfType(types, found);
    }
    return found;
  }
}

/** Parses a command and the scripts inside it, and throws once they pass a limit. */
export class CommandParser {
  private nodes = 0;

  constructor(
    private readonly parser: Parser,
    private readonly clock: Clock,
  ) {}

  parse(source: string): { root: Node; hasError: boolean } {
    this.clock.check();
    let steps = 0;
    const tree = this.parser.parse(source, null, {
      progressCallback: () =>
        !isWithin("steps", (steps += stepsPerReport)) || !isWithin("milliseconds", this.clock.elapsed),
    });
    if (!tree) {
      // Or it would go on with this text when it is given the next.
      this.parser.reset();
      throw pastLimit(isWithin("steps", steps) ? "milliseconds" : "steps");
    }
    const cursor = tree.walk();
    try {
      return { root: this.copy(cursor, source, 1), hasError: tree.rootNode.hasError };
    } finally {
      cursor.delete();
      tree.delete();
    }
  }

  private copy(cursor: TreeCursor, source: string, level: number, parent?: Node): Node {
    const node = new Node(cursor, source, parent);
    if (node.isNamed) {
      requireWithin("nodes", ++this.nodes);
      requireWithin("levels", level);
    }
    if (!cursor.gotoFirstChild()) return node;
    do node.children.push(this.copy(cursor, source, level + 1, node));
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return node;
  }
}
