import { Flag, lastArgument, Op, special } from "../terms/terms";
import { expectedOf, inferParameter } from "./generics";
import type { Inference } from "./inference";
import type { Hit } from "./lookup";
import type { Node } from "./nodes";
import {
  isOutside,
  notKnown,
  outside,
  remembering,
  substitute,
  unionOf,
  type Bindings,
  type Type,
  type Value,
} from "./values";

/** One way in which a call may run. */
interface Application {
  /** A function, or a class's constructor. */
  callee: Value | undefined;
  /** The class that it makes an instance of. */
  made?: Value;
}

const variadic = Flag.Rest | Flag.KeywordRest;

/** Picks signatures, matches arguments to parameters and works out results. */
export class Calls {
  private readonly applications = new Map<Node, (Application & { bindings: Bindings })[]>();

  constructor(private readonly inference: Inference) {}

  resultOf(call: Node): Type {
    const callee = this.inference.typeOf(call.kid(0));
    if (this.readsField(call)) return callee;
    if (callee.length && callee.every(isOutside) && !this.genericStandIn(call).length) {
      // An outside function may hand back what it is given.
      const isGivenNothing = call.kids.slice(2).every(({ op }) => op === Op.External);
      return isGivenNothing || call.op === Op.New || /^[A-Z]/.test(call.kid(0).text) ? outside : notKnown;
    }
    return unionOf(this.applicationsOf(call), ({ callee, made, bindings }) => {
      if (made)
        return [
          made.kind === "variableClass" ? { ...made, kind: "variable" } : { ...made, kind: "instance", bindings },
        ];
      return substitute(this.inference.typeOf(callee!.node.kid(1)), bindings);
    });
  }

  /** A library's function that is given one type, as in `parse::<Cart>(text)`, mostly gives a value of it. */
  private genericStandIn(call: Node): Type {
    const { inference } = this;
    if (!inference.rules.hasFallbacks || call.op !== Op.Call) return notKnown;
    const [only, ...others] = call.kids.filter(({ op, text }) => op === Op.Keyword && text.startsWith("<"));
    if (!only || others.length) return notKnown;
    const isDescribed = inference.typeOf(call.kid(0)).some((it) => !isOutside(it) && it.kind !== "member");
    return isDescribed ? notKnown : inference.builtin("<>").filter(({ kind }) => kind === "function");
  }

  /** A call of a generated accessor gives its field's value. */
  private readsField(call: Node): boolean {
    const { members, rules } = this.inference;
    const callee = call.kid(0);
    if (!rules.accessorNames || call.kids.length > 2 || (callee.op !== Op.Member && callee.op !== Op.First))
      return false;
    const { hits } = members.lookUp(callee);
    const isField = ({ declaration, receiver }: Hit): boolean =>
      receiver !== undefined && ![Op.Function, Op.Class].includes(declaration.kid(0).op);
    return (
      hits.length > 0 &&
      hits.every(isField) &&
      !members.typeOf({ hits, values: notKnown }).some(({ kind }) => kind === "function")
    );
  }

  /** The result of calling a method with arguments that do not matter. */
  method(receiver: Value, name: string): Type {
    const { members } = this.inference;
    return this.declaredResult(members.typeOf(members.find([receiver], name)));
  }

  declaredResult(type: Type): Type {
    return unionOf(this.signatures(type), (callee) => this.inference.partOf(callee, callee.node.kid(1)));
  }

  /** What `new` makes of values that are not classes. */
  constructed(type: Type): Type {
    return unionOf(this.signatures(type, special.construct), (callee) =>
      this.inference.partOf(callee, callee.node.kid(1)),
    );
  }

  parameterOf(type: Type, place: string): Type {
    return unionOf(this.signatures(type), (callee) => {
      const parameter = this.parameterFor(callee, place);
      return parameter && parameter.flags & Flag.Typed ? this.inference.partOf(callee, parameter) : notKnown;
    });
  }

  /** What a function type says that `this` is. */
  receiverOf(type: Type): Type {
    return unionOf(this.signatures(type), (callee) => {
      const declared = callee.node.kids[3];
      return declared ? this.inference.partOf(callee, declared) : notKnown;
    });
  }

  expectedArgument(call: Node, place: string): Type {
    return unionOf(this.applicationsOf(call), ({ callee, bindings }) => {
      const parameter = callee && this.parameterFor(callee, place);
      return parameter && parameter.flags & Flag.Typed
        ? substitute(this.inference.typeOf(parameter), bindings)
        : notKnown;
    });
  }

