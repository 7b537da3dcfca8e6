import { vscodeGrammar, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const ruby: Language = {
  id: "ruby",
  extensions: [".rb"],
  grammar: vscodeGrammar("ruby"),
  tokens: { comment: String.raw`#(?!\{).*` },
  isScript: true,
  constructorNames: ["initialize"],
  hooks:
    /^(to_(s|str|a|ary|h|hash|proc|json)|inspect|each|hash|eql\?|coerce|call|method_missing|respond_to_missing\?|initialize_copy|included|extended|inherited)$/,
  stackTrace: {
    frames: [/(?<![^\s"[])(?<path>[^\s"[]+\.(?:rb|rake)):(?<line>\d+):in [`'](?:[\w ()]+ in )?(?<name>[^'\n]+)'/],
  },
  ...queried(() => import("./syntax")),
  analysis: async () => (await import("./analysis")).analysis,
};
