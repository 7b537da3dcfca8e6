import type { Node } from "web-tree-sitter";
import { fieldText, formatted, lineOf, Lowering, partsOf, spanOf } from "../shared/program/lowering";
import {
  nothing,
  textOf,
  type ClassCode,
  type Code,
  type Field,
  type Parameter,
  type Routine,
} from "../shared/program/model";

export class PythonLowering extends Lowering {
  protected convert(node: Node): Code {
    const { type } = node;
    switch (type) {
      case "identifier":
        return this.name(node);
      case "string":
        return this.joined(
          partsOf(node)
            .slice(1, -1)
            .map((part) =>
              part.type === "interpolation" ? this.field(part, "expression") : { kind: "text", value: part.text },
            ),
        );
      case "concatenated_string":
        return this.joined(this.all(node));
      case "integer":
      case "float":
      case "true":
      case "false":
      case "none":
        return { kind: "literal", value: node.text };
      case "attribute":
        return this.member(this.field(node, "object"), node.childForFieldName("attribute"));
      case "subscript":
        return this.subscript(node, this.field(node, "value"), this.field(node, "subscript"));
      case "call":
        return this.callOf(node);
      case "binary_operator":
      case "boolean_operator":
        return this.arithmetic(fieldText(node, "operator") ?? "", this.field(node, "left"), this.field(node, "right"));
      case "not_operator":
        return { kind: "operation", operator: "not", operands: this.all(node) };
      case "comparison_operator": {
        const operator = node.childForFieldName("operators")?.type ?? "";
        return { kind: "operation", operator, operands: this.all(node) };
      }
      case "list":
      case "tuple":
      case "set":
      case "expression_list":
      case "pattern_list":
      case "tuple_pattern":
      case "list_pattern":
        return { kind: "list", items: this.all(node) };
      case "dictionary":
        return { kind: "record", fields: partsOf(node).map((part) => this.entry(part)) };
      case "list_comprehension":
      case "set_comprehension":
      case "dictionary_comprehension":
      case "generator_expression":
        return this.comprehension(node);
      case "assignment":
        return { ...this.assign(node, this.field(node, "left"), this.field(node, "right")), ...typeOf(node) };
      case "named_expression":
        return this.assign(node, this.field(node, "name"), this.field(node, "value"));
      case "augmented_assignment": {
        const target = this.field(node, "left");
        const operator = fieldText(node, "operator")?.slice(0, -1) ?? "";
        return this.assign(node, target, this.arithmetic(operator, target, this.field(node, "right")));
      }
      case "as_pattern":
        return this.assign(node, this.field(node, "alias"), this.lower(node.firstNamedChild));
      case "function_definition":
      case "lambda":
        return this.routine(node);
      case "class_definition":
        return this.classOf(node);
      case "decorated_definition": {
        const definition = this.field(node, "definition");
        const decorators = partsOf(node).filter((part) => part.type === "decorator");
        return "decorators" in definition
          ? { ...definition, decorators: decorators.map((decorator) => this.block(decorator)) }
          : definition;
      }
      case "if_statement":
        return this.branches([node, ...node.childrenForFieldName("alternative")]);
      case "conditional_expression": {
        const [then = nothing, condition = nothing, otherwise] = this.all(node);
        return { kind: "if", condition, then, otherwise };
      }
      case "for_statement":
        return this.each(node, this.field(node, "left"), this.field(node, "right"), this.field(node, "body"));
      case "while_statement":
        return { kind: "loop", body: this.all(node) };
      case "match_statement":
        return { kind: "cases", branches: this.all(node.childForFieldName("body")) };
      case "try_statement": {
        const parts = partsOf(node);
        const of = (...types: string[]): Code[] =>
          parts.filter((p) => types.includes(p.type)).map((p) => this.block(p));
        const branches: Code[] = [{ kind: "block", items: of("block", "else_clause") }, ...of("except_clause")];
        return { kind: "block", items: [{ kind: "cases", branches }, ...of("finally_clause")] };
      }
      case "return_statement":
      case "yield":
        return { kind: "return", value: this.block(node), line: lineOf(node), goesOn: type === "yield" };
      case "raise_statement":
      case "continue_statement":
        return { kind: "exit", value: this.block(node) };
      case "assert_statement":
        return { kind: "if", condition: this.lower(node.firstNamedChild), then: nothing, otherwise: { kind: "exit" } };
      case "import_statement":
      case "import_from_statement":
        return this.importOf(node);
      default:
        return this.block(node);
    }
  }

  private assign(node: Node, target: Code, value: Code): Code {
    return { kind: "assign", target, value, declares: target.kind !== "member", line: lineOf(node) };
  }