  /** The functions that calling a value runs. */
  signatures(type: Type, member: string = special.call): Type {
    const { members, rules } = this.inference;
    return unionOf(this.inference.concrete(type), (value) => {
      if (value.kind === "function") return member === special.construct ? notKnown : [value];
      if (
        value.kind !== "instance" &&
        value.kind !== "object" &&
        !(value.kind === "class" && member === special.construct)
      )
        return notKnown;
      let found = members.find([value], member);
      if (!found.hits.length && member === special.call && rules.callMethod)
        found = members.declared(value, rules.callMethod, value);
      return members.typeOf(found).filter(({ kind }) => kind === "function");
    });
  }

  private applicationsOf(call: Node): (Application & { bindings: Bindings })[] {
    let found = this.applications.get(call);
    if (!found) {
      const standIn = this.genericStandIn(call);
      const type = standIn.length ? standIn : this.inference.typeOf(call.kid(0));
      const isNew = call.op === Op.New;
      const constructs = isNew || !this.inference.rules.hasStatics;
      const functions = this.choose(this.signatures(type, isNew ? special.construct : undefined), call);
      const classes =
        constructs && !(isNew && functions.length)
          ? unionOf(type, (value) => (value.kind === "variableClass" ? [value] : this.inference.concrete([value])))
          : notKnown;
      const ways: Application[] = [
        ...functions.map((callee) => ({ callee })),
        ...classes
          .filter(({ kind }) => kind === "class" || kind === "variableClass")
          .map((made) => ({ made, callee: this.constructorOf(made, call) })),
      ];
      found = ways.map((way) => ({ ...way, bindings: this.bindingsFor(way, call) }));
      if (found.length) this.applications.set(call, found);
    }
    return found;
  }

  private constructorOf(made: Value, call: Node): Value | undefined {
    const { members, rules } = this.inference;
    if (made.kind !== "class" || !rules.constructorName) return undefined;
    const found = members.typeOf(members.find([{ kind: "instance", node: made.node }], rules.constructorName));
    return this.choose(
      found.filter(({ kind }) => kind === "function"),
      call,
    )[0];
  }

  /** Of each function's overloads, the first that fits the call. */
  private choose(functions: Type, call: Node): Type {
    if (functions.length < 2) return functions;
    if (this.inference.rules.hasOverloads) {
      const fitting = functions.filter((callee) => this.takes(callee, call));
      const suiting = fitting.length > 1 ? fitting.filter((callee) => this.suits(callee, call)) : fitting;
      return suiting.length ? suiting : fitting.length ? fitting : functions;
    }
    const groups = Map.groupBy(functions, ({ node }) => `${node.file.path} ${node.text}`);
    return [...groups.values()].flatMap((group) => {
      const overloads = group.filter(({ node }) => node.flags & Flag.Overload);
      if (!overloads.length) return group;
      const fitting = overloads.filter((callee) => this.takes(callee, call));
      return fitting.find((callee) => this.suits(callee, call)) ?? fitting[0] ?? overloads.at(-1)!;
    });
  }

  /** Whether a function takes as many arguments as a call gives. */
  takes(callee: Pick<Value, "node" | "receiver">, call: Node): boolean {
    const given = call.kids.slice(2).filter(({ op, text }) => op !== Op.Keyword || !text.startsWith("<"));
    const parameters = callee.node.kid(0).kids.slice(callee.receiver ? 1 : 0);
    const hasRest = parameters.some(({ flags }) => flags & variadic);
    if (given.some(({ op }) => op === Op.Spread)) return hasRest;
    const required = parameters.filter(({ flags }) => !(flags & (variadic | Flag.Optional))).length;
    return given.length >= required && (hasRest || given.length <= parameters.length);
  }

  /** False when an argument is plainly of another sort than its parameter. */
  suits(callee: Value, call: Node): boolean {
    const { inference } = this;
    return callee.node.kid(0).kids.every((parameter) => {
      const [argument] = this.argumentsFor(callee, parameter, call);
      const wanted = parameter.flags & Flag.Typed ? inference.typeOf(parameter) : notKnown;
      if (!argument || !wanted.length || wanted.some(({ kind }) => kind === "variable")) return true;
      if (argument.op === Op.Function) return this.signatures(wanted).length > 0;
      if (argument.op === Op.External)
        return wanted.some((it) => isOutside(it) && !isOtherPrimitive(argument.text, it.name));
      if (argument.op === Op.Object) return wanted.some(({ kind }) => kind === "object" || kind === "instance");
      // Working out a call among the arguments could lead back here, through the type that is expected of it.
      if (argument.op === Op.Call && argument.kid(1).op !== Op.Unknown) return true;
      const actual = inference.typeOf(argument);
      const isText = actual.length > 0 && actual.every((it) => isOutside(it) && /^string$/i.test(it.name ?? ""));
      if (isText && inference.rules.hasOverloads)
        return wanted.some((it) => (isOutside(it) && it.name !== "char") || it.node?.file.isPrelude);
      const given = actual.filter(
        ({ kind, node }) => kind === "instance" && !(node.file.isPrelude && inference.rules.hasFallbacks),
      );
      const accepts = (value: Value, type: Value): boolean =>
        type.kind === "object" ||
        (type.kind === "instance" &&
          (inference.hierarchy.descendsFrom(value, type.node) ||
            (Boolean(type.node.flags & Flag.Interface) && !inference.rules.hasOverloads)));
      return !given.length || given.some((value) => wanted.some((type) => accepts(value, type)));
    });
  }

