import {
  builtin,
  derived,
  Flag,
  list,
  member,
  Op,
  special,
  term,
  Term,
  typePrefix,
  union,
  unknown,
} from "../terms/terms";
import { Definitions, ownerNameOf } from "./definitions";
import type { Mark } from "./marks";
import { Text } from "./text";
import { functionOf, listOf, typeParameter } from "./type-text";

/** Functions, lambdas, their parameters, and variables. */
export abstract class Functions extends Definitions {
  /** The type that the walk is inside an extension of. */
  protected extensionName: string | undefined;
  /** Locals that begin empty, whose type is that of what is later assigned to them. */
  private readonly deferred = new Set<Term>();
  /** By name, the latest parameter of a class. */
  private readonly classParameters = new Map<string, { holder: Term; declared: Term }>();

  /** A bound may name a later parameter, and a `where` clause adds bounds to one that is declared already. */
  protected typeParameters(mark: Mark): Term {
    const written = mark.children.filter(({ role }) => role === "typeparameter");
    const names = [
      ...mark.all("generic").map((span) => this.file.text(span)),
      ...written.flatMap((child) => (child.part("constraint") ? [] : this.names(child).map(({ text }) => text))),
    ];
    const declared = names.map((name) => {
      const parameter = new Term(Op.TypeParameter, name, [unknown, unknown], 0, this.file.current);
      this.scope.names.set(typePrefix + name, parameter).set(name, term(Op.ClassOf, parameter));
      return parameter;
    });
    for (const child of written) {
      const bounds = child.all("type").map((span) => this.type(span));
      for (const { text } of this.names(child)) {
        const parameter = this.lookup(typePrefix + text);
        if (parameter.op !== Op.TypeParameter) continue;
        if (child.part("default")) parameter.kids[1] = this.type(child.part("default"));
        const callable = bounds.find(({ op }) => op === Op.Function);
        // A parameter that is bound to a function type says no more than that type does.
        if (callable) Object.assign(parameter, { op: Op.Link, kids: [callable] });
        else parameter.kids[0] = union([parameter.kids[0]!, ...bounds].filter((it) => it !== unknown));
      }
    }
    return list(declared);
  }

  protected callable(mark: Mark): void {
    const { file, scope, language } = this;
    const [name] = this.names(mark);
    if (!name) return this.within({}, () => this.visitChildren(mark));
    const ownerSpan = mark.part("owner");
    const ownerText = ownerSpan
      ? this.textOf(this.withTypeArguments(ownerSpan))
      : name.qualifier
        ? new Text(name.qualifier, mark.start)
        : undefined;
    const ownerName = ownerText
      ? ownerNameOf(ownerText)
      : scope.holder?.op === Op.Class && scope.holder.definition < 0
        ? this.extensionName
        : undefined;
    const isMethod = ownerText !== undefined || scope.holder?.op === Op.Class;
    const definition = this.define(isMethod ? "Method" : "Function", mark, name, ownerName);
    const made = new Term(
      Op.Function,
      name.text,
      [list([]), unknown, list([])],
      mark.part("getter") ? Flag.Getter : 0,
      definition,
    );
    const declareIn = (holder: Term | undefined): void => {
      const isConstructor = isMethod && name.text === holder?.text && !ownerSpan;
      const isLocal = (!isMethod || ownerSpan) && language.isFileLocal?.(file.source.slice(mark.start, name.start));
      const suffix = mark.part("suffix") ? "!" : "";
      this.declare(
        holder,
        isConstructor ? special.construct : name.text + suffix,
        made,
        definition,
        Flag.Typed | (isLocal ? Flag.Private : 0),
      );
    };
    // An extension method that takes its receiver as a parameter can also be called through the class around it.
    const takesReceiver = mark.children.some(
      (child) => child.role === "parameter" && child.part("type")?.start === ownerSpan?.start && ownerSpan,
    );
    if (!ownerText || takesReceiver) declareIn(scope.holder);
    file.inside(definition, () =>
      this.within({}, () => {
        made.kids[2] = this.typeParameters(mark);
        // In `Outer::Inner::add`, the names of `Outer` are in scope too.
        const context = mark.part("context")
          ? file.text(mark.part("context")!)
          : /^(.*)::/.exec(name.qualifier ?? "")?.[1];
        if (context)
          this.scope = {
            names: this.scope.names,
            parent: { names: new Map(), parent: scope, owner: this.path(context, true) },
          };
        if (ownerText) declareIn(this.enterOwner(mark, ownerText, made, takesReceiver));
        const results = mark.all("result").map((span) => this.type(span));
        made.kids[0]!.kids.push(...this.signatureAndBody(mark));
        const declared = results.length > 1 ? term(Op.Tuple, ...results) : (results[0] ?? unknown);
        const documented = this.documentedType(mark, "result", "");
        made.kids[1] = documented !== unknown ? documented : declared !== unknown ? declared : this.resultOf(mark);
      }),
    );
    if (mark.part("unwraps")) made.kids = unwrapper().kids;
    if (mark.part("body")) file.definitions[definition]!.complexity = mark.all("branch").length + 1;
  }

