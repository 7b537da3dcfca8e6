import { decoratorOf } from "../shared/bridges/file-context";
import { modelClasses } from "../shared/bridges/models";
import type { BridgeRules, Recognizer } from "../shared/bridges/rules";
import { spring } from "./routes";

const clue = /springframework|persistence|java\.net\.http|servlet|ProcessBuilder|getRuntime\(\)|\bnative\s|[kK]afka/;

const models = modelClasses((code) => (decoratorOf(code, /^(Entity|Document|Table)$/) ? "JPA" : undefined));

const jni: Recognizer = {
  routine(routine, scope) {
    if (!decoratorOf(routine, /^native$/)) return;
    const name = [scope.classes.at(-1)?.name, routine.name].map((part) => part?.replaceAll("_", "_1")).join("_");
    const symbol = `^Java_(.*_)?${name.replace(/\W/g, ".")}(__.*)?$`;
    scope.facts.foreignCalls.push({ name, symbol, mechanism: "JNI", line: routine.line });
  },
};

export const bridges: BridgeRules = {
  hasClue: (source) => clue.test(source),
  recognizers: [spring, jni, models],
  clients: /(WebClient|RestClient)\.create$/,
  launchers: /^(ProcessBuilder|Runtime\.getRuntime\(\)\.exec)$/,
};
