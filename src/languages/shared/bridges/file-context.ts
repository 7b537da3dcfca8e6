import {
  dottedName,
  itemsOf,
  lastName,
  optionOf,
  textOf,
  type Call,
  type ClassCode,
  type Code,
  type Program,
  type Routine,
} from "../program/model";
import { emptyFacts, type Binding, type Handler, type Reference, type Template } from "./facts";
import type { BridgeRules } from "./rules";

interface Local {
  key: string;
  /** What it last held, for a variable of a function. */
  template?: Template;
  value?: Code;
  parameter?: { of: Routine; place: number };
}

const pathJoiners = /(^|\.)(join|resolve|Join|JoinPath|urljoin|joinpath)$/;
const textKeepers = /^(str|String|URL|Request|Path|URI\.create|fileURLToPath|abspath|toString|strip|rstrip|trim)$/;
const routerTypes = /Router|Mux|Engine|Group|Echo|Express|Hono|Fastify|Flask|FastAPI/;
const longestConstant = 300;

/** The names in force at one place of a file, and the facts gathered so far. */
export class FileContext {
  readonly facts = { ...emptyFacts(), parsed: true };
  readonly routines: Routine[] = [];
  readonly classes: ClassCode[] = [];
  private readonly bindings = new Map<string, Binding>();
  private readonly frames = [new Map<string, Local>()];
  private readonly made = new Map<Code, Reference>();

  constructor(
    readonly path: string,
    readonly program: Program,
    readonly rules: BridgeRules,
    private readonly hasImplicitReceiver: boolean,
  ) {
    for (const { local, ...target } of program.imports) {
      if (local === "*") this.facts.reexports.push(target);
      else this.bindings.set(local, { kind: "import", ...target });
    }
  }

  imports(module: RegExp): boolean {
    return this.program.imports.some((entry) => module.test(entry.module));
  }

  bind(key: string, binding: Binding): Reference {
    this.bindings.set(key, binding);
    return key;
  }