  /** For a function that is written outside its type. Gives the stand-in that takes it. */
  private enterOwner(mark: Mark, written: Text, made: Term, takesReceiver: boolean): Term {
    const { scope, language } = this;
    const { holder, owner, self } = this.extensionOf(written, !made.kids[2]!.kids.length);
    if (language.ownerDeclaresParameters)
      for (const parameter of holder.kids[1]!.kids) scope.names.set(typePrefix + parameter.text, parameter);
    if (takesReceiver) made.flags |= Flag.Bound;
    else Object.assign(scope, { owner, self });
    const receiver = mark.part("receiver");
    if (receiver) scope.names.set(this.file.text(receiver), this.self!);
    return holder;
  }

  /** Visits what a function holds, and gives its parameters. `expected` is the type that a lambda is given for. */
  private signatureAndBody(mark: Mark, expected?: Term): Term[] {
    const parameters: Term[] = [];
    const bodyStart = mark.part("body")?.start ?? mark.end;
    for (const child of mark.children) {
      if (child.role === "parameter" && child.start < bodyStart) {
        const given = expected && derived(Op.ParameterOf, expected, String(parameters.length));
        parameters.push(...this.parameters(child, given, mark));
      } else if (child.role !== "typeparameter") this.visit(child);
    }
    return parameters;
  }

  protected lambda(mark: Mark): void {
    const { implicitParameters = [], hasLambdaReceivers } = this.language;
    const expected = this.expected.get(mark) ?? unknown;
    const self =
      hasLambdaReceivers && expected !== unknown ? term(Op.ReceiverOf, expected, this.self ?? unknown) : undefined;
    // A lambda that is a list of cases matches its argument.
    const subject = mark.part("cases") && derived(Op.ParameterOf, expected, "0");
    this.within({ self, subject }, () => {
      if (!mark.children.some(({ role }) => role === "parameter") && !subject)
        implicitParameters.forEach((name, at) =>
          this.scope.names.set(name, derived(Op.ParameterOf, expected, String(at))),
        );
      const parameters = this.signatureAndBody(mark, expected);
      const result = mark.part("result") ? this.type(mark.part("result")) : this.resultOf(mark);
      this.give(mark, term(Op.Function, list(parameters), result, list([])));
    });
  }

  /** A case of an enum: a function that makes one from its fields, or an instance if it has none. */
  protected variant(mark: Mark): void {
    const { holder } = this.scope;
    const made = holder?.op === Op.Class ? term(Op.Instance, holder, ...holder.kids[1]!.kids) : unknown;
    const fields = this.within({}, () => this.signatureAndBody(mark));
    const value = fields.length
      ? term(Op.Function, list(fields), made, holder?.op === Op.Class ? holder.kids[1]! : list([]))
      : made;
    for (const { text } of this.names(mark)) this.declare(holder, text, value, -1);
  }

  /** `given` is what a lambda's caller passes. */
  protected parameters(mark: Mark, given?: Term, owner?: Mark): Term[] {
    this.visitChildren(mark);
    const text = this.file.text(mark);
    if (text === "void") return [];
    const written = this.type(mark.part("type"));
    const isRest = mark.part("rest") !== undefined || /^[^=]*\.\.\.|^(params|vararg)\s/.test(text);
    const flags =
      (isRest ? Flag.Rest : 0) | (/=(?!>)/.test(text.replace(/<.*>/, "")) || mark.part("optional") ? Flag.Optional : 0);
    const names = this.names(mark).map((name) => name.text);
    const holder = mark.part("field") ? this.nearest("owner") : this.scope.holder;
    if (mark.part("unnamed") && holder?.op === Op.Class) names.push(String(holder.kids.length - 3));
    return (names.length ? names : [""]).map((name) => {
      const documented = owner ? this.documentedType(owner, "parameter", name) : unknown;
      const declared = documented === unknown ? written : documented;
      const type = declared === unknown ? (given ?? unknown) : declared;
      const value = isRest ? listOf(type) : type;
      if (name && holder?.op === Op.Class) {
        this.declare(holder, name.replace("$", ""), value, -1);
        this.classParameters.set(name, { holder, declared: holder.kids.at(-1)! });
      } else if (name) this.scope.names.set(name, value);
      if (name && mark.part("field")) this.scope.names.set(name, value);
      for (const pattern of mark.all("pattern")) this.bindPattern(pattern, value);
      return new Term(
        Op.Parameter,
        name,
        [type],
        flags | (given && declared === unknown ? Flag.Contextual : Flag.Typed),
      );
    });
  }

