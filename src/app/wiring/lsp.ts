import { EditCheck } from "../../services/lsp/edit-check";
import { Language } from "../../services/lsp/language";
import { strandedCallers } from "../../tools/edit/stranded-callers";
import type { BaseServices } from "./base";
import type { ChangeServices } from "./changes";
import type { IndexServices } from "./code-index";
import type { GateServices } from "./gate";
import type { ShellServices } from "./shell";

export interface LspServices {
  language: Language;
}

export function wireLsp(
  services: BaseServices & GateServices & ChangeServices & ShellServices & IndexServices,
): LspServices {
  const { host, workspace, gate, changes, shell } = services;
  const language = new Language({ host, workspace, gate, shell });
  changes.observe(new EditCheck(language, host, workspace).observer);
  changes.observe(strandedCallers({ ...services, language }));
  return { language };
}
