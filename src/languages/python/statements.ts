import type { SyntaxNode } from "../shared/syntax/snapshot";
import { SiteKind } from "../shared/terms/encoding";
import { declaration, derived, list, member, Op, term, Term, unknown } from "../shared/terms/terms";
import { Expressions } from "./expressions";
import type { Flow } from "./scope";

/** Follows the flow of values through Python's statements. */
export abstract class Statements extends Expressions {
  /** The modules of `from x import *`. */
  protected readonly starImports = list([]);

  protected abstract definition(node: SyntaxNode, whole: SyntaxNode): void;
  protected abstract assignment(node: SyntaxNode): Term;
  protected abstract typeAlias(node: SyntaxNode): void;

  protected block(node: SyntaxNode | undefined): void {
    if (node) for (const child of node.children) this.statement(child);
  }

  private statement(node: SyntaxNode): void {
    const { scope, file } = this;
    const first = node.children[0];
    switch (node.type) {
      case "expression_statement":
      case "block":
      case "ERROR":
        return this.block(node);
      case "assignment":
        return void this.assignment(node);
      case "augmented_assignment": {
        const before = this.value(first);
        const after = this.operation(before, node.tokens[0]?.slice(0, -1), this.value(node.child("right")));
        if (first?.type === "identifier" && scope.kind === "function" && after !== unknown) {
          scope.flow.set(file.text(first), term(Op.Union, before, after));
        }
        return;
      }
      case "function_definition":
      case "class_definition":
        return this.definition(node, node);
      case "decorated_definition":
        return this.definition(node.children.at(-1)!, node);
      case "type_alias_statement":
        return this.typeAlias(node);
      case "return_statement":
        scope.returns.push(this.value(first));
        scope.reachable = false;
        return;
      case "raise_statement":
        for (const child of node.children) this.value(child);
        scope.reachable = false;
        return;
      case "break_statement":
      case "continue_statement":
        scope.loopExits.push(new Map(scope.flow));
        scope.reachable = false;
        return;
      case "if_statement":
        return this.conditional(node);
      case "for_statement":
      case "while_statement":
        return this.loop(node);
      case "try_statement":
        return this.attempt(node);
      case "with_statement":
        for (const item of first?.children ?? []) this.withItem(item.children[0], node.has("async"));
        return this.block(node.child("body"));
      case "match_statement":
        return this.match(node);
      case "assert_statement": {
        const { branches } = file;
        for (const child of node.children) this.value(child);
        file.branches = branches + 1;
        return this.narrow(first, true);
      }
      case "import_statement":
        return node.children.forEach((name) => this.importModule(name));
      case "import_from_statement":
        return this.importNames(node);
      case "future_import_statement":
        return;
      case "global_statement":
      case "nonlocal_statement": {
        let home = scope.parent;
        while (node.type === "global_statement" && home?.parent) home = home.parent;
        if (home) for (const name of node.children) scope.borrowed.set(file.text(name), home);
        return;
      }
      default:
        this.value(node);
    }
  }

  private conditional(node: SyntaxNode): void {
    const { scope } = this;
    const ends: (Flow | undefined)[] = [];
    let rest: Flow | undefined = scope.flow;
    for (const clause of [node, ...node.children.filter((child) => child.field === "alternative")]) {
      const condition = clause.child("condition");
      if (condition) this.file.branches++;
      const start: Flow = (scope.flow = rest ?? scope.flow);
      this.value(condition);
      const end = scope.branch(start, () => {
        this.narrow(condition, true);
        this.block(clause.child("consequence") ?? clause.child("body"));
      });
      if (rest) ends.push(end);
      // What is imported for type checkers is what the code means, whatever stands in for it at run time.
      const isCertain =
        !condition || (this.file.source.endsWith("TYPE_CHECKING", condition.end) && condition.type !== "not_operator");
      scope.flow = start;
      this.narrow(condition, false);
      if (isCertain) rest = undefined;
    }
    scope.join([...ends, rest]);
  }

  private loop(node: SyntaxNode): void {
    const { scope } = this;
    const otherwise = node.child("alternative");
    this.file.branches += otherwise ? 2 : 1;
    const [target, condition] = [node.child("left"), node.child("condition")];
    const source = this.value(node.child("right") ?? condition);
    const [before, outerExits] = [scope.flow, scope.loopExits];
    scope.loopExits = [];
    const end = scope.branch(before, () => {
      if (target) this.assign(target, derived(Op.Element, source));
      this.narrow(condition, true);
      this.block(node.child("body"));
    });
    const exits = scope.loopExits;
    scope.loopExits = outerExits;
    scope.join([before, end]);
    this.block(otherwise?.child("body"));
    scope.join([scope.reachable ? scope.flow : undefined, ...exits]);
  }