  protected variable(mark: Mark): void {
    const { file, scope } = this;
    if (mark.part("assigned")) return this.assignment(mark);
    const names = this.names(mark);
    const isField = mark.part("field") !== undefined;
    const holder = isField ? this.nearest("owner") : mark.part("local") ? undefined : scope.holder;
    const isShown = holder && !isField && names[0]?.text !== "_";
    const ownerName = holder?.op === Op.Class && holder.definition < 0 ? this.extensionName : undefined;
    const definitions = names.map((name) => (isShown ? this.define("Variable", mark, name, ownerName) : -1));
    file.inside(definitions[0] ?? -1, () => {
      const documented = this.documentedType(mark, "variable", names[0]?.text ?? "");
      const written = this.type(mark.part("type"));
      const type = documented === unknown ? written : documented;
      for (const child of mark.children)
        if (child.role === "lambda" && child.end === mark.part("value")?.end) this.expected.set(child, type);
      // A property hides the constructor's parameter of its name, everywhere but in its own value.
      const hidden = isShown ? names.flatMap(({ text }) => this.hideParameter(holder, text) ?? []) : [];
      for (const { text, kids } of hidden) scope.names.set(text, kids[0]!);
      this.visitChildren(mark);
      for (const pattern of mark.all("pattern")) {
        this.bindPattern(pattern, this.matchedBy(mark, type));
      }
      const values = names.length ? this.valuesFor(mark, names.length) : [];
      for (const { text } of hidden) scope.names.delete(text);
      names.forEach(({ text }, at) => {
        const value = type === unknown ? (this.expected.get(mark) ?? values[at]!) : type;
        // What is assigned to a field says what it holds, unless its declaration has a type.
        const flags = isField ? Flag.Assigned : type === unknown ? 0 : Flag.Typed;
        if (holder?.op === Op.Class) this.declare(holder, text.replace("$", ""), value, definitions[at]!, flags);
        else if (holder?.op === Op.Object) this.declare(holder, text, value, definitions[at]!, flags);
        // A variable hides a function of its name even when nothing is known about it.
        else scope.names.set(text, value);
      });
    });
  }

  /** Takes the constructor's parameter of this name out of a class's members, and gives its declaration. */
  private hideParameter(holder: Term, name: string): Term | undefined {
    const parameter = this.classParameters.get(name);
    if (parameter?.holder !== holder) return undefined;
    holder.kids = holder.kids.filter((it) => it !== parameter.declared);
    return parameter.declared;
  }

  /** What a variable's pattern takes apart. */
  private matchedBy(mark: Mark, type: Term): Term {
    const value = (mark.part("value") ?? mark.part("each")) && this.resultOf(mark);
    if (mark.part("deferred")) {
      const open = term(Op.Union, value ?? unknown);
      this.deferred.add(open);
      return open;
    }
    if (type === unknown) return value ?? this.nearest("subject") ?? unknown;
    // `Vec<_>` leaves the rest to the value.
    return value && /\b_\b/.test(this.file.text(mark.part("type") ?? mark)) ? union([type, value]) : type;
  }

  private assignment(mark: Mark): void {
    this.visitChildren(mark);
    const variable = this.lookup(this.file.text(mark.part("assigned")!));
    if (!this.deferred.has(variable)) return;
    const items = mark.all("item").map((span) => this.valueAt(span));
    variable.kids.push(items.length > 1 ? builtin("Map", ...items) : items[0] ? listOf(items[0]) : this.resultOf(mark));
  }

  private valuesFor(mark: Mark, count: number): Term[] {
    const values = mark.all("value").map((span) => this.valueAt(span));
    const each = mark.part("each") && derived(Op.Element, this.valueAt(mark.part("each")));
    const key = mark.part("key") && member(this.valueAt(mark.part("key")), special.key);
    return Array.from({ length: count }, (_, at) => {
      if (each) return union([...(key && !at ? [key] : []), ...(at === count - 1 ? [each] : [])]);
      if (values.length === count || values[0]?.op !== Op.Call) return values[at] ?? unknown;
      return derived(Op.Element, values[0], String(at));
    });
  }
}

/** A function that gives what an option or a result holds. */
function unwrapper(): Term {
  const held = typeParameter("T");
  const made = functionOf([builtin("Iterable", held)], held);
  made.kids[2] = list([held]);
  return made;
}
