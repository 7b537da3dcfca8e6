import { childrenOf, dottedName, type Call, type Code, type Routine } from "../../../languages/shared/program/model";
import { exits, mutators, responders, type TaintRules, type Weakness } from "../../../languages/shared/taint";
import { guardsOf } from "./guards";
import { libraryResult } from "./library";
import { sinkOf, textTaints, type Invocation } from "./sinks";
import {
  blend,
  clean,
  either,
  elementOf,
  memberOf,
  sanitized,
  stepped,
  taintsIn,
  unknownText,
  withField,
  type Step,
  type Taint,
  type Value,
} from "./values";

/** A taint that has reached a sink. Its trail ends there. */
export interface Hit {
  taint: Taint;
  weakness: Weakness;
  sink: { path: string; line: number; name: string };
}

export type Variables = Map<string, Value>;

/** What the interpreter needs to know of the rest of the project. */
export interface Surroundings {
  path: string;
  rules: TaintRules;
  /** Imports and top-level variables. */
  global(name: string): Value | undefined;
  /** Runs a call of the project's own code, or gives undefined if the callee is not that. */
  callProject(call: Call, invocation: Invocation, callee: Value, caller: Interpreter): Value | undefined;
  /** The response, if the call is a request to one of the project's routes. */
  callRoute(call: Call, invocation: Invocation): Value | undefined;
  /** What a framework passes to a function, if it is a route's handler. */
  handlerArguments(routine: Routine): { args: Value[]; returnsHtml: boolean } | undefined;
}

const fixedHost = new RegExp(`^(\\w+://[^/?#]+|${unknownText}+)?(/(?!/)|[?#])`);
const iterating = /^(map|flatMap|forEach|filter|find|then|reduce|some|every)$/;
const mostWork = 200_000;

/** Walks one function, or a file's top level, and follows taints through its variables. */
export class Interpreter {
  readonly hits: Hit[] = [];
  /** What it returns, and what it sends as an HTTP response. */
  returned: Value | undefined;
  responded: Value | undefined;
  variables: Variables = new Map();
  private ended = false;
  private returnsHtml = false;
  private readonly inlined: Routine[] = [];
  private work = 0;

  constructor(private readonly around: Surroundings) {}

  /** True if the function was too large to follow to its end. */
  get exhausted(): boolean {
    return this.work > mostWork;
  }

  run(routine: Routine, args: Value[], returnsHtml = false): void {
    this.returnsHtml = returnsHtml;
    routine.parameters.forEach(({ name, pattern, initial }, place) => {
      const value = either(args[place], initial && blend([this.evaluate(initial)]));
      if (pattern) this.store(pattern, value, routine.line);
      else this.variables.set(name, value.name || value.routine ? value : { ...value, name });
    });
    this.sequence(routine.body);
  }

  sequence(codes: Code[]): Value {
    let value = clean;
    for (const code of codes) if (!this.ended) value = this.evaluate(code);
    return value;
  }

  step(line: number, note: string): Step {
    return { path: this.around.path, line, note };
  }

  report(weakness: Weakness, taints: Taint[], name: string, line: number): void {
    const sink = { path: this.around.path, line, name };
    for (const taint of taints)
      if (!taint.cleaned.includes(weakness))
        this.hits.push({
          weakness,
          sink,
          taint: { ...taint, trail: { ...this.step(line, `reaches ${name}`), previous: taint.trail } },
        });
  }

  /** Marks a value as untrusted if its name is that of a source. */
  sourced(value: Value, line: number): Value {
    const source = this.around.rules.sources.find(({ name }) => name.test(value.name ?? ""));
    if (!source) return value;
    const origin = { kind: "source", label: value.name!, reach: source.reach, path: this.around.path, line } as const;
    return { ...value, taints: [{ origin, cleaned: [], trail: this.step(line, `input from ${origin.label}`) }] };
  }

