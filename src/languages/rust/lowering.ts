import type { Node } from "web-tree-sitter";
import { lineOf, Lowering, partsOf } from "../shared/program/lowering";
import { nothing, type Code } from "../shared/program/model";

/** As much of Rust as routes need. A path is a chain of members, and a block's last expression is returned. */
export class RustLowering extends Lowering {
  protected convert(node: Node): Code {
    switch (node.type) {
      case "identifier":
      case "crate":
      case "super":
      case "self":
        return this.name(node);
      case "string_literal":
      case "raw_string_literal":
        return this.text(node);
      case "scoped_identifier":
        return this.member(this.field(node, "path"), node.childForFieldName("name"));
      case "field_expression":
        return this.member(this.field(node, "value"), node.childForFieldName("field"));
      case "generic_function":
        return this.field(node, "function");
      case "generic_type":
        return this.field(node, "type");
      case "type_identifier":
        return this.name(node);
      case "call_expression":
        return this.call(node, this.field(node, "function"), this.all(node.childForFieldName("arguments")));
      case "let_declaration":
      case "const_item": {
        const target = this.lower(node.childForFieldName("pattern") ?? node.childForFieldName("name"));
        return { kind: "assign", target, value: this.field(node, "value"), declares: true, line: lineOf(node) };
      }
      case "return_expression":
        return { kind: "return", value: this.block(node), line: lineOf(node) };
      case "closure_expression":
        return this.plainFunction(node, [], [this.field(node, "body")]);
      case "function_item": {
        const body = node.childForFieldName("body");
        const last = partsOf(body).at(-1);
        const isValue = last !== undefined && !/_(statement|declaration|item)$/.test(last.type);
        const statements = this.all(body);
        if (isValue) statements.push({ kind: "return", value: statements.pop()!, line: lineOf(last) });
        return this.plainFunction(node, this.attributes(node), statements);
      }
      case "attribute_item":
      case "use_declaration":
        return nothing;
      default:
        return this.block(node);
    }
  }

  /** They stand before their item. Of their tokens, the strings are kept. */
  private attributes(item: Node): Code[] {
    const before = item.previousNamedSibling;
    if (before?.isExtra) return this.attributes(before);
    const attribute = before?.type === "attribute_item" ? before.firstNamedChild : undefined;
    if (!attribute) return [];
    const strings = attribute.descendantsOfType("string_literal").map((string) => this.text(string));
    return [...this.attributes(before!), this.call(attribute, this.lower(attribute.firstNamedChild), strings)];
  }
}
