import {
  forEachCode,
  lastName,
  type Call,
  type ClassCode,
  type Code,
  type Program,
  type Routine,
} from "../../../languages/shared/program/model";
import type { ProgramReader } from "../../../languages/shared/program/read";
import type { Bridges } from "../bridges/bridges";
import type { Route } from "../bridges/link/routes";
import type { Entity, GraphView } from "../graph-view";
import { argumentsOf } from "./handlers";
import { Interpreter, type Hit, type Surroundings, type Variables } from "./interpreter";
import type { Invocation } from "./sinks";
import {
  blend,
  chained,
  clean,
  either,
  elementOf,
  mapTaints,
  memberOf,
  sanitized,
  stepped,
  taintsIn,
  type Step,
  type Taint,
  type Value,
} from "./values";

/** What a function does with its parameters, whoever calls it. */
interface Summary {
  returned: Value;
  responded: Value;
  /** `this`, as the function leaves it. */
  receiver: Value;
  /** Sinks that a parameter reaches. */
  hits: Hit[];
}

interface Unit extends Surroundings {
  hasReceiverParameter: boolean;
  program: Program;
  routines: Routine[];
  /** Functions that stand in no other. The rest are run in place, with the variables around them. */
  outer: Set<Routine>;
  owners: Map<Routine, ClassCode>;
  globals: Variables;
}

const nothingKnown: Summary = { returned: clean, responded: clean, receiver: clean, hits: [] };
const deepestCall = 24;
const mostHits = 60;

/** Follows taints across functions and files, by summaries and the graph's resolved calls. */
export class Flows {
  /** Sinks that untrusted input reaches. */
  readonly hits: Hit[] = [];
  /** For a route's handler, how untrusted input gets into a request to it. */
  readonly upstream = new Map<number, Step>();
  readonly incomplete = new Set<string>();
  private readonly units = new Map<string, Unit | undefined>();
  private readonly summaries = new Map<Routine, Summary>();
  private readonly routes: Map<string, Route[]>;
  private readonly requests: Map<string, Bridges["crossings"]>;
  private readonly responses = new Map<Routine, Value>();
  private depth = 0;

  constructor(
    private readonly view: GraphView,
    bridges: Bridges,
    private readonly readerOf: (path: string) => ProgramReader | undefined,
  ) {
    this.routes = Map.groupBy(bridges.routes, ({ handler }) => handler.path);
    const http = bridges.crossings.filter(({ bridge, confidence }) => bridge === "http" && confidence >= 0.5);
    this.requests = Map.groupBy(http, ({ from, line }) => `${from.path}:${line}`);
  }

  /** Runs every function of a file. */
  scan(path: string): void {
    try {
      const unit = this.unit(path);
      for (const routine of unit?.routines ?? []) {
        this.summary(unit!, routine);
        if (unit!.handlerArguments(routine)) this.asHandler(unit!, routine);
      }
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.incomplete.add(path);
      this.depth = 0;
    }
  }

  private unit(path: string): Unit | undefined {
    if (this.units.has(path)) return this.units.get(path);
    const read = this.readerOf(path);
    const program = read?.(this.view.project.readSource(path) ?? "");
    const { taint: rules, program: lowering } = this.view.analysisOf(path);
    // A file that is nested too deeply to read must not pass for one that was scanned.
    if (read && !program) this.incomplete.add(path);
    if (!program || !rules) {
      this.units.set(path, undefined);
      return undefined;
    }
    const unit: Unit = {
      path,
      program,
      rules,
      hasReceiverParameter: lowering?.hasReceiverParameter ?? false,
      ...routinesOf(program),
      globals: importedValues(program),
      global: (name) => unit.globals.get(name),
      callProject: (call, invocation, callee, caller) => this.callProject(unit, call, invocation, callee, caller),
      callRoute: (call, invocation) => this.callRoute(path, call, invocation),
      handlerArguments: (routine) => this.handlerArguments(unit, routine),
    };
    this.units.set(path, unit);
    // Functions that the top level calls see the variables that it has set so far.
    const top = new Interpreter(unit);
    for (const code of program.body) {
      top.sequence([code]);
      for (const [name, value] of top.variables) unit.globals.set(name, value);
    }
    this.collect(unit, top);
    return unit;
  }

  private handlerArguments(
    { path, rules }: Unit,
    routine: Routine,
  ): { args: Value[]; returnsHtml: boolean } | undefined {
    const route = this.routes
      .get(path)
      ?.find(({ handler, line }) =>
        routine.name
          ? handler.name === routine.name && handler.startLine <= routine.line && routine.line <= handler.line
          : line === routine.line || handler.line === routine.line,
      );
    if (!route) return undefined;
    const declaration = this.view
      .linesOf(route.path)
      .slice(route.line - 1, route.line + 1)
      .join(" ");
    const isHtml =
      route.framework === "Flask" || (route.framework === "FastAPI" && declaration.includes("HTMLResponse"));
    return { args: argumentsOf(routine, { ...route, declaration }, path, rules), returnsHtml: isHtml };
  }

