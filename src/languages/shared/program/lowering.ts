import type { Node } from "web-tree-sitter";
import { nothing, type Call, type Code, type Field, type Import, type Position, type Routine } from "./model";

/** What the languages share in turning a syntax tree into `Code`. */
export abstract class Lowering {
  readonly imports: Import[] = [];

  protected abstract convert(node: Node): Code;

  lower(node: Node | null | undefined): Code {
    return node ? this.convert(node) : nothing;
  }

  all(node: Node | null | undefined): Code[] {
    return partsOf(node).map((child) => this.convert(child));
  }

  protected field(node: Node, name: string): Code {
    return this.lower(node.childForFieldName(name));
  }

  protected block(node: Node | null | undefined): Code {
    const items = this.all(node);
    return items.length === 1 ? items[0]! : { kind: "block", items };
  }

  protected name(node: Node): Code {
    return { kind: "name", name: node.text, ...positionOf(node) };
  }

  protected member(object: Code, property: Node | null): Code {
    return property ? { kind: "member", object, name: property.text, ...positionOf(property) } : object;
  }

  protected subscript(node: Node, object: Code, key: Code): Code {
    return key.kind === "text" || (key.kind === "literal" && /^\d+$/.test(key.value))
      ? { kind: "member", object, name: key.value, ...positionOf(node) }
      : { kind: "index", object, key };
  }

  /** A call stands where its callee's name does, as the graph's edges do. */
  protected call(node: Node, callee: Code, args: Code[], named: Field[] = []): Call {
    const { line, column } = callee.kind === "name" || callee.kind === "member" ? callee : positionOf(node);
    return { kind: "call", callee, args, named, line, column };
  }

  /** For grammars that call a function's parts `name`, `parameters` and `body`. */
  protected plainFunction(
    node: Node,
    decorators: Code[] = [],
    body = this.all(node.childForFieldName("body")),
  ): Routine {
    const name = fieldText(node, "name");
    const parameters = partsOf(node.childForFieldName("parameters")).map((parameter) => ({
      name: fieldText(parameter, "name") ?? fieldText(parameter, "pattern") ?? parameter.text,
      type: fieldText(parameter, "type"),
      decorators: [],
    }));
    return { kind: "function", name, ...spanOf(node), parameters, decorators, body, declares: name !== undefined };
  }

  protected text(node: Node): Code {
    return { kind: "text", value: node.text.replace(/^\w*[@#]*["']+|["']+#*$/g, "") };
  }

  protected binary(operator: string, left: Code, right: Code): Code {
    if (operator !== "+")
      return { kind: "operation", operator: operators[operator] ?? operator, operands: [left, right] };
    return { kind: "join", parts: [...(left.kind === "join" ? left.parts : [left]), right] };
  }

  protected binaryNode(node: Node): Code {
    return this.binary(fieldText(node, "operator") ?? "", this.field(node, "left"), this.field(node, "right"));
  }

  protected conditional(node: Node): Code {
    const [condition, then] = [this.field(node, "condition"), this.field(node, "consequence")];
    return { kind: "if", condition, then, otherwise: this.field(node, "alternative") };
  }

  protected each(node: Node, target: Code, collection: Code, body: Code): Code {
    const value: Code = { kind: "index", object: collection };
    return { kind: "loop", body: [{ kind: "assign", target, value, declares: true, line: lineOf(node) }, body] };
  }

  protected joined(parts: Code[]): Code {
    return parts.every((part) => part.kind === "text")
      ? { kind: "text", value: parts.map((part) => part.value).join("") }
      : { kind: "join", parts };
  }
}

const operators: Record<string, string> = { "&&": "and", "||": "or", "??": "or", "===": "==", "!==": "!=" };

export function partsOf(node: Node | null | undefined): Node[] {
  return node ? node.namedChildren.filter((child) => !child.isExtra || child.isError) : [];
}

export function fieldText(node: Node, name: string): string | undefined {
  return node.childForFieldName(name)?.text;
}

export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

export function positionOf({ startPosition }: Node): Position {
  return { line: startPosition.row + 1, column: startPosition.column + 1 };
}

export function spanOf(node: Node): { line: number; endLine: number } {
  return { line: lineOf(node.childForFieldName("name") ?? node), endLine: node.endPosition.row + 1 };
}

/** A format string with its values put in their places, so that `"/a/%s" % x` reads as an f-string does. */
export function formatted(format: Code, placeholder: RegExp, values: Code[]): Code | undefined {
  if (format.kind !== "text") return undefined;
  const pieces = format.value.split(placeholder);
  const parts = pieces.flatMap((value, place): Code[] => [{ kind: "text", value }, ...values.slice(place, place + 1)]);
  return { kind: "join", parts: [...parts, ...values.slice(pieces.length)] };
}