  private attempt(node: SyntaxNode): void {
    const { scope } = this;
    const before = scope.flow;
    let success = scope.branch(before, () => this.block(node.child("body")));
    scope.join([before, scope.flow]);
    const interrupted = scope.flow;
    const ends: (Flow | undefined)[] = [];
    for (const clause of node.children) {
      if (clause.type.startsWith("except")) {
        this.file.branches++;
        ends.push(scope.branch(interrupted, () => this.handler(clause)));
      } else if (clause.type === "else_clause") {
        this.file.branches++;
        success = scope.branch(success ?? interrupted, () => this.block(clause.child("body")));
      }
    }
    scope.join([success, ...ends]);
    this.block(node.childOfType("finally_clause"));
  }

  private handler(clause: SyntaxNode): void {
    for (const child of clause.children) {
      if (child.type !== "as_pattern") this.statement(child);
      else {
        const caught = this.value(child.children[0]);
        const classes = caught.op === Op.Tuple ? term(Op.Union, ...caught.kids) : caught;
        this.assign(child.children.at(-1)!, derived(Op.Instance, classes));
      }
    }
  }

  private withItem(item: SyntaxNode | undefined, isAsync: boolean): void {
    if (item?.type === "parenthesized_expression") return this.withItem(item.children[0], isAsync);
    if (item?.type !== "as_pattern") return void this.value(item);
    const entered = term(Op.Call, member(this.value(item.children[0]), isAsync ? "__aenter__" : "__enter__"), unknown);
    this.assign(item.children.at(-1)!, isAsync ? term(Op.Await, entered) : entered);
  }

  private match(node: SyntaxNode): void {
    const { scope, file } = this;
    const subjectNode = node.child("subject");
    const subject = this.value(subjectNode);
    const before = scope.flow;
    const cases = node.child("body")?.children ?? [];
    const catchAll = cases.some(
      ({ children: [pattern] }) => pattern && /^(?!None|True|False)[a-z_]\w*$/i.test(file.text(pattern)),
    );
    file.branches += cases.length - Number(catchAll);
    const ends = cases.map((clause) =>
      scope.branch(before, () => {
        for (const child of clause.children) {
          if (child.type !== "case_pattern") this.statement(child);
          else if (subjectNode) scope.flow.set(file.text(subjectNode), this.pattern(child, subject));
        }
      }),
    );
    scope.join([...ends, before]);
  }

  /** Binds the names in a `case` pattern, and gives what the subject is when it matches. */
  private pattern(node: SyntaxNode, subject: Term): Term {
    const [first, ...rest] = node.children;
    switch (node.type) {
      case "case_pattern":
        return first ? this.pattern(first, subject) : subject;
      case "dotted_name":
        if (rest.length) this.dotted(node);
        else this.scope.bind(this.file.text(node), subject);
        return subject;
      case "as_pattern": {
        const matched = this.pattern(first!, subject);
        this.assign(rest.at(-1) ?? first!, matched);
        return matched;
      }
      case "union_pattern":
        return term(Op.Union, ...node.children.map((option) => this.pattern(option, subject)));
      case "class_pattern": {
        const matched = term(Op.Narrow, subject, term(Op.Instance, this.dotted(first!)));
        for (const argument of rest) {
          this.pattern(argument, argument.children[0]?.type === "keyword_pattern" ? matched : unknown);
        }
        return matched;
      }
      case "keyword_pattern":
        for (const value of rest) this.pattern(value, member(subject, this.file.text(first!)));
        return subject;
      default:
        for (const child of node.children) this.pattern(child, unknown);
        return subject;
    }
  }

  private dotted(node: SyntaxNode): Term {
    const [first = "", ...rest] = node.children.map((part) => this.file.text(part));
    const value = rest.reduce(member, this.scope.lookup(first));
    this.file.site(SiteKind.Use, value, node.start);
    return value;
  }

  private importModule(node: SyntaxNode): void {
    const alias = node.child("alias");
    const specifier = this.file.text(node.child("name") ?? node);
    const module = new Term(Op.Import, specifier);
    this.file.site(SiteKind.Import, module, node.start);
    const name = alias ? this.file.text(alias) : specifier.split(".")[0]!;
    this.scope.bind(name, declaration(name, alias ? module : new Term(Op.Import, name)));
  }

  private importNames(node: SyntaxNode): void {
    const [source, ...names] = node.children;
    if (!source) return;
    const module = new Term(Op.Import, this.file.text(source).replace(/\s/g, ""));
    this.file.site(SiteKind.Import, module, source.start);
    for (const item of names) {
      if (item.type === "wildcard_import") {
        this.starImports.kids.unshift(module);
        continue;
      }
      const imported = member(module, this.file.text(item.child("name") ?? item));
      this.file.site(SiteKind.ImportedName, imported, item.start);
      const name = this.file.text(item.child("alias") ?? item);
      this.scope.bind(name, declaration(name, imported));
    }
  }
}