  private asHandler(unit: Unit, routine: Routine): Value {
    const { args, returnsHtml } = unit.handlerArguments(routine) ?? { args: [], returnsHtml: false };
    const interpreter = new Interpreter(unit);
    interpreter.run(routine, args, returnsHtml);
    this.collect(unit, interpreter);
    return either(interpreter.returned, interpreter.responded);
  }

  /** Keeps the hits of untrusted input, and gives those of parameters. */
  private collect(unit: Unit, { hits, exhausted }: Interpreter): Hit[] {
    if (exhausted) this.incomplete.add(unit.path);
    const open = new Map<string, Hit>();
    for (const hit of hits) {
      const { origin, derived } = hit.taint;
      if (origin.kind === "source") this.hits.push(hit);
      else open.set(`${origin.place}.${origin.members.join(".")} ${derived} ${hit.sink.path}:${hit.sink.line}`, hit);
    }
    return [...open.values()].slice(0, mostHits);
  }

  private summary(unit: Unit, routine: Routine): Summary {
    const known = this.summaries.get(routine);
    if (known || this.depth > deepestCall) return known ?? nothingKnown;
    // A recursive call meets this in place of the summary that is being made.
    this.summaries.set(routine, nothingKnown);
    const symbolic = (place: number, name?: string): Value => ({
      name,
      taints: [{ origin: { kind: "parameter", place, members: [] }, cleaned: [] }],
    });
    const self = takesReceiver(unit, routine) ? routine.parameters[0]?.name : undefined;
    const args = routine.parameters.map(({ name }, place) => symbolic(self ? place - 1 : place, name || undefined));
    const interpreter = new Interpreter(unit);
    interpreter.variables.set("this", symbolic(-1, "this"));
    this.depth++;
    interpreter.run(routine, args);
    this.depth--;
    const summary = {
      returned: interpreter.returned ?? clean,
      responded: interpreter.responded ?? clean,
      receiver: interpreter.variables.get(self ?? "this") ?? clean,
      hits: this.collect(unit, interpreter),
    };
    this.summaries.set(routine, summary);
    return summary;
  }

  private calleeOf(unit: Unit, call: Call): Entity | undefined {
    const calls = this.view
      .linksAt(unit.path, call.line)
      .filter(({ type, tier }) => type === "CALLS" && tier !== "inferred");
    const link =
      calls.find(({ column }) => column === call.column) ??
      calls.find(({ target }) => this.view.entity(target)?.name === lastName(call));
    return link && this.view.entity(link.target);
  }

  private routineOf(entity: Entity): [Unit, Routine] | undefined {
    const unit = this.unit(entity.path);
    const inside = unit?.routines.filter(({ line }) => entity.startLine <= line && line <= entity.endLine) ?? [];
    const routine =
      entity.label === "Class"
        ? inside.find(({ name }) => name === "constructor" || name === "__init__")
        : (inside.find(({ name }) => name === entity.name) ?? inside[0]);
    return unit && routine && [unit, routine];
  }

  private callProject(
    unit: Unit,
    call: Call,
    invocation: Invocation,
    callee: Value,
    caller: Interpreter,
  ): Value | undefined {
    const entity = callee.routine ? undefined : this.calleeOf(unit, call);
    const local = callee.routine && unit.routines.includes(callee.routine);
    if (local && !unit.outer.has(callee.routine!)) return undefined;
    const [owner, routine] = local ? [unit, callee.routine!] : ((entity && this.routineOf(entity)) ?? []);
    if (!owner || !routine) {
      // A class without a constructor of its own, such as a dataclass, keeps what it is given.
      if (entity?.label === "Class") return { taints: blend(invocation.args).taints, fields: invocation.named };
      return callee.routine ? clean : undefined;
    }
    // A function that a library also has, such as a project's own `fetch` type or stub, has no body to follow.
    if (routine.body.length === 0) return undefined;
    const summary = this.summary(owner, routine);
    const isConstruction = entity?.label === "Class";
    const actual = bindArguments(routine, takesReceiver(owner, routine), invocation, isConstruction);
    const entry = caller.step(call.line, `passed to ${routine.name ?? "a function"}`);
    const fill = (taint: Taint): Taint[] => substitute(taint, actual, entry, caller);
    for (const hit of summary.hits)
      for (const taint of fill(hit.taint))
        if (!taint.cleaned.includes(hit.weakness)) caller.hits.push({ ...hit, taint });
    for (const arg of invocation.args)
      if (arg.routine && unit.routines.includes(arg.routine)) caller.inline(arg.routine, []);
    if (taintsIn(summary.responded).length)
      caller.responded = either(caller.responded, mapTaints(summary.responded, fill));
    const stored = summary.receiver.fields && mapTaints({ taints: [], fields: summary.receiver.fields }, fill);
    if (isConstruction) return stored ?? clean;
    if (stored && call.callee.kind === "member") caller.write(call.callee.object, either(invocation.receiver, stored));
    const { routine: _returnedFunction, name, ...result } = mapTaints(summary.returned, fill);
    return name?.includes("()") ? { ...result, name } : result;
  }

