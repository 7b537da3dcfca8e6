import type { Node } from "web-tree-sitter";
import { fieldText, lineOf, Lowering, partsOf } from "../shared/program/lowering";
import { nothing, textOf, type Code } from "../shared/program/model";

/** As much of PHP as routes need. `Cart::class` is the class's name as text. */
export class PhpLowering extends Lowering {
  protected convert(node: Node): Code {
    switch (node.type) {
      case "name":
      case "qualified_name":
      case "variable_name":
        return this.name(node);
      case "string":
      case "encapsed_string":
        return this.text(node);
      case "class_constant_access_expression":
        return node.lastChild?.text === "class" ? { kind: "text", value: node.firstChild!.text } : nothing;
      case "array_creation_expression": {
        const entries = partsOf(node).map((entry) => this.all(entry));
        return entries.some((entry) => entry.length > 1)
          ? {
              kind: "record",
              fields: entries.map((entry) => ({ key: textOf(entry.at(-2)), value: entry.at(-1) ?? nothing })),
            }
          : { kind: "list", items: entries.flat() };
      }
      case "scoped_call_expression":
      case "member_call_expression": {
        const object = this.lower(node.childForFieldName("scope") ?? node.childForFieldName("object"));
        return this.call(
          node,
          this.member(object, node.childForFieldName("name")),
          this.all(node.childForFieldName("arguments")),
        );
      }
      case "anonymous_function":
      case "arrow_function":
        return this.plainFunction(node, [], [this.field(node, "body")]);
      case "namespace_use_clause": {
        const module = node.firstNamedChild?.text ?? "";
        this.imports.push({
          local: fieldText(node, "alias") ?? module.split("\\").at(-1)!,
          module,
          line: lineOf(node),
        });
        return nothing;
      }
      default:
        return this.block(node);
    }
  }
}
