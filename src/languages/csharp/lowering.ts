import type { Node } from "web-tree-sitter";
import { fieldText, lineOf, Lowering, partsOf, spanOf } from "../shared/program/lowering";
import type { Code, Routine } from "../shared/program/model";

/** As much of C# as routes need. Attributes and modifiers are decorators. */
export class CSharpLowering extends Lowering {
  protected convert(node: Node): Code {
    switch (node.type) {
      case "identifier":
      case "modifier":
        return this.name(node);
      case "generic_name":
        return this.lower(node.firstNamedChild);
      case "qualified_name":
        return this.field(node, "name");
      case "string_literal":
      case "verbatim_string_literal":
        return this.text(node);
      case "binary_expression":
        return this.binaryNode(node);
      case "member_access_expression": {
        const name = node.childForFieldName("name");
        return this.member(this.field(node, "expression"), name?.type === "generic_name" ? name.firstNamedChild : name);
      }
      case "invocation_expression":
        return this.call(node, this.field(node, "function"), this.all(node.childForFieldName("arguments")));
      case "argument":
        return this.lower(node.lastNamedChild);
      case "attribute": {
        const given = partsOf(partsOf(node).find(({ type }) => type === "attribute_argument_list"));
        const positional = given.filter((argument) => !/^\w+\s*=/.test(argument.text));
        return this.call(
          node,
          this.field(node, "name"),
          positional.map((argument) => this.lower(argument.lastNamedChild)),
        );
      }
      case "variable_declarator":
        return {
          kind: "assign",
          target: this.field(node, "name"),
          value: this.lower(partsOf(node)[1]),
          declares: true,
          line: lineOf(node),
        };
      case "return_statement":
        return { kind: "return", value: this.block(node), line: lineOf(node) };
      case "lambda_expression":
      case "local_function_statement":
        return this.plainFunction(node, [], [this.field(node, "body")]);
      case "method_declaration":
        return this.method(node);
      case "class_declaration":
        return this.classOf(node);
      default:
        return this.block(node);
    }
  }

  private method(node: Node): Routine {
    return { ...this.plainFunction(node, this.decorators(node), [this.field(node, "body")]), declares: false };
  }

  private decorators(node: Node): Code[] {
    return partsOf(node).flatMap((part) =>
      part.type === "attribute_list" ? this.all(part) : part.type === "modifier" ? this.convert(part) : [],
    );
  }

  private classOf(node: Node): Code {
    const members = partsOf(node.childForFieldName("body"));
    const fields = members
      .filter(({ type }) => type === "field_declaration")
      .flatMap((field) => field.descendantsOfType("variable_declarator"));
    return {
      kind: "class",
      name: fieldText(node, "name") ?? "",
      line: spanOf(node).line,
      bases: this.all(partsOf(node).find(({ type }) => type === "base_list")),
      decorators: this.decorators(node),
      properties: fields.map((field) => ({
        name: fieldText(field, "name") ?? "",
        line: lineOf(field),
        value: this.lower(partsOf(field)[1]),
        decorators: [],
      })),
      methods: members.filter(({ type }) => type === "method_declaration").map((method) => this.method(method)),
    };
  }
}
