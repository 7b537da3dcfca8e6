import { vscodeGrammar, type Language } from "../shared/language";
import { queried } from "../shared/queried/load";

export const bash: Language = {
  id: "bash",
  aliases: ["sh", "shell"],
  extensions: [".sh", ".bash"],
  grammar: vscodeGrammar("bash"),
  tokens: { comment: String.raw`(?<![\w$\{])#.*` },
  isScript: true,
  stackTrace: { frames: [/(?<!\S)(?<path>\S+\.(?:ba)?sh): line (?<line>\d+):/] },
  ...queried(() => import("./syntax")),
};
