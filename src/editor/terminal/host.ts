import { Emitter } from "../../base/events";
import type { TerminalHost, TerminalMirror } from "../../host/terminal";
import { MirrorTerminal } from "./mirror-terminal";

export interface ShownCommand {
  id: number;
  command: string;
  terminal: MirrorTerminal;
  inBackground: boolean;
  stop(): void;
}

/** The terminals that show this window's commands, those of worktrees too. */
export class Terminals implements TerminalHost {
  private readonly changes = new Emitter<void>();
  /** A command went into the background, or ended there. */
  readonly onDidChangeJobs = this.changes.event;
  private terminals: MirrorTerminal[] = [];
  private readonly running = new Set<ShownCommand>();
  private last?: MirrorTerminal;
  private lastId = 0;

  get jobs(): ShownCommand[] {
    return [...this.running].filter(({ inBackground }) => inBackground);
  }

  /** The terminal of the newest command that still runs, or else of the last one. */
  get latest(): MirrorTerminal | undefined {
    return [this.last, ...[...this.running].map(({ terminal }) => terminal)].findLast((one) => one && !one.closed);
  }

  mirror(command: string, stop: () => void): TerminalMirror {
    this.terminals = this.terminals.filter(({ closed }) => !closed);
    // A terminal shows one command at a time, and is used again when that has ended.
    const terminal = this.terminals.find(({ busy }) => !busy) ?? new MirrorTerminal();
    if (!this.terminals.includes(terminal)) this.terminals.push(terminal);
    const shown: ShownCommand = { id: ++this.lastId, command, terminal, inBackground: false, stop };
    this.running.add(shown);
    this.last = terminal;
    terminal.begin(command, stop);
    return {
      write: (text) => terminal.write(text),
      moveToBackground: () => {
        if (!this.running.has(shown)) return;
        shown.inBackground = true;
        terminal.nameAfter(command);
        this.changes.fire();
      },
      end: (summary) => {
        terminal.end(summary);
        this.running.delete(shown);
        if (shown.inBackground) this.changes.fire();
      },
    };
  }
}
