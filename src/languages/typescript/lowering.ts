import type { Node } from "web-tree-sitter";
import { fieldText, lineOf, Lowering, partsOf, positionOf, spanOf } from "../shared/program/lowering";
import {
  dottedName,
  lastName,
  nothing,
  textOf,
  type ClassCode,
  type Code,
  type Field,
  type Parameter,
  type Routine,
} from "../shared/program/model";

/** JavaScript, TypeScript and JSX. */
export class JavaScriptLowering extends Lowering {
  protected convert(node: Node): Code {
    const { type } = node;
    switch (type) {
      case "identifier":
      case "this":
      case "super":
      case "shorthand_property_identifier":
      case "shorthand_property_identifier_pattern":
        return this.name(node);
      case "string":
        return { kind: "text", value: node.text.slice(1, -1) };
      case "number":
      case "true":
      case "false":
      case "null":
      case "undefined":
      case "regex":
        return { kind: "literal", value: node.text };
      case "template_string":
        return this.joined(
          partsOf(node).map((part) =>
            part.type === "template_substitution" ? this.block(part) : { kind: "text", value: part.text },
          ),
        );
      case "member_expression":
        return this.member(this.field(node, "object"), node.childForFieldName("property"));
      case "subscript_expression":
        return this.subscript(node, this.field(node, "object"), this.field(node, "index"));
      case "call_expression":
      case "new_expression": {
        const args = node.childForFieldName("arguments");
        const callee = this.field(node, type === "new_expression" ? "constructor" : "function");
        return this.call(node, callee, args?.type === "template_string" ? [this.convert(args)] : this.all(args));
      }
      case "binary_expression":
        return this.binaryNode(node);
      case "unary_expression": {
        const operator = fieldText(node, "operator") ?? "";
        return { kind: "operation", operator: operator === "!" ? "not" : operator, operands: this.all(node) };
      }
      case "as_expression":
      case "satisfies_expression":
      case "assignment_pattern":
        return this.lower(node.firstNamedChild);
      case "array":
      case "array_pattern":
        return { kind: "list", items: this.all(node) };
      case "object":
      case "object_pattern":
        return { kind: "record", fields: partsOf(node).map((part) => this.entry(part)) };
      case "variable_declarator":
        return this.assign(node, this.field(node, "name"), this.field(node, "value"), true);
      case "assignment_expression":
        return this.assign(node, this.field(node, "left"), this.field(node, "right"));
      case "augmented_assignment_expression": {
        const target = this.field(node, "left");
        const operator = fieldText(node, "operator")?.slice(0, -1) ?? "";
        return this.assign(node, target, this.binary(operator, target, this.field(node, "right")));
      }
      case "function_declaration":
      case "generator_function_declaration":
        return { ...this.routine(node), declares: true };
      case "function_expression":
      case "generator_function":
      case "arrow_function":
        return this.routine(node);
      case "class":
      case "class_declaration":
      case "abstract_class_declaration":
        return this.classOf(node);
      case "enum_declaration": {
        const members = partsOf(node.childForFieldName("body")).filter((part) => part.type === "enum_assignment");
        const fields = members.map((part) => ({ key: fieldText(part, "name"), value: this.field(part, "value") }));
        return this.assign(node, this.field(node, "name"), { kind: "record", fields }, true);
      }
      case "if_statement":
      case "ternary_expression":
        return this.conditional(node);
      case "for_in_statement":
        return this.each(node, this.field(node, "left"), this.field(node, "right"), this.field(node, "body"));
      case "for_statement":
      case "while_statement":
      case "do_statement":
        return { kind: "loop", body: this.all(node) };
      case "switch_body":
        return { kind: "cases", branches: this.all(node) };
      case "try_statement": {
        const branches = [this.field(node, "body"), this.field(node, "handler")];
        return { kind: "block", items: [{ kind: "cases", branches }, this.field(node, "finalizer")] };
      }
      case "return_statement":
      case "yield_expression":
        return { kind: "return", value: this.block(node), line: lineOf(node), goesOn: type === "yield_expression" };
      case "throw_statement":
      case "continue_statement":
        return { kind: "exit", value: this.block(node) };
      case "import_statement":
        return this.importOf(node);
      case "export_statement":
        return this.exportOf(node);
      case "jsx_opening_element":
      case "jsx_self_closing_element": {
        const named = node.childrenForFieldName("attribute").map((attribute) => ({
          key: attribute.firstNamedChild?.text,
          value: this.lower(attribute.lastNamedChild),
        }));
        return this.call(node, { kind: "name", name: `<${fieldText(node, "name")}>`, ...positionOf(node) }, [], named);
      }
      case "interface_declaration":
      case "type_alias_declaration":
      case "ambient_declaration":
      case "function_signature":
      case "type_arguments":
      case "jsx_closing_element":
        return nothing;
      default:
        return this.block(node);
    }
  }

