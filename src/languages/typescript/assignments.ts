import type { Span, SyntaxNode } from "../shared/syntax/snapshot";
import { SiteKind } from "../shared/terms/encoding";
import {
  classTerm,
  declaration,
  Flag,
  follow,
  objectTerm,
  Op,
  special,
  term,
  Term,
  unknown,
} from "../shared/terms/terms";
import { Classes } from "./classes";
import { isFunction, nameStart, withoutWrappers } from "./expressions";
import { isPath } from "./narrowing";

/** Variables and assignments, which in JavaScript also make exports, fields and prototype methods. */
export abstract class Assignments extends Classes {
  /** What the module, or the namespace that the walk is inside, exports. */
  protected exports = objectTerm();
  /** Whether a variable declared here would be a member of the module or of a namespace. */
  protected abstract isTopLevel(): boolean;
  /** For each variable without a type that may change, all that is assigned to it. */
  private readonly assigned = new Map<Term, Term>();
  /** For each declaration, the class that holds the members that are assigned to it or to its prototype. */
  private readonly companions = new Map<Term, Term>();

  protected variables(node: SyntaxNode, span: Span, isExported: boolean): void {
    const { file } = this;
    const isTopLevel = this.isTopLevel();
    for (const declarator of node.children) {
      const [pattern, typeNode, valueNode] = [
        declarator.children[0],
        declarator.child("type"),
        declarator.child("value"),
      ];
      if (!pattern) continue;
      const inner = valueNode && withoutWrappers(valueNode, true);
      const kind = inner && isFunction(inner) ? "Function" : inner?.type === "class" ? "Class" : "Variable";
      const isImport = inner && /^(await )?(require|import)\(/.test(file.source.slice(inner.start, inner.start + 14));
      const more = { span: node.children.length > 1 ? declarator : span, isExported };
      const isDefined = pattern.type === "identifier" && (kind !== "Variable" || (isTopLevel && !isImport));
      const definition = isDefined ? this.define(kind, pattern, declarator, more) : -1;
      const [type, first] = file.inside(definition, () => {
        const declared = typeNode && this.type(typeNode);
        return [
          declared,
          this.initializer(valueNode, kind === "Variable" ? -1 : definition, declared ?? unknown),
        ] as const;
      });
      const isOpen = !type && !node.has("const") && (first.op === Op.Unknown || first.op === Op.External);
      const mayChange = !type && !node.has("const") && pattern.type === "identifier";
      const value = mayChange ? term(isOpen ? Op.Union : Op.Link, ...(isOpen ? [] : [first])) : (type ?? first);
      this.destructure(pattern, value, (nameNode, part) => {
        const name = file.text(nameNode);
        const own =
          nameNode !== pattern && isTopLevel && !isImport
            ? this.define("Variable", nameNode, declarator, more)
            : definition;
        const declared = isTopLevel || own >= 0 ? declaration(name, part, own, type ? Flag.Typed : 0) : part;
        this.scope.bind(name, declared);
        if (mayChange) this.assigned.set(this.scope.declared(name)!, value);
        if (kind === "Class") this.scope.bind(`%${name}`, declared);
        if (
          valueNode &&
          /^(exports = )?module\.exports =/.test(file.source.slice(valueNode.start, valueNode.start + 30))
        ) {
          this.exports.kids.push(declaration(special.moduleValue, declared));
        }
      });
    }
  }

  protected assignment(node: SyntaxNode): Term {
    const { file } = this;
    const [left, right] = [withoutWrappers(node.children[0]!), node.children[1]];
    if (/^(&&|\|\||\?\?)=$/.test(node.tokens[0] ?? "")) file.branches++;
    else if (node.type !== "assignment_expression") return (this.value(left), this.value(right), unknown);
    if (left.type === "member_expression" && right && isPath(left)) return this.memberAssignment(node, left, right);
    if (left.type.endsWith("_pattern")) {
      const value = this.value(right);
      this.destructure(left, value, (name, part) => this.reassign(file.text(name), part));
      return value;
    }
    const value = this.value(right, this.value(left));
    if (node.has("using")) this.destructure(left, value);
    else if (left.type === "identifier") this.reassign(file.text(left), value);
    return value;
  }

  private reassign(name: string, value: Term): void {
    this.scope.forgetNarrowing(name);
    const values = this.assigned.get(this.scope.declared(name) ?? unknown);
    if (!values) return;
    // From here on, the variable is no longer just another name for its first value.
    values.op = Op.Union;
    values.kids.push(value);
  }

  private memberAssignment(node: SyntaxNode, left: SyntaxNode, right: SyntaxNode): Term {
    const { file } = this;
    const [path, key] = [file.text(left), left.children.at(-1)!];
    const name = path === "module.exports" ? special.moduleValue : file.text(key);
    const home = this.homeOf(path, left);
    this.scope.forgetNarrowing(path);
    if (!home) return this.value(right, this.value(left));
    if (home.holder !== this.exports) file.site(SiteKind.Use, this.reference(left), nameStart(left));

    const inner = withoutWrappers(right, true);
    const label = inner.type === "class" ? "Class" : home.holder === this.exports ? "Function" : "Method";
    const shown =
      name !== special.moduleValue
        ? name
        : inner.child("name")
          ? file.text(inner.child("name")!)
          : moduleName(file.path);
    const more = {
      name: shown,
      owner: home.holder.text || undefined,
      isStatic: home.flags === Flag.Static,
      isExported: home.holder === this.exports,
    };
    const isDefined = isFunction(inner) || inner.type === "class";
    const definition = isDefined
      ? this.define(label, name === special.moduleValue ? (inner.child("name") ?? key) : key, node, more)
      : -1;
    const value = this.initializer(
      right,
      definition,
      home.flags === Flag.Assigned ? this.quietly(left) : unknown,
      home.self,
    );
    if (name === "prototype") home.holder.kids[0]!.kids.push(value);
    else home.holder.kids.push(declaration(name, value, definition, home.flags));
    return value;
  }

  /** Where an assignment to a dotted path declares a member, if it does. */
  private homeOf(path: string, left: SyntaxNode): { holder: Term; self: Term; flags: number } | undefined {
    if (/^(module\.exports(\.[\w$]+)?|exports\.[\w$]+)$/.test(path))
      return { holder: this.exports, self: this.exports, flags: 0 };
    const { self } = this.frame;
    // TypeScript declares its fields, and assigning one only matters when that declaration has no type.
    if (left.children[0]!.type === "this") {
      if (self.op !== Op.Self) return undefined;
      const name = path.slice("this.".length);
      const isTyped = self.kids[0]!.kids.some(({ text, flags }) => text === name && flags & Flag.Typed);
      return isTyped ? undefined : { holder: self.kids[0]!, self, flags: Flag.Assigned };
    }
    const [, name, prototype] = /^([\w$]+)(\.prototype)?\.[\w$]+$/.exec(path) ?? [];
    const declared = follow((name && this.scope.declared(name)) || unknown);
    const isOwn = declared.op === Op.Declaration && declared.definition >= 0 && !(declared.flags & Flag.Typed);
    if (!isOwn || (!prototype && !this.isTopLevel())) return undefined;
    const holder = this.companionOf(declared);
    return prototype
      ? { holder, self: term(Op.Self, holder), flags: 0 }
      : { holder, self: declared, flags: Flag.Static };
  }

  protected companionOf(declared: Term): Term {
    const value = follow(declared.kids[0]!);
    let companion = value.op === Op.Class ? value : this.companions.get(declared);
    if (!companion) {
      this.companions.set(declared, (companion = classTerm(declared.text, declared.definition)));
      declared.kids[0] = term(Op.Union, declared.kids[0]!, companion);
    }
    return companion;
  }
}

/** What a module's nameless value is called: the name of its file, which is how it is usually imported. */
export function moduleName(path: string): string {
  const stem = /([^/.]+)(\/index)?(\.[^/]*)?$/.exec(path)?.[1] ?? "default";
  return stem.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}
