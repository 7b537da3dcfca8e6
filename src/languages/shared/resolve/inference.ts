import { familyOf, languageById } from "../..";
import { Flag, Op, special, typePrefix } from "../terms/terms";
import type { UsualBuild } from "./builds";
import { Calls } from "./calls";
import { fieldInPattern, fieldOf } from "./destructuring";
import { ExtensionMethods } from "./extension-methods";
import { Hierarchy } from "./hierarchy";
import { keys } from "./keys";
import { Members } from "./members";
import type { Named } from "./names";
import { discriminate, guard, narrow } from "./narrowing";
import type { Node, SourceFile } from "./nodes";
import type { SourceSet } from "./project";
import type { ResolutionRules } from "./rules";
import {
  classesOf,
  isOfLibrary,
  isOutside,
  isVariable,
  notKnown,
  outside,
  outsideType,
  remembering,
  substitute,
  unionOf,
  type Bindings,
  type Type,
  type Value,
} from "./values";

const maxDepth = 150;
/** How much work one site may take, which bounds what types that expand without end can cost. */
const stepsPerSite = 20_000;

/**
 * Works out the types that one file's sites need, and no others. Nothing that it learns is kept for the next file, so
 * a result never depends on the order in which files are resolved, even where definitions form a cycle.
 */
export class Inference {
  readonly dependencies = new Set<string>();
  readonly hierarchy = new Hierarchy(this);
  readonly members = new Members(this);
  readonly extensions = new ExtensionMethods(this);
  readonly calls = new Calls(this);
  /** When set, names are looked up as that build sees them. Otherwise they mean what they do in any build. */
  build: UsualBuild | undefined;
  /** The definition that the present site is in. */
  source = -1;
  private readonly types = new Map<Node, Type>();
  private readonly declarationsMet = new Map<SourceFile, Set<string>>();
  private readonly family: string;
  private depth = 0;
  private steps = stepsPerSite;

  constructor(
    readonly project: SourceSet,
    readonly rules: ResolutionRules,
    readonly file: SourceFile,
  ) {
    this.family = familyOf(languageById(file.language))!;
  }

  /** Undefined for a file that has nothing to resolve. */
  static of(project: SourceSet, path: string): Inference | undefined {
    const [file, rules] = [project.source(path), project.rulesOf(path)];
    return file && rules && new Inference(project, rules, file);
  }

  beginSite(source = -1): void {
    this.source = source;
    this.steps = stepsPerSite;
  }

  /** Runs a step that may lead back to itself, unless the site has had its share of work. */
  limited<T>(step: () => T, otherwise: T): T {
    if (this.depth > maxDepth || this.steps-- <= 0) return otherwise;
    this.depth++;
    const result = step();
    this.depth--;
    return result;
  }

  dependOn(file: SourceFile, name: string, key = keys.declaration): void {
    if (file === this.file || file.isPrelude) return;
    if (key === keys.declaration) {
      // Most are met many times over, and spelling one out costs more than finding that it was.
      let names = this.declarationsMet.get(file);
      if (!names) this.declarationsMet.set(file, (names = new Set()));
      if (names.size === names.add(name).size) return;
    }
    this.dependencies.add(key(file.path, name));
  }

  /** The project's definitions of a name, in this language's family. */
  named(name: string): Named[] {
    this.dependencies.add(keys.name(name));
    return this.project.named(this.family, name);
  }

  typeOf(node: Node): Type {
    let type = this.types.get(node);
    if (type) return type;
    // `limited`, written out: this is the hottest path, and a closure for each step shows in a build's time.
    if (this.depth > maxDepth || this.steps-- <= 0) return notKnown;
    this.types.set(node, notKnown);
    this.depth++;
    type = this.evaluate(node);
    this.depth--;
    this.types.set(node, type);
    return type;
  }

  /** The type of a kid of a value's node, as that value's bindings make it. */
  partOf(value: Value, node: Node): Type {
    return substitute(this.typeOf(node), value.bindings);
  }