  private evaluate(code: Code): Value {
    if (++this.work > mostWork) return clean;
    switch (code.kind) {
      case "text":
      case "literal":
        return { taints: [], text: code.value };
      case "name": {
        const value = this.variables.get(code.name) ?? this.around.global(code.name) ?? { taints: [], name: code.name };
        return value.name === "sys.argv" ? this.sourced(value, code.line) : value;
      }
      case "member":
        return this.member(this.evaluate(code.object), code.name, code.line);
      case "index":
        if (code.key) this.evaluate(code.key);
        return elementOf(this.evaluate(code.object));
      case "join":
        return this.join(code.parts.map((part) => this.evaluate(part)));
      case "list":
        return { taints: [], fields: new Map(code.items.map((item, place) => [String(place), this.evaluate(item)])) };
      case "record":
        return code.fields.reduce<Value>(
          (record, { key, value }) => withField(record, key ?? "*", this.evaluate(value)),
          { taints: [], fields: new Map() },
        );
      case "operation": {
        const values = code.operands.map((operand) => this.evaluate(operand));
        return code.operator === "or" ? either(values[0], values[1]) : code.operator === "and" ? values.at(-1)! : clean;
      }
      case "if":
        this.evaluate(code.condition);
        return this.branches(
          [true, false].map((outcome) => () => {
            for (const { subject, weaknesses } of guardsOf(code.condition, outcome)) this.refine(subject, weaknesses);
            const branch = outcome ? code.then : code.otherwise;
            return branch ? this.evaluate(branch) : clean;
          }),
        );
      case "cases":
        return this.cases(code.branches);
      case "loop":
        // Twice, so that what one round stores reaches the next.
        for (let round = 0; round < 2; round++) this.branches([() => this.sequence(code.body), () => clean]);
        return clean;
      case "block":
        return this.sequence(code.items);
      case "return":
        return this.leave(this.evaluate(code.value), code.line, code.goesOn);
      case "exit":
        if (code.value) this.evaluate(code.value);
        this.ended = true;
        return clean;
      case "assign":
        return this.store(code.target, this.evaluate(code.value), code.line);
      case "call":
        return this.call(code);
      case "function":
        if (code.declares && code.name) this.variables.set(code.name, { taints: [], routine: code });
        return { taints: [], routine: code };
      case "class":
        return this.sequence(childrenOf(code));
    }
  }

  private member(object: Value, key: string, line: number): Value {
    const value = memberOf(object, key);
    if (object.fields?.has(key)) return value;
    return /^(length|size)$/.test(key) ? clean : this.sourced(value, line);
  }

  private join(parts: Value[]): Value {
    let text = "";
    const safer = parts.map((part) => {
      // Once the text has fixed the host, what follows cannot send a request elsewhere.
      const value = fixedHost.test(text) ? sanitized(part, ["request"]) : part;
      text = (text + (part.text ?? unknownText)).slice(0, 400);
      return value;
    });
    return { ...blend(safer), text };
  }

  private leave(value: Value, line: number, goesOn = false): Value {
    const body = value.fields?.has("0") ? memberOf(value, "0") : value;
    if (this.returnsHtml) this.report("html", textTaints(body, "html"), "the response", line);
    this.returned = either(this.returned, stepped(value, this.step(line, "returned")));
    this.ended = !goesOn;
    return clean;
  }

  /** Runs alternatives from the same start, and goes on with what any of those that do not leave may have done. */
  private branches(alternatives: (() => Value)[]): Value {
    const before = this.variables;
    let [after, result]: [Variables?, Value?] = [];
    for (const alternative of alternatives) {
      [this.variables, this.ended] = [new Map(before), false];
      const value = alternative();
      if (this.ended) continue;
      result = either(result, value);
      if (!after) after = this.variables;
      else for (const [name, own] of this.variables) after.set(name, either(after.get(name), own));
    }
    [this.variables, this.ended] = [after ?? before, !after];
    return result ?? clean;
  }

  /** A handler of a `try` starts from wherever its body stopped, and a case may fall through from the one before. */
  private cases(branches: Code[]): Value {
    const start = this.variables;
    const seen = new Map(start);
    const alternatives = branches.map((branch) => (): Value => {
      this.variables = new Map(seen);
      this.evaluate(branch);
      for (const [name, value] of this.variables) seen.set(name, either(seen.get(name), value));
      return clean;
    });
    this.branches(alternatives);
    if (this.ended) [this.variables, this.ended] = [start, false];
    return clean;
  }

  private refine(subject: Code, weaknesses: Weakness[]): void {
    if (subject.kind === "name" || subject.kind === "member")
      this.write(subject, sanitized(this.evaluate(subject), weaknesses));
  }

  private store(target: Code, value: Value, line: number): Value {
    if (target.kind === "list") {
      target.items.forEach((item, place) => this.store(item, memberOf(value, String(place)), line));
    } else if (target.kind === "record") {
      for (const field of target.fields)
        this.store(field.value, field.key ? this.member(value, field.key, line) : value, line);
    } else {
      if (target.kind === "member") this.assignTo(target.name, value, line);
      this.write(target, stepped(value, this.step(line, `assigned to ${dottedName(target) ?? "an element"}`)));
    }
    return value;
  }

