import { Shell } from "../../services/shell/shell";
import type { BaseServices } from "./base";
import type { GateServices } from "./gate";

export interface ShellServices {
  shell: Shell;
}

export async function wireShell({ host, workspace }: BaseServices & GateServices): Promise<ShellServices> {
  return { shell: new Shell(host, workspace) };
}
