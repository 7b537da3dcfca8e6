import type { SyntaxNode } from "../shared/syntax/snapshot";
import { derived, Op, unknown } from "../shared/terms/terms";
import { Assignments } from "./assignments";
import { withoutWrappers } from "./expressions";

export abstract class Statements extends Assignments {
  /** Reads a declaration, an import or an export, and says whether `node` was one. */
  protected abstract declare(node: SyntaxNode): boolean;

  /** Reads a block's statements in the current scope. */
  protected statements(nodes: SyntaxNode[]): void {
    const { scope } = this;
    scope.hoist(nodes, (node) => this.file.text(node));
    for (const node of nodes) this.statement(node);
    this.scope = scope;
  }

  protected statement(node: SyntaxNode | undefined): void {
    if (!node) return;
    const { file, frame } = this;
    switch (node.type) {
      case "expression_statement":
        node.children.forEach((child) => this.statement(child));
        return this.assertion(node.children[0]);
      case "else_clause":
      case "finally_clause":
      case "labeled_statement":
      case "try_statement":
      case "ERROR":
        return node.children.forEach((child) => this.statement(child));
      case "statement_block":
        return this.scoped(() => this.statements(node.children));
      case "return_statement":
        if (node.children[0]) frame.returns.push(this.value(node.children[0], frame.expectedResult));
        return;
      case "if_statement":
        return this.conditional(node);
      case "for_statement":
      case "while_statement":
      case "do_statement":
        file.branches++;
        return this.scoped(() => {
          for (const child of node.children) {
            this.statement(child);
            if (child.field === "condition") this.assume(child, true);
          }
        });
      case "for_in_statement":
        file.branches++;
        return this.scoped(() => {
          const source = this.value(node.child("right"));
          this.destructure(node.child("left"), node.has("of") ? derived(Op.Element, source) : unknown);
          this.statement(node.child("body"));
        });
      case "catch_clause":
        file.branches++;
        return this.scoped(() => {
          this.destructure(node.child("parameter"), unknown);
          this.statement(node.child("body"));
        });
      case "switch_statement":
        return this.scoped(() => this.cases(node));
      default:
        if (!this.declare(node)) this.value(node);
    }
  }

  /** What `assert(a instanceof B)` or `assertIsB(a)` proves for the rest of its block. */
  private assertion(node: SyntaxNode | undefined): void {
    if (node?.type !== "call_expression" || this.isTopLevel()) return;
    const { source } = this.file;
    if (!source.startsWith("assert", node.start) && !source.startsWith("invariant", node.start)) return;
    const isPlain = /^(assert(\.ok)?|invariant)$/.test(this.file.text(node.children[0]!));
    this.assume(isPlain ? node.child("arguments")?.children[0] : node, true);
  }

  private conditional(node: SyntaxNode): void {
    this.file.branches++;
    const [condition, consequence, alternative] = node.children;
    this.value(condition);
    this.assuming(condition, true, () => this.statement(consequence));
    this.assuming(condition, false, () => this.statement(alternative));
    if (leaves(consequence) && !this.isTopLevel()) this.assume(condition, false);
  }

  private cases(node: SyntaxNode): void {
    const subject = withoutWrappers(node.children[0]!);
    this.value(subject);
    const clauses = node.child("body")?.children ?? [];
    const { scope } = this;
    scope.hoist(
      clauses.flatMap(({ children }) => children),
      (name) => this.file.text(name),
    );
    let values: SyntaxNode[] = [];
    for (const clause of clauses) {
      const value = clause.child("value");
      if (value) {
        this.file.branches++;
        values.push(value);
        this.learn(this.discriminated(subject, values, true));
        if (subject.type === "true" && values.length === 1) this.assume(value, true);
      }
      for (const child of clause.children) this.statement(child);
      if (leaves(clause.children.at(-1))) values = [];
      this.scope = scope;
    }
  }
}

function leaves(node: SyntaxNode | undefined): boolean {
  if (node?.type === "statement_block") return leaves(node.children.at(-1));
  return /^(return|throw|break|continue)_statement$/.test(node?.type ?? "");
}