  private arithmetic(operator: string, left: Code, right: Code): Code {
    if (operator === "/") return { kind: "join", parts: [left, { kind: "text", value: "/" }, right] };
    if (operator !== "%") return this.binary(operator, left, right);
    const values = right.kind === "list" ? right.items : [right];
    return formatted(left, /%(?:\(\w+\))?[-#0 +\d.]*[sradifx]/, values) ?? { kind: "join", parts: [left, right] };
  }

  private callOf(node: Node): Code {
    const list = node.childForFieldName("arguments");
    const [args, named]: [Code[], Field[]] = [[], []];
    for (const arg of list?.type === "generator_expression" ? [list] : partsOf(list)) {
      if (arg.type === "keyword_argument") named.push({ key: fieldText(arg, "name"), value: this.field(arg, "value") });
      else if (arg.type === "dictionary_splat") named.push({ value: this.block(arg) });
      else args.push(this.convert(arg));
    }
    const callee = this.field(node, "function");
    const isFormat = callee.kind === "member" && callee.name === "format";
    const text = isFormat && formatted(callee.object, /\{[^{}]*\}/, [...args, ...named.map(({ value }) => value)]);
    return text || this.call(node, callee, args, named);
  }

  private entry(node: Node): Field {
    if (node.type !== "pair") return { value: this.block(node) };
    return { key: textOf(this.field(node, "key")), value: this.field(node, "value") };
  }

  private comprehension(node: Node): Code {
    const clauses = partsOf(node).filter((part) => part.type === "for_in_clause");
    const items = clauses.map((clause) =>
      this.assign(clause, this.field(clause, "left"), { kind: "index", object: this.field(clause, "right") }),
    );
    const filter = partsOf(node).find((part) => part.type === "if_clause");
    const element = this.field(node, "body");
    const kept: Code = filter ? { kind: "if", condition: this.block(filter), then: element } : element;
    return { kind: "block", items: [...items, { kind: "record", fields: [{ value: kept }] }] };
  }

  private branches([first, ...rest]: Node[]): Code {
    if (!first) return nothing;
    if (first.type === "else_clause") return this.field(first, "body");
    const [condition, then] = [this.field(first, "condition"), this.field(first, "consequence")];
    return { kind: "if", condition, then, otherwise: this.branches(rest) };
  }

  private routine(node: Node): Routine {
    const body = node.childForFieldName("body");
    const isLambda = node.type === "lambda";
    return {
      kind: "function",
      name: fieldText(node, "name"),
      ...spanOf(node),
      parameters: partsOf(node.childForFieldName("parameters"))
        .filter((part) => !part.type.endsWith("_separator"))
        .map((part) => this.parameter(part)),
      decorators: [],
      body: isLambda ? [{ kind: "return", value: this.lower(body), line: lineOf(node) }] : this.all(body),
      declares: !isLambda,
    };
  }

  private parameter(node: Node): Parameter {
    const [, stars, name = ""] = /^(\**)\s*([^\s:=]*)/.exec(node.text) ?? [];
    const initial = node.childForFieldName("value");
    return {
      name,
      ...typeOf(node),
      initial: initial ? this.convert(initial) : undefined,
      decorators: [],
      rest: !!stars,
    };
  }

  private classOf(node: Node): ClassCode {
    const body = this.all(node.childForFieldName("body"));
    return {
      kind: "class",
      name: fieldText(node, "name") ?? "",
      line: spanOf(node).line,
      bases: this.all(node.childForFieldName("superclasses")),
      decorators: [],
      properties: body.flatMap((code) =>
        code.kind === "assign" && code.target.kind === "name"
          ? [{ name: code.target.name, line: code.line, type: code.type, value: code.value, decorators: [] }]
          : [],
      ),
      methods: body.filter((code) => code.kind === "function"),
    };
  }

  private importOf(node: Node): Code {
    const from = fieldText(node, "module_name");
    const line = lineOf(node);
    if (from && node.lastNamedChild?.type === "wildcard_import") this.imports.push({ local: "*", module: from, line });
    for (const item of node.childrenForFieldName("name")) {
      const name = fieldText(item, "name") ?? item.text;
      const alias = fieldText(item, "alias");
      const [top = name] = name.split(".");
      if (from) this.imports.push({ local: alias ?? name, module: from, name, line });
      else this.imports.push({ local: alias ?? top, module: alias ? name : top, line });
    }
    return nothing;
  }
}

function typeOf(node: Node): { type?: string } {
  return { type: fieldText(node, "type") };
}