  private entry(node: Node): Field {
    switch (node.type) {
      case "pair":
      case "pair_pattern": {
        const key = node.childForFieldName("key");
        const text = key?.type === "computed_property_name" ? undefined : key?.text.replace(/^["']|["']$/g, "");
        const value = this.field(node, "value");
        if (value.kind === "function") value.name ??= text;
        return { key: text, value };
      }
      case "method_definition":
        return { key: fieldText(node, "name"), value: this.routine(node) };
      case "object_assignment_pattern":
        return { key: fieldText(node, "left"), value: this.field(node, "left") };
      case "spread_element":
      case "rest_pattern":
        return { value: this.block(node) };
      default:
        return { key: node.text, value: this.name(node) };
    }
  }

  private assign(node: Node, target: Code, value: Code, declares = false): Code {
    if (declares && this.required(target, value, lineOf(node))) return nothing;
    if (value.kind === "function") Object.assign(value, { name: lastName(target) ?? value.name, line: lineOf(node) });
    return { kind: "assign", target, value, declares, line: lineOf(node) };
  }

  /** Records `const x = require("m")` and its variants as imports. */
  private required(target: Code, value: Code, line: number): boolean {
    const call = value.kind === "member" ? value.object : value;
    const module = call.kind === "call" && dottedName(call.callee) === "require" ? textOf(call.args[0]) : undefined;
    if (module === undefined) return false;
    if (target.kind === "name") {
      this.imports.push({ local: target.name, module, name: value.kind === "member" ? value.name : undefined, line });
    } else if (target.kind === "record") {
      for (const { key, value: local } of target.fields)
        if (local.kind === "name") this.imports.push({ local: local.name, module, name: key, line });
    }
    return true;
  }

  private routine(node: Node, decorators: Code[] = []): Routine {
    const single = node.childForFieldName("parameter");
    const body = node.childForFieldName("body");
    return {
      kind: "function",
      name: fieldText(node, "name"),
      ...spanOf(node),
      parameters: (single ? [single] : partsOf(node.childForFieldName("parameters"))).map((p) => this.parameter(p)),
      decorators: [...decorators, ...this.decorators(node)],
      body:
        !body || body.type === "statement_block"
          ? this.all(body)
          : [{ kind: "return", value: this.convert(body), line: lineOf(body) }],
    };
  }

  private parameter(node: Node): Parameter {
    const inner = node.childForFieldName("pattern") ?? node;
    const pattern = this.convert(inner);
    return {
      ...(pattern.kind === "name" ? { name: pattern.name } : { name: "", pattern }),
      type: typeOf(node),
      decorators: this.decorators(node),
      rest: inner.type === "rest_pattern",
    };
  }

  private decorators(node: Node): Code[] {
    return node.childrenForFieldName("decorator").map((decorator) => this.block(decorator));
  }

  private classOf(node: Node): ClassCode {
    const heritage = partsOf(node).find((part) => part.type === "class_heritage");
    const result: ClassCode = {
      kind: "class",
      name: fieldText(node, "name") ?? "default",
      line: spanOf(node).line,
      bases: (heritage?.descendantsOfType(["identifier", "type_identifier"]) ?? []).map((base) => this.name(base)),
      decorators: this.decorators(node),
      properties: [],
      methods: [],
    };
    // TypeScript's grammar puts a method's decorators before it, and JavaScript's inside it.
    let pending: Code[] = [];
    for (const part of partsOf(node.childForFieldName("body"))) {
      if (part.type === "decorator") {
        pending.push(this.block(part));
        continue;
      }
      if (part.type === "method_definition") result.methods.push(this.routine(part, pending));
      else if (part.type.endsWith("field_definition")) {
        const name = fieldText(part, "name") ?? fieldText(part, "property") ?? "";
        const [value, decorators] = [this.field(part, "value"), this.decorators(part)];
        const { line } = spanOf(part);
        if (value.kind === "function") result.methods.push({ ...value, name, line, decorators });
        else result.properties.push({ name, line, type: typeOf(part), value, decorators });
      }
      pending = [];
    }
    return result;
  }

  private importOf(node: Node): Code {
    const module = node.descendantsOfType("string")[0]?.text.slice(1, -1) ?? "";
    const line = lineOf(node);
    for (const part of partsOf(node.firstNamedChild)) {
      if (part.type === "identifier") this.imports.push({ local: part.text, module, name: "default", line });
      else if (part.type === "namespace_import")
        this.imports.push({ local: part.lastNamedChild?.text ?? "", module, line });
      else if (part.type === "named_imports") this.specifiers(part, module);
    }
    return nothing;
  }

  private specifiers(list: Node, module: string): void {
    for (const specifier of partsOf(list)) {
      const name = fieldText(specifier, "name") ?? "";
      this.imports.push({ local: fieldText(specifier, "alias") ?? name, module, name, line: lineOf(list.parent!) });
    }
  }

  private exportOf(node: Node): Code {
    const module = fieldText(node, "source")?.slice(1, -1);
    const clause = partsOf(node).find((part) => part.type === "export_clause");
    if (module !== undefined) {
      if (clause) this.specifiers(clause, module);
      else this.imports.push({ local: "*", module, line: lineOf(node) });
      return nothing;
    }
    const named = (name: string): Code => ({ kind: "name", name, ...positionOf(node) });
    const alias = (name: string, value: Code): Code => ({
      kind: "assign",
      target: named(name),
      value,
      line: lineOf(node),
    });
    if (clause) {
      const renamed = partsOf(clause).filter((part) => part.childForFieldName("alias"));
      return {
        kind: "block",
        items: renamed.map((part) => alias(fieldText(part, "alias")!, this.field(part, "name"))),
      };
    }
    const value = node.childForFieldName("value");
    const code = this.lower(value ?? node.childForFieldName("declaration"));
    if (code.kind === "class") code.decorators.push(...this.decorators(node));
    if (value) return this.assign(node, named("default"), code);
    const isDefault = node.children.some((child) => child.type === "default");
    return isDefault && (code.kind === "function" || code.kind === "class") && code.name
      ? { kind: "block", items: [code, alias("default", named(code.name))] }
      : code;
  }
}

function typeOf(node: Node): string | undefined {
  return fieldText(node, "type")?.replace(/^:\s*/, "");
}