  private callRoute(path: string, call: Call, { args, named }: Invocation): Value | undefined {
    const crossings = this.requests.get(`${path}:${call.line}`);
    if (
      !crossings ||
      ![...args, ...named.values()].some(({ text, fields }) => text?.includes("/") || fields?.has("url"))
    )
      return undefined;
    const sent = taintsIn(blend([...args, ...named.values()])).filter(({ origin }) => origin.kind === "source");
    let response: Value | undefined;
    for (const { to, via } of crossings) {
      const step = { path, line: call.line, note: `sent over HTTP to ${via}` };
      if (sent[0] && !this.upstream.has(to.id)) this.upstream.set(to.id, { ...step, previous: sent[0].trail });
      const [unit, routine] = this.routineOf(to) ?? [];
      if (!unit || !routine) continue;
      if (!this.responses.has(routine)) this.responses.set(routine, clean).set(routine, this.asHandler(unit, routine));
      const body = stepped(this.responses.get(routine)!, { ...step, note: `received from ${via}` });
      // A client gives the body itself, or holds it in `data`.
      response = either(response, { taints: body.taints, fields: new Map([["data", body], ...(body.fields ?? [])]) });
    }
    return response;
  }
}

function takesReceiver(unit: Unit, routine: Routine): boolean {
  return (
    unit.hasReceiverParameter &&
    unit.owners.has(routine) &&
    !routine.decorators.some((code) => lastName(code) === "staticmethod")
  );
}

function bindArguments(
  routine: Routine,
  skipsFirst: boolean,
  { args, named, receiver }: Invocation,
  isConstruction: boolean,
): Map<number, Value> {
  const actual = new Map<number, Value>([[-1, (!isConstruction && receiver) || clean]]);
  const parameters = routine.parameters.slice(skipsFirst ? 1 : 0);
  const unclaimed = [...named].filter(([key]) => !parameters.some(({ name }) => name === key));
  parameters.forEach(({ name, rest }, place) => {
    const gathered = (): Value => ({
      taints: [],
      fields: new Map([...args.slice(place).map((arg, at) => [String(at), arg] as const), ...unclaimed]),
    });
    actual.set(
      place,
      rest
        ? gathered()
        : (named.get(name) ?? args[place] ?? (named.has("*") ? memberOf(named.get("*")!, name) : clean)),
    );
  });
  return actual;
}

/** What a taint of a function's parameter stands for at one call of it. */
function substitute(taint: Taint, actual: Map<number, Value>, entry: Step, caller: Interpreter): Taint[] {
  const { origin, derived, cleaned } = taint;
  if (origin.kind === "source") return [taint];
  const part = origin.members.reduce(
    (value, key) =>
      key === "*"
        ? elementOf(value)
        : value.fields?.has(key)
          ? memberOf(value, key)
          : caller.sourced(memberOf(value, key), entry.line),
    actual.get(origin.place) ?? clean,
  );
  const given = sanitized(derived ? blend([part]) : { taints: taintsIn(part) }, cleaned);
  return given.taints.map((own) => ({ ...own, trail: chained({ ...entry, previous: own.trail }, taint.trail) }));
}

function routinesOf(program: Program): Pick<Unit, "routines" | "outer" | "owners"> {
  const routines: Routine[] = [];
  const owners = new Map<Routine, ClassCode>();
  const nested = new Set<Code>();
  forEachCode(program.body, (code) => {
    if (code.kind === "class") for (const method of code.methods) owners.set(method, code);
    if (code.kind !== "function") return;
    routines.push(code);
    if (!nested.has(code)) forEachCode(code.body, (inner) => void (inner.kind === "function" && nested.add(inner)));
  });
  return { routines, owners, outer: new Set(routines.filter((routine) => !nested.has(routine))) };
}

function importedValues({ imports }: Program): Variables {
  return new Map(
    imports.map(({ local, module, name }) => {
      const parts = [module.replace(/^node:/, ""), ...(name && name !== "default" ? [name] : [])];
      // What the project's own module exports is known by the name that it has here, such as `db`.
      return [local, { taints: [], name: /^(\.|[@~]\/)/.test(module) ? local : parts.join(".") }];
    }),
  );
}
