import type { Node } from "web-tree-sitter";
import { Lowering, partsOf } from "../shared/program/lowering";
import { textOf, type Code } from "../shared/program/model";

/** As much of Ruby as routes need. A symbol is text, and a block is a call's last argument. */
export class RubyLowering extends Lowering {
  protected convert(node: Node): Code {
    switch (node.type) {
      case "identifier":
      case "constant":
        return this.name(node);
      case "string":
        return this.text(node);
      case "simple_symbol":
      case "hash_key_symbol":
      case "bare_symbol":
      case "bare_string":
        return { kind: "text", value: node.text.replace(/^:/, "") };
      case "array":
      case "symbol_array":
      case "string_array":
        return { kind: "list", items: this.all(node) };
      case "block":
      case "do_block":
        return this.plainFunction(node);
      case "call": {
        const [receiver, method] = [node.childForFieldName("receiver"), node.childForFieldName("method")];
        const given = partsOf(node.childForFieldName("arguments"));
        const named = given
          .filter(({ type }) => type === "pair")
          .map((pair) => ({ key: textOf(this.field(pair, "key")), value: this.field(pair, "value") }));
        const args = [...given.filter(({ type }) => type !== "pair"), node.childForFieldName("block")].flatMap((it) =>
          it ? this.convert(it) : [],
        );
        return this.call(
          node,
          receiver ? this.member(this.convert(receiver), method) : this.lower(method),
          args,
          named,
        );
      }
      default:
        return this.block(node);
    }
  }
}
