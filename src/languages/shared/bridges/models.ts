import { dottedName, type ClassCode } from "../program/model";
import type { FileContext } from "./file-context";
import type { Recognizer } from "./rules";

/** Finds the classes that `frameworkOf` takes for data models, and their subclasses in the same file. */
export function modelClasses(frameworkOf: (code: ClassCode, scope: FileContext) => string | undefined): Recognizer {
  return {
    class(code, scope) {
      const parent = scope.facts.models.find(({ name }) => code.bases.some((base) => dottedName(base) === name));
      const framework = frameworkOf(code, scope) ?? parent?.framework;
      const fields = code.properties
        .map(({ name }) => name)
        .filter((name) => !/^(_|objects$|model_config$)/.test(name));
      if (framework) scope.facts.models.push({ name: code.name, framework, line: code.line, fields });
    },
  };
}
