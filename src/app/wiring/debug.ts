import { Debugger } from "../../services/debug/debugger";
import type { BaseServices } from "./base";
import type { ShellServices } from "./shell";

export interface DebugServices {
  debug: Debugger;
}

export function wireDebug({ host, shell }: BaseServices & ShellServices): DebugServices {
  return { debug: new Debugger(host, shell) };
}
