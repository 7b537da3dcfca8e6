import { Emitter } from "../../base/events";
import { shorten } from "../../base/words";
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
  private shared: MirrorTerminal[] = [];
  private ofJobs: MirrorTerminal[] = [];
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

  mirror(command: string, stop: () => void, isJob: boolean): TerminalMirror {
    const terminal = isJob ? this.terminalForJob(command) : this.sharedTerminal();
    const shown: ShownCommand = { id: ++this.lastId, command, terminal, inBackground: false, stop };
    this.running.add(shown);
    this.last = terminal;
    terminal.begin(command, stop);
    return {
      write: (text) => terminal.write(text),
      moveToBackground: () => {
        if (!this.running.has(shown)) return;
        shown.inBackground = true;
        this.changes.fire();
      },
      end: (summary) => {
        terminal.end(summary);
        this.running.delete(shown);
        if (shown.inBackground) this.changes.fire();
      },
    };
  }

  /** It shows one command at a time, and is used again when that has ended. */
  private sharedTerminal(): MirrorTerminal {
    const terminal = this.shared.find(({ busy, closed }) => !busy && !closed) ?? new MirrorTerminal("CodeBuddy");
    this.shared = [...this.shared.filter((other) => !other.closed && other !== terminal), terminal];
    return terminal;
  }

  /** It stays until the job has ended and another starts. A tab shows few letters, so the command comes first. */
  private terminalForJob(command: string): MirrorTerminal {
    for (const old of this.ofJobs) if (!old.busy) old.dispose();
    const terminal = new MirrorTerminal(`${shorten(command.replace(/\s+/g, " "), 40)} (CodeBuddy)`);
    this.ofJobs = [...this.ofJobs.filter(({ busy }) => busy), terminal];
    return terminal;
  }
}