  private evaluate(node: Node): Type {
    const { kids } = node;
    const first = (): Type => this.typeOf(kids[0]!);
    switch (node.op) {
      case Op.External:
        return node.text ? outsideType(node.text) : outside;
      case Op.Field:
        return fieldInPattern(node, this);
      case Op.Literal:
        return [{ kind: "literal", node }];
      case Op.Declaration:
        this.dependOn(node.file, node.text);
        return first();
      case Op.Returns:
        this.dependOn(node.file, node.text, keys.result);
        return unionOf(kids, (kid) => this.typeOf(kid));
      case Op.Merge:
      case Op.Union:
        return unionOf(kids, (kid) => this.typeOf(kid));
      case Op.Keyword:
      case Op.Spread:
        return first();
      case Op.First:
      case Op.Global:
      case Op.Member:
        return this.members.typeOf(this.members.lookUp(node));
      case Op.Builtin: {
        const own = kids[0] ? first().filter(({ kind }) => kind === "class") : notKnown;
        return own.length ? own : this.builtin(node.text);
      }
      case Op.Import: {
        const modules = this.rules.importOf(node, this);
        if (!modules.length) return outside;
        if (!(node.flags & Flag.Require)) return modules;
        return [...modules, ...this.members.typeOf(this.members.find(modules, special.moduleValue))];
      }
      case Op.Index:
        return unionOf(this.concrete(first()), (value) => this.indexed(value, node.text));
      case Op.Element:
        return this.elements(first(), node.text);
      case Op.Await:
        return unionOf(first(), (value) => this.hierarchy.argumentOf(value, this.rules.awaitableClass) ?? [value]);
      case Op.Call:
      case Op.New:
        return this.calls.resultOf(node);
      case Op.ExpectedArgument:
        return this.calls.expectedArgument(kids[0]!, node.text);
      case Op.ParameterOf:
        return this.calls.parameterOf(first(), node.text);
      case Op.ReceiverOf: {
        const declared = this.calls.receiverOf(first());
        return declared.length ? declared : this.typeOf(kids[1]!);
      }
      case Op.ResultOf:
        return this.calls.declaredResult(first());
      case Op.Instance:
        if (this.isTopType(kids[0]!)) return notKnown;
        return unionOf(first(), (value) =>
          value.kind === "external"
            ? outsideType(nameOf(kids[0]!), kids.length > 1)
            : this.instantiate(value, kids.slice(1)),
        );
      case Op.ClassOf:
        return classesOf(first());
      case Op.Self:
        return unionOf(first(), (owner) =>
          owner.kind === "class"
            ? [{ kind: "instance", node: owner.node, isSelf: true }]
            : owner.kind === "external"
              ? outsideType(nameOf(kids[0]!))
              : [owner],
        );
      case Op.Super:
        return unionOf(first(), (owner) => (owner.kind === "class" ? [{ kind: "super", node: owner.node }] : notKnown));
      case Op.Parameter:
        return node.flags & (Flag.Typed | Flag.Contextual) ? first() : [{ kind: "variable", node }];
      case Op.TypeParameter:
        return [{ kind: "variable", node }];
      case Op.Function:
        return [{ kind: "function", node }];
      case Op.Class:
        return [{ kind: "class", node }];
      case Op.Object:
        return [{ kind: "object", node }];
      case Op.Tuple:
        return [{ kind: "tuple", node }];
      case Op.Alias:
        return [{ kind: "alias", node }];
      case Op.Predicate:
        return [{ kind: "predicate", node }];
      case Op.Narrow:
        return narrow(node, this);
      case Op.Guard:
        return guard(node, this);
      case Op.Discriminate:
        return discriminate(node, this);
      default:
        return notKnown;
    }
  }

  /** What every value is says nothing of one, unless the project has a class of its own by that name. */
  private isTopType(named: Node): boolean {
    if (!this.rules.hasOverloads || !/^(Object|Any)$/.test(nameOf(named))) return false;
    return this.typeOf(named).every(isOfLibrary);
  }

  builtin(name: string): Type {
    const module = this.rules.prelude?.module;
    const declared = module?.declared(name) ?? module?.declared(`%${name}`);
    return declared ? this.typeOf(declared[0]!) : outside;
  }

  /** Replaces type variables by what they are known at least to be. */
  concrete(type: Type): Type {
    if (!type.some(isVariable)) return type;
    return unionOf(type, (value) => {
      if (!isVariable(value)) return [value];
      let bound = this.limited(() => this.concrete(this.typeOf(value.node.kid(0))), notKnown);
      // A default of `None` or `0` says little about what callers pass.
      if (value.node.op === Op.Parameter) bound = bound.filter((part) => !isOutside(part));
      return value.kind === "variable" ? bound : classesOf(bound);
    });
  }

  private instantiate(value: Value, typeArguments: Node[]): Type {
    switch (value.kind) {
      case "class": {
        const bindings = this.bind(this.hierarchy.typeParameters(value.node), typeArguments, value.bindings);
        return [{ ...value, kind: "instance", bindings }];
      }
      case "alias":
        return substitute(
          this.typeOf(value.node.kid(0)),
          this.bind(value.node.kid(1).kids, typeArguments, value.bindings),
        );
      case "variable":
        return value.node.op === Op.TypeParameter ? [value] : notKnown;
      case "variableClass":
        return [{ ...value, kind: "variable" }];
      case "literal":
      case "package":
        return [value];
      case "instance":
      case "function":
        return this.rules.hasFallbacks ? [value] : this.calls.constructed([value]);
      case "tuple":
        return unionOf(value.node.kids, (kid) =>
          unionOf(this.typeOf(kid), (part) => (part.kind === "class" ? this.instantiate(part, []) : notKnown)),
        );
      default:
        return this.calls.constructed([value]);
    }
  }

