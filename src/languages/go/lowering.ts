import type { Node } from "web-tree-sitter";
import { fieldText, formatted, lineOf, Lowering, partsOf, spanOf } from "../shared/program/lowering";
import { dottedName, nothing, type Code, type Routine } from "../shared/program/model";

/** As much of Go as bridges need. A struct is a class, and a field's tag is its decorator. */
export class GoLowering extends Lowering {
  protected convert(node: Node): Code {
    switch (node.type) {
      case "identifier":
      case "type_identifier":
      case "qualified_type":
        return this.name(node);
      case "interpreted_string_literal":
      case "raw_string_literal":
        return { kind: "text", value: node.text.slice(1, -1) };
      case "selector_expression":
        return this.member(this.field(node, "operand"), node.childForFieldName("field"));
      case "call_expression": {
        const [callee, args] = [this.field(node, "function"), this.all(node.childForFieldName("arguments"))];
        const format = dottedName(callee) === "fmt.Sprintf" && args[0];
        return (format && formatted(format, /%[sdvq]/, args.slice(1))) || this.call(node, callee, args);
      }
      case "composite_literal": {
        const fields = partsOf(node.childForFieldName("body")).map((element) => ({
          key: element.type === "keyed_element" ? element.firstNamedChild?.text : undefined,
          value: this.lower(element.lastNamedChild),
        }));
        return { kind: "record", fields };
      }
      case "binary_expression":
        return this.binaryNode(node);
      case "short_var_declaration":
      case "assignment_statement":
        return this.assign(node, node.childForFieldName("left")?.firstNamedChild, node.childForFieldName("right"));
      case "var_spec":
      case "const_spec":
        return this.assign(node, node.childForFieldName("name"), node.childForFieldName("value"));
      case "function_declaration":
      case "method_declaration":
      case "func_literal":
        return this.routine(node);
      case "return_statement":
        return { kind: "return", value: this.block(node), line: lineOf(node) };
      case "type_spec":
        return this.struct(node);
      case "import_spec": {
        const module = fieldText(node, "path")?.slice(1, -1) ?? "";
        const local = fieldText(node, "name") ?? module.replace(/\/v\d+$/, "").replace(/.*\//, "");
        this.imports.push({ local, module, line: lineOf(node) });
        return nothing;
      }
      default:
        return this.block(node);
    }
  }

  private assign(node: Node, target: Node | null | undefined, values: Node | null): Code {
    const declares = node.type !== "assignment_statement";
    return { kind: "assign", target: this.lower(target), value: this.block(values), declares, line: lineOf(node) };
  }

  private routine(node: Node): Routine {
    return {
      kind: "function",
      name: fieldText(node, "name"),
      ...spanOf(node),
      parameters: partsOf(node.childForFieldName("parameters")).flatMap((group) =>
        group
          .childrenForFieldName("name")
          .map(({ text }) => ({ name: text, type: fieldText(group, "type"), decorators: [] })),
      ),
      decorators: [],
      body: this.all(node.childForFieldName("body")),
      declares: node.type === "function_declaration",
    };
  }

  private struct(node: Node): Code {
    const type = node.childForFieldName("type");
    if (type?.type !== "struct_type") return nothing;
    const fields = partsOf(type.firstNamedChild);
    return {
      kind: "class",
      name: fieldText(node, "name") ?? "",
      line: lineOf(node),
      bases: fields.filter((field) => !field.childForFieldName("name")).map((field) => this.field(field, "type")),
      decorators: [],
      properties: fields.flatMap((field) =>
        field.childrenForFieldName("name").map(({ text }) => ({
          name: text,
          line: lineOf(field),
          type: fieldText(field, "type"),
          decorators: [this.field(field, "tag")],
        })),
      ),
      methods: [],
    };
  }
}