  private assignTo(member: string, value: Value, line: number): void {
    const sink = this.around.rules.assignments.find(({ name }) => name.test(member));
    if (sink) this.report(sink.weakness, taintsIn(value), member, line);
  }

  write(target: Code, value: Value): void {
    if (target.kind === "name")
      this.variables.set(target.name, value.name || value.routine ? value : { ...value, name: target.name });
    else if (target.kind === "member")
      this.write(target.object, withField(this.peek(target.object), target.name, value));
    else if (target.kind === "index") this.write(target.object, withField(this.peek(target.object), "*", value));
  }

  /** The value of a place that is being written, without running any call in it again. */
  private peek(code: Code): Value {
    return dottedName(code)?.match(/[(?]/) === null ? this.evaluate(code) : clean;
  }

  private call(code: Call): Value {
    const { callee: target, line } = code;
    const receiver = target.kind === "member" ? this.evaluate(target.object) : undefined;
    const method = target.kind === "member" ? target.name : "";
    const callee = receiver ? memberOf(receiver, method) : this.evaluate(target);
    const args = code.args.map((arg) => this.evaluate(arg));
    const named = new Map(code.named.map(({ key, value }) => [key ?? "*", this.evaluate(value)]));
    const name = callee.name ?? "?";
    const invocation = { name, method, receiver, args, named };
    const { rules } = this.around;
    const sanitizer = rules.sanitizers.find(
      (rule) => rule.name.test(name) || (callee.routine && rule.name.test(callee.routine.name ?? "")),
    );
    if (sanitizer)
      return { ...sanitized(blend([...args, ...named.values()]), sanitizer.weaknesses), name: `${name}()` };
    if (name.startsWith("<")) for (const [key, value] of named) this.assignTo(key, value, line);
    if (exits.test(name)) this.ended = true;
    const own =
      this.around.callProject(code, invocation, callee, this) ?? (callee.routine && this.inline(callee.routine, args));
    const response = this.around.callRoute(code, invocation);
    const result = own ? { name: `${name}()`, ...own } : this.callLibrary(code, invocation);
    return response ? either(response, result) : result;
  }

  private callLibrary({ callee, line }: Call, invocation: Invocation): Value {
    const { name, method, receiver, args, named } = invocation;
    const { rules } = this.around;
    const given = [...args, ...named.values()];
    const sink = sinkOf(rules, invocation);
    if (sink) this.report(sink.weakness, sink.taints, shortName(name), line);
    if (responders.test(name)) {
      const body = given.reduce((a, b) => either(a, b), clean);
      this.responded = either(this.responded, stepped(body, this.step(line, "sent in the response")));
    }
    if (receiver && callee.kind === "member" && mutators.test(method) && !/^(res|response)\b/.test(name))
      this.write(callee.object, withField(receiver, "*", blend(given)));
    return this.runCallbacks(given, invocation) ?? this.sourced(libraryResult(rules, invocation), line);
  }

  /** Runs the functions among a call's arguments. For `map` and its like, their result is the call's. */
  private runCallbacks(given: Value[], { method, receiver }: Invocation): Value | undefined {
    const isIteration = !!receiver && iterating.test(method);
    const element = !isIteration ? [] : method === "then" ? [receiver] : [elementOf(receiver)];
    const args = method === "reduce" ? [clean, ...element] : element;
    const [result] = given.flatMap(({ routine }) => (routine ? [this.inline(routine, args)] : []));
    if (!isIteration || !result) return undefined;
    if (/^(map|flatMap)$/.test(method)) return withField(clean, "*", result);
    return /^(then|reduce)$/.test(method) ? result : undefined;
  }

  /** A nested function or a callback runs with the variables around it. */
  inline(routine: Routine, args: Value[]): Value {
    if (this.inlined.includes(routine) || this.inlined.length > 8) return clean;
    const { variables, returned, returnsHtml, ended } = this;
    const handler = this.around.handlerArguments(routine);
    this.inlined.push(routine);
    [this.variables, this.returned, this.ended] = [new Map(variables), undefined, false];
    this.run(routine, handler?.args ?? args, handler?.returnsHtml);
    const result = this.returned ?? clean;
    for (const [name, value] of this.variables)
      if (variables.has(name) && !routine.parameters.some((parameter) => parameter.name === name) && !handler)
        variables.set(name, either(variables.get(name), value));
    this.inlined.pop();
    Object.assign(this, { variables, returned, returnsHtml, ended });
    return result;
  }
}

function shortName(name: string): string {
  return name.split(".").slice(-2).join(".").replace(/^\?\./, "");
}
