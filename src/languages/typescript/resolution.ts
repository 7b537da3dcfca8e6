import type { ResolutionRules } from "../shared/resolve/rules";

import { foreign, hitsOf, merged } from "../shared/resolve/lookup";
import { SourceFile } from "../shared/resolve/nodes";
import { notKnown } from "../shared/resolve/values";
import { special, typePrefix } from "../shared/terms/terms";
import { resolveModule } from "./modules";
import model from "./prelude.generated.json";

const prelude = new SourceFile("", { language: "typescript", definitions: [], model }, true);

export const resolution: ResolutionRules = {
  prelude,
  importsFiles: true,
  listClass: "Array",
  awaitableClass: "PromiseLike",
  constructorName: "constructor",
  hasStatics: true,
  folderModule: /^index\./,

  importOf({ text, file }, { project, dependencies }) {
    const { path, restsOn } = resolveModule(text, file.path, project);
    for (const key of restsOn) dependencies.add(key);
    const module = path === undefined ? undefined : project.source(path)?.module;
    return module ? [{ kind: "object", node: module }] : notKnown;
  },

  packageName: (specifier) => /^(@[^/]+\/)?[^./#~@][^/]*/.exec(specifier)?.[0],

  global({ text, file }, inference) {
    const declared = prelude.module.declared(text) ?? prelude.module.declared(typePrefix + text);
    if (declared) return hitsOf(declared);
    // Scripts share one scope. A module can only count on what a declaration file puts there.
    const name = text.replace(typePrefix, "");
    const { project } = inference;
    if (name in globalThis) return foreign;

    const paths = new Set(inference.named(name).flatMap(({ path, symbolId }) => (symbolId === name ? path : [])));
    const visible = [...paths].filter((path) => file.namespace === "" || path.endsWith(".d.ts"));
    const scripts = visible.flatMap((path) => project.source(path) ?? []).filter(({ namespace }) => namespace === "");
    return scripts.length === 1 ? hitsOf(inference.members.declaredIn(scripts[0]!.module, text) ?? []) : foreign;
  },

  moduleMember(module, name, declared, { members }) {
    if (declared.hits.length || name === special.moduleValue) return declared;
    const whole = members.find([module], special.moduleValue);
    if (name === "default" || name === `${typePrefix}default`)
      return whole.hits.length ? whole : { hits: [], values: [module] };
    // `module.exports = exports` would lead back here.
    const values = members.typeOf(whole).filter(({ node }) => node !== node?.file.module);
    return merged([declared, members.find(values, name.replace(typePrefix, ""))]);
  },
};