  private bind(parameters: Node[], typeArguments: Node[], outer: Bindings | undefined): Bindings | undefined {
    if (!parameters.length) return outer;
    const bindings: Bindings = remembering((parameter) => {
      const position = parameters.indexOf(parameter as Node);
      if (position < 0) return outer?.(parameter);
      const [given, declared] = [typeArguments[position], parameters[position]!];
      if (given) return this.typeOf(given);
      const fallback = substitute(this.typeOf(declared.kid(1)), bindings);
      return outer?.(parameter) ?? (fallback.length ? fallback : this.typeOf(declared.kid(0)));
    });
    return bindings;
  }

  /** What a loop over a value gives, or unpacking it gives at `position`. */
  elements(type: Type, position = ""): Type {
    return unionOf(this.concrete(type), (value) => {
      if (value.kind === "tuple") {
        const item = position ? value.node.kids[Number(position)] : undefined;
        return unionOf(item ? [item] : value.node.kids, (kid) => this.partOf(value, kid));
      }
      // Only an enumeration can be looped over as a class.
      if (value.kind === "class" && this.rules.hasProtocols) return [{ ...value, kind: "instance" }];
      if (value.kind !== "instance" && value.kind !== "object") return notKnown;
      const iterable = this.hierarchy.argumentOf(value, "Iterable");
      if (iterable && (iterable.length || !this.rules.hasFallbacks)) return iterable;
      if (this.rules.hasFallbacks) return this.elementsOfClass(value, position);
      if (position && value.node.kid(0).kids.some((base) => base.kids[0]?.text === "NamedTuple"))
        return this.field(value, Number(position));
      const names = this.rules.hasProtocols
        ? ["__iter__", "__aiter__"]
        : ["[Symbol.iterator]", "[Symbol.asyncIterator]"];
      const iterators = unionOf(names, (name) => this.calls.method(value, name));
      return unionOf(
        iterators,
        (iterator) => this.hierarchy.argumentOf(iterator, "Iterable") ?? this.calls.method(iterator, "__next__"),
      );
    });
  }

  private elementsOfClass(value: Value, position: string): Type {
    const { members, calls, rules } = this;
    const indexed = members.declared(value, special.index, value);
    if (indexed.hits.length) return members.typeOf(indexed);
    if (position) return fieldOf(value, position, this);
    for (const name of rules.iteratorMethods ?? []) {
      const given = calls.declaredResult(members.typeOf(members.declared(value, name, value)));
      const others = given.filter(({ node }) => node !== value.node);
      if (others.length)
        return name === rules.dereferenceMethod ? others : this.limited(() => this.elements(others), notKnown);
    }
    return notKnown;
  }

  private field(tuple: Value, position: number): Type {
    this.dependOn(tuple.node.file, tuple.node.text, keys.members);
    const declared = tuple.node.declarations[position];
    return declared ? this.partOf(tuple, declared) : notKnown;
  }

  private isTypedDict({ kind, node }: Value): boolean {
    const declaresIt = (ancestor: Value): boolean =>
      ancestor.kind === "instance" && ancestor.node.kid(0).kids.some((base) => base.kids[0]?.text === "TypedDict");
    return kind === "instance" && this.hierarchy.lineage(node).some(declaresIt);
  }

  private indexed(value: Value, position: string): Type {
    if (value.kind === "tuple") return this.elements([value], position);
    if (value.kind === "class" || value.kind === "alias") return [value];
    if (isOutside(value)) return notKnown;
    if (this.rules.hasProtocols) {
      return position && this.isTypedDict(value)
        ? this.members.typeOf(this.members.find([value], position))
        : this.calls.method(value, "__getitem__");
    }
    if (this.rules.hasFallbacks && value.kind === "instance") {
      const { members, rules } = this;
      const method = rules.indexMethod ? members.declared(value, rules.indexMethod, value) : undefined;
      if (method?.hits.length) return this.calls.declaredResult(members.typeOf(method));
      const declared = members.declared(value, special.index, value);
      if (declared.hits.length) return members.typeOf(declared);
      return rules.indexesPointers && !value.node.file.isPrelude ? [value] : this.elements([value]);
    }
    if (this.rules.indexesPointers) return [value];
    // A key such as `[$state]` is usually a symbol that a member is declared under.
    const keyed = position.startsWith("[") ? this.members.find([value], position) : undefined;
    const declared = keyed?.hits.length ? keyed : this.members.find([value], special.index);
    if (declared.hits.length || value.kind !== "object" || value.node === value.node.file.module)
      return this.members.typeOf(declared);
    return unionOf(value.node.declarations, (entry) => this.partOf(value, entry));
  }
}

function nameOf(node: Node): string {
  return (node.op === Op.First ? node.kids.at(-1)! : node).text.replace(typePrefix, "");
}
