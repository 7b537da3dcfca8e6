import { itemsOf, lastName } from "../program/model";
import type { Recognizer } from "./rules";

export const processes: Recognizer = {
  call({ callee, args, line }, scope) {
    const made = scope.valueOf(callee);
    const isPromisified = made?.kind === "call" && lastName(made) === "promisify";
    if (!scope.rules.launchers?.test(scope.qualified((isPromisified && made.args[0]) || callee))) return;
    const words = args.flatMap((arg) => itemsOf(scope.valueOf(arg))).map((word) => scope.template(word));
    scope.facts.processes.push({ words, line });
  },
};
