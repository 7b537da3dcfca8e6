import { languageOf } from "../..";
import { childrenOf, type Code } from "../program/model";
import { programReader } from "../program/read";
import { channels } from "./channels";
import { emptyFacts, type BridgeFacts } from "./facts";
import { FileContext } from "./file-context";
import { processes } from "./processes";
import { requests } from "./requests";
import type { Recognizer } from "./rules";
import { addTextFacts } from "./text";

const everywhere = [requests, channels, processes];
const minifiedLine = /^[^\n]{5000}/m;

/** A file is parsed only if its text holds a clue, or if `force` says that another file needs its names. */
export async function extractFacts(path: string, source: string, force = false): Promise<BridgeFacts> {
  const language = languageOf(path);
  const { program: lowering, bridges: rules, environmentRead } = (await language?.analysis?.()) ?? {};
  let facts = { ...emptyFacts(), parsed: force };
  if (language && lowering && rules && !lowering.declarationFiles?.test(path)) {
    const isWanted = force || (rules.hasClue(source, path) && !minifiedLine.test(source));
    const program = isWanted && (await programReader(language, lowering))(source);
    if (program) facts = factsOf(new FileContext(path, program, rules, lowering.hasImplicitReceiver ?? false)) ?? facts;
  }
  addTextFacts(path, source, facts, environmentRead);
  return facts;
}

function factsOf(scope: FileContext): BridgeFacts | undefined {
  const recognizers = [...scope.rules.recognizers, ...everywhere];
  try {
    for (const recognizer of recognizers) recognizer.file?.(scope);
    for (const code of scope.program.body) walk(code, scope, recognizers);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  scope.finish();
  return scope.facts;
}

function walk(code: Code, scope: FileContext, active: Recognizer[]): void {
  const descend = (): void => childrenOf(code).forEach((child) => walk(child, scope, active));
  switch (code.kind) {
    case "function": {
      const owner = scope.classes.at(-1);
      if (code.name && owner?.methods.includes(code)) scope.define(`${owner.name}.${code.name}`, code);
      else if (code.name && code.declares)
        scope.assign({ kind: "name", name: code.name, line: code.line, column: 1 }, code, true);
      for (const recognizer of active) recognizer.routine?.(code, scope);
      return scope.insideRoutine(code, descend);
    }
    case "class":
      scope.bind(code.name, { kind: "definition", name: code.name, line: code.line });
      for (const { name, value } of code.properties) if (value) scope.define(`${code.name}.${name}`, value);
      for (const recognizer of active) recognizer.class?.(code, scope);
      return scope.insideClass(code, descend);
    case "assign":
      descend();
      scope.assign(code.target, code.value, code.declares ?? false);
      if (code.target.kind === "name")
        for (const recognizer of active) recognizer.assign?.(code.target.name, code.value, code.line, scope);
      return;
    case "return": {
      descend();
      const routine = scope.routines.at(-1);
      if (routine && /^(name|call)$/.test(code.value.kind)) scope.define(`${scope.keyOf(routine)}.result`, code.value);
      return;
    }
    case "call":
      descend();
      for (const recognizer of active) recognizer.call?.(code, scope);
      return;
    default:
      descend();
  }
}
