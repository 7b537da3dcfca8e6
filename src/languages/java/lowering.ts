import type { Node } from "web-tree-sitter";
import { fieldText, formatted, lineOf, Lowering, partsOf, spanOf } from "../shared/program/lowering";
import { dottedName, nothing, type ClassCode, type Code, type Routine } from "../shared/program/model";
import { splitAtClass } from "../shared/queried/resolution";

/** As much of Java as bridges need: declarations, annotations, calls and text. */
export class JavaLowering extends Lowering {
  protected convert(node: Node): Code {
    switch (node.type) {
      case "identifier":
      case "type_identifier":
      case "scoped_type_identifier":
      case "this":
        return this.name(node);
      case "string_literal":
        return { kind: "text", value: node.text.replace(/^"+|"+$/g, "") };
      case "field_access":
        return this.member(this.field(node, "object"), node.childForFieldName("field"));
      case "method_invocation": {
        const [object, name] = [node.childForFieldName("object"), node.childForFieldName("name")];
        const callee = object ? this.member(this.convert(object), name) : this.lower(name);
        const args = this.all(node.childForFieldName("arguments"));
        const isFormat = dottedName(callee) === "String.format" && args[0];
        return (isFormat && formatted(isFormat, /%[sd]/, args.slice(1))) || this.call(node, callee, args);
      }
      case "object_creation_expression":
        return this.call(node, this.field(node, "type"), this.all(node.childForFieldName("arguments")));
      case "generic_type":
        return this.lower(node.firstNamedChild);
      case "annotation":
      case "marker_annotation": {
        const parts = partsOf(node.childForFieldName("arguments"));
        const pairs = parts.filter((part) => part.type === "element_value_pair");
        const named = pairs.map((pair) => ({ key: fieldText(pair, "key"), value: this.field(pair, "value") }));
        const args = pairs.length ? [] : parts.map((part) => this.convert(part));
        return this.call(node, this.field(node, "name"), args, named);
      }
      case "element_value_array_initializer":
      case "array_initializer":
        return { kind: "list", items: this.all(node) };
      case "binary_expression":
        return this.binaryNode(node);
      case "variable_declarator": {
        const [target, value] = [this.field(node, "name"), this.field(node, "value")];
        return { kind: "assign", target, value, declares: true, line: lineOf(node) };
      }
      case "method_declaration":
      case "constructor_declaration":
        return this.routine(node);
      case "class_declaration":
      case "interface_declaration":
      case "record_declaration":
        return this.classOf(node);
      case "import_declaration": {
        const dotted = node.firstNamedChild?.text ?? "";
        const { specifier, path } = splitAtClass(dotted, false);
        this.imports.push({ local: path.at(-1) ?? "", module: specifier, name: path.join("."), line: lineOf(node) });
        return nothing;
      }
      default:
        return this.block(node);
    }
  }

  /** Annotations, and the `native` keyword as though it were one. */
  private modifiers(node: Node): Code[] {
    const modifiers = partsOf(node).find((part) => part.type === "modifiers");
    const native = modifiers?.children.filter((child) => child.type === "native") ?? [];
    return [...this.all(modifiers), ...native.map((keyword) => this.name(keyword))];
  }

  private routine(node: Node): Routine {
    return {
      kind: "function",
      name: fieldText(node, "name"),
      ...spanOf(node),
      parameters: partsOf(node.childForFieldName("parameters")).map((parameter) => ({
        name: fieldText(parameter, "name") ?? "",
        type: fieldText(parameter, "type"),
        decorators: this.modifiers(parameter),
      })),
      decorators: this.modifiers(node),
      body: this.all(node.childForFieldName("body")),
    };
  }

  private classOf(node: Node): ClassCode {
    const members = partsOf(node.childForFieldName("body"));
    const heritage = ["superclass", "interfaces"].flatMap((name) => node.childForFieldName(name) ?? []);
    return {
      kind: "class",
      name: fieldText(node, "name") ?? "",
      line: spanOf(node).line,
      bases: heritage.flatMap((part) => part.descendantsOfType("type_identifier")).map((base) => this.name(base)),
      decorators: this.modifiers(node),
      properties: members.flatMap((member) =>
        member.childrenForFieldName("declarator").map((declarator) => ({
          name: fieldText(declarator, "name") ?? "",
          line: lineOf(declarator),
          type: fieldText(member, "type"),
          value: this.field(declarator, "value"),
          decorators: this.modifiers(member),
        })),
      ),
      methods: members.filter(({ type }) => /^(method|constructor)_decl/.test(type)).map((m) => this.routine(m)),
    };
  }
}