  /** Keeps the file's top-level names, and of the others only those that a fact can lead to. */
  finish(): void {
    const pending = [JSON.stringify(this.facts)];
    const keep = (key: string): void => {
      const binding = this.bindings.get(key);
      if (!binding || Object.hasOwn(this.facts.bindings, key) || key === "__proto__") return;
      pending.push(JSON.stringify((this.facts.bindings[key] = binding)));
    };
    for (const key of this.bindings.keys()) if (!key.includes("@")) keep(key);
    const scoped = Map.groupBy(this.bindings.keys(), (key) => key.split(".")[0]);
    for (const text of pending) for (const [head] of text.matchAll(/[^".]+@[\d:]+/g)) scoped.get(head)?.forEach(keep);
  }

  /** The name of what is called, through the file's imports: `flask.Blueprint`, `express.Router`. */
  qualified(code: Code): string {
    const inline = code.kind === "member" ? code.object : code;
    const required = this.requiredModule(inline);
    const [head = "", ...rest] = (dottedName(code) ?? "").split(".");
    if (required) return [required, ...rest].join(".");
    const binding = this.local(head)?.parameter ? undefined : this.bindings.get(head);
    if (binding?.kind !== "import") return [head, ...rest].join(".");
    const name = binding.name && binding.name !== "default" ? [binding.name] : [];
    return [binding.module.replace(/^node:/, ""), ...name, ...rest].join(".");
  }

  reference(code: Code | undefined): Reference | undefined {
    if (code?.kind === "name") {
      const owner = /^(this|self)$/.test(code.name) && this.classes.at(-1);
      return owner ? owner.name : (this.local(code.name)?.key ?? code.name);
    }
    if (code?.kind === "member") {
      const object = this.reference(code.object);
      return object && `${object}.${code.name}`;
    }
    if (code?.kind === "function") return this.keyOf(code);
    if (code?.kind !== "call") return undefined;
    const reference = this.made.get(code) ?? this.resultOf(code);
    if (reference) this.made.set(code, reference);
    return reference;
  }

  /** A function stands for the router that it is given or that it returns. */
  keyOf({ name = "", line }: Routine): Reference {
    return this.bind(`fn@${line}`, { kind: "definition", name, line });
  }

  private resultOf(call: Call): Reference | undefined {
    const key = `made@${call.line}:${call.column}`;
    const module = this.requiredModule(call);
    if (module) return this.bind(key, { kind: "import", module, line: call.line });
    const binding = this.madeBy(call);
    if (binding) return this.bind(key, binding);
    const { callee, args } = call;
    if (/^fastify-plugin/.test(this.qualified(callee))) return this.reference(args[0]);
    if (callee.kind !== "member") return this.reference(callee);
    const isGroup =
      this.rules.groups?.test(callee.name) ||
      (callee.name === "route" && args.length === 1 && args[0]!.kind !== "call");
    if (isGroup && args[0]?.kind !== "record") {
      const [parent, prefix] = [this.reference(callee.object), this.template(args[0])];
      this.facts.mounts.push({ parent, child: key, prefix, line: call.line });
      return this.bind(key, { kind: "router", framework: "", prefix: [] });
    }
    return this.reference(this.rules.chains?.test(callee.name) ? callee.object : callee);
  }

  /** What a call makes, if it is a router, an HTTP client, a job queue or a native library. */
  private madeBy(call: Call): Binding | undefined {
    const { routers, prefixedRouters, clients, queues, libraries } = this.rules;
    const name = this.qualified(call.callee);
    const framework = routers?.find(([maker]) => maker.test(name))?.[1];
    if (framework)
      return {
        kind: "router",
        framework,
        prefix: this.template(prefixedRouters?.test(name) ? call.args[0] : optionOf(call, "url_prefix", "prefix")),
      };
    if (clients?.test(name)) {
      const base = optionOf(call, "baseURL", "base_url", "baseUrl", "prefixUrl") ?? call.args.find(textOf);
      return { kind: "client", base: this.template(base) };
    }
    if (queues?.test(name)) return { kind: "queue", name: this.template(call.args[0]) };
    return libraries?.test(name) ? { kind: "library" } : undefined;
  }

  private requiredModule(code: Code): string | undefined {
    const loads = code.kind === "call" && code.callee.kind === "name" && code.callee.name === "require";
    return loads ? textOf(code.args[0]) : undefined;
  }

  template(code: Code | undefined): Template {
    switch (code?.kind) {
      case undefined:
        return [];
      case "text":
        return [code.value.slice(0, longestConstant)];
      case "literal":
        return /^\d+$/.test(code.value) ? [code.value] : [null];
      case "join":
        return code.parts.flatMap((part) => this.template(part)).slice(0, 40);
      case "operation":
        // `process.env.API ?? "/api"`: the fallback is the only value that the code shows.
        return code.operator === "or" ? this.template(code.operands[1]) : [null];
      case "if":
        return this.template(code.then);
      case "call":
        return this.templateOfCall(code);
      case "name":
      case "member": {
        const local = code.kind === "name" ? this.local(code.name) : undefined;
        if (local?.parameter)
          return [local.parameter.of === this.routines[0] ? { parameter: local.parameter.place } : null];
        if (local?.template) return local.template;
        const reference = this.reference(code);
        return [reference ? { reference } : null];
      }
      default:
        return [null];
    }
  }

  private templateOfCall({ callee, args }: Call): Template {
    const name = dottedName(callee) ?? "";
    if (name === "URL" && args[1]) return this.template(args[0]);
    if (/(getenv|environ\.get)$/.test(name)) return args[1] ? this.template(args[1]) : [null];
    if (pathJoiners.test(name) && args.length > 1)
      return args.flatMap((arg, place) => [...(place ? ["/"] : []), ...this.template(arg)]);
    if (!textKeepers.test(name) && !textKeepers.test(lastName(callee) ?? "")) return [null];
    return this.template(callee.kind === "member" && (!args[0] || /strip/.test(name)) ? callee.object : args[0]);
  }

  /** What a variable was last given, or the code itself. */
  valueOf(code: Code | undefined): Code | undefined {
    return (code?.kind === "name" && this.local(code.name)?.value) || code;
  }

  /** Whether this file itself shows the code to be a router. */
  isRouter(code: Code): boolean {
    const parameter = this.parameterOf(code);
    if (parameter) return routerTypes.test(parameter.of.parameters[parameter.place]?.type ?? "");
    const value = this.valueOf(code);
    return value?.kind === "call" && this.bindings.get(this.reference(value) ?? "")?.kind === "router";
  }

  parameterOf(code: Code | undefined): Local["parameter"] {
    return code?.kind === "name" ? this.local(code.name)?.parameter : undefined;
  }

  handler(code: Code | undefined, line: number): Handler {
    if (code?.kind === "function") return { line: code.line, name: code.name };
    if (code?.kind === "call") {
      // `asyncHandler(list)` and `login_required(view)` wrap their handler; `View.as_view()` and `makeHandler(db)` make it.
      const inner = code.args.findLast((arg) => arg.kind === "function") ?? code.args.at(-1);
      if (code.callee.kind === "member" && /^(as_view|bind)$/.test(code.callee.name))
        return this.handler(code.callee.object, line);
      const wraps =
        inner && /^(function|name|member|call)$/.test(inner.kind) && !/^(make|create|new)/i.test(lastName(code) ?? "");
      return this.handler(wraps ? inner : code.callee, line);
    }
    return { line: code && "line" in code ? code.line : line, reference: this.reference(code), name: lastName(code) };
  }

  texts(code: Code | undefined): string[] {
    return itemsOf(this.valueOf(code)).flatMap((item) => textOf(item) ?? lastName(item) ?? []);
  }

  assign(target: Code, value: Code, declares: boolean): void {
    const isExport = /^(module\.)?exports\b/.exec(dottedName(target) ?? "");
    if (isExport) {
      const name = dottedName(target)!.slice(isExport[0].length + 1);
      this.define(name || "default", value);
      if (!name && value.kind === "record")
        for (const { key, value: field } of value.fields) if (key) this.define(key, field);
      return;
    }
    if (target.kind !== "name") {
      const key = target.kind === "member" && this.reference(target);
      if (key) this.define(key, value);
      return;
    }
    const routine = this.routines.at(-1);
    const key = routine && declares ? `${target.name}@${routine.line}` : (this.local(target.name)?.key ?? target.name);
    const template = routine ? this.template(value) : undefined;
    this.define(key, value);
    this.frames.at(-1)!.set(target.name, { key, template, value });
  }

  define(key: string, value: Code): void {
    if (value.kind === "record") {
      for (const field of value.fields.slice(0, 200)) if (field.key) this.define(`${key}.${field.key}`, field.value);
      return;
    }
    const template = value.kind === "name" || value.kind === "member" ? [] : this.template(value);
    if (template.some((part) => typeof part === "string")) return void this.bind(key, { kind: "text", template });
    const reference = this.reference(value);
    if (reference && reference !== key) this.bind(key, { kind: "alias", reference });
  }

  insideRoutine(routine: Routine, work: () => void): void {
    const key = this.keyOf(routine);
    const locals = routine.parameters.map(({ name }, place): [string, Local] => [
      name,
      { key: `${key}.${place}`, parameter: { of: routine, place } },
    ]);
    this.within(this.routines, routine, locals, work);
  }

  insideClass(code: ClassCode, work: () => void): void {
    const fields = this.hasImplicitReceiver ? code.properties : [];
    this.within(
      this.classes,
      code,
      fields.map(({ name }) => [name, { key: `${code.name}.${name}` }]),
      work,
    );
  }

  private within<T>(stack: T[], entry: T, locals: [string, Local][], work: () => void): void {
    stack.push(entry);
    this.frames.push(new Map(locals));
    work();
    this.frames.pop();
    stack.pop();
  }

  private local(name: string): Local | undefined {
    return this.frames.findLast((frame) => frame.has(name))?.get(name);
  }
}

/** The first decorator or annotation whose name matches, as a call even if it was written bare. */
export function decoratorOf(owner: { decorators: Code[] } | undefined, name: RegExp): Call | undefined {
  const found = owner?.decorators.find((decorator) => name.test(lastName(decorator) ?? ""));
  if (found?.kind === "name" || found?.kind === "member")
    return { kind: "call", callee: found, args: [], named: [], line: found.line, column: found.column };
  return found?.kind === "call" ? found : undefined;
}

/** A short name for a piece of middleware. */
export function labelOf(code: Code): string {
  return (code.kind === "function" ? code.name : (textOf(code) ?? dottedName(code))) ?? "(inline)";
}