  private parameterFor(callee: Value, place: string): Node | undefined {
    const parameters = callee.node.kid(0).kids.slice(callee.receiver ? 1 : 0);
    if (place === lastArgument) return parameters.at(-1);
    if (!/^\d/.test(place)) return parameters.find(({ text }) => text === place);
    return parameters.find(({ flags }, position) => flags & Flag.Rest || position === Number(place));
  }

  argumentsFor(callee: Value, parameter: Node, call: Node): Node[] {
    const given = call.kids.slice(2);
    const named = given.find(({ op, text }) => op === Op.Keyword && text === parameter.text);
    if (named) return [named.kid(0)];
    const position = callee.node.kid(0).kids.indexOf(parameter) - (callee.receiver ? 1 : 0);
    if (position < 0 || parameter.flags & Flag.KeywordRest) return [];
    const positional = given.filter(({ op }) => op !== Op.Keyword);
    if (parameter.flags & Flag.Rest) return positional.slice(position);
    return positional.slice(0, position + 1).some(({ op }) => op === Op.Spread)
      ? []
      : positional.slice(position, position + 1);
  }

  private bindingsFor({ callee, made }: Application, call: Node): Bindings {
    const { inference } = this;
    const owner = made?.kind === "class" ? made.node : undefined;
    const own = owner ? inference.hierarchy.typeParameters(owner) : (callee?.node.kid(2).kids ?? []);
    const outer = callee?.bindings;
    /** A class's parameter in `Wrapper::new(item)`, where no instance says what it is. */
    const isLeftOpen = (parameter: Node | "self"): boolean =>
      Boolean(inference.rules.hasFallbacks) &&
      parameter !== "self" &&
      call.kid(0).op === Op.Member &&
      inference.typeOf(call.kid(0).kid(0)).some(({ kind, isSelf }) => kind === "class" && !isSelf);
    const inferred = remembering((parameter) => {
      if (parameter === "self") return undefined;
      const position = own.indexOf(parameter);
      const explicit = call.kids.find(({ op, text }) => op === Op.Keyword && text === `<${position}>`);
      if (explicit) return inference.typeOf(explicit);
      if (!callee) {
        const expected = made && position >= 0 ? expectedOf(parameter, made, call, inference) : notKnown;
        return expected.length ? expected : undefined;
      }
      if (parameter.op === Op.Parameter) {
        const given = callee.node.kid(0).kids.includes(parameter) ? this.argumentsFor(callee, parameter, call) : [];
        return given.length ? unionOf(given, (argument) => inference.typeOf(argument)) : undefined;
      }
      if (position < 0 && !inference.rules.hasProtocols && !isLeftOpen(parameter)) return undefined;
      const type = inferParameter(parameter, callee, call, made, inference);
      if (type.length || position < 0) return type.length ? type : undefined;
      const fallback = inference.partOf(callee, parameter.kid(1));
      return fallback.length ? fallback : undefined;
    });
    if (made)
      return (parameter) => (parameter === "self" ? undefined : (inferred(parameter) ?? made.bindings?.(parameter)));
    // The function's own parameters come first: it may be calling itself.
    return outer
      ? (parameter) =>
          own.includes(parameter as Node) || isLeftOpen(parameter)
            ? (inferred(parameter) ?? (inference.rules.hasFallbacks ? outer(parameter) : undefined))
            : (outer(parameter) ?? inferred(parameter))
      : inferred;
  }
}

/** Text is no number. Which kinds of number fit each other is left open. */
function isOtherPrimitive(given: string, wanted = ""): boolean {
  const isNumber = /^(u?int\d*|long|short|double|float|bool(ean)?|size_t)$/i.test(wanted);
  return given === "string" ? isNumber : given === "int" && /^string$/i.test(wanted);
}
