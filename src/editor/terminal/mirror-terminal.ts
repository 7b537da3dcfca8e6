import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { shorten } from "../../base/words";

const idleName = "CodeBuddy";
const backlogLimit = 200_000;

/** A terminal that only shows. The process belongs to the shell service, so no shell integration is needed. */
export class MirrorTerminal {
  closed = false;
  private readonly output = new vscode.EventEmitter<string>();
  private readonly renames = new vscode.EventEmitter<string>();
  /** It is made once a job has named it, since the editor may undo a rename that comes while a terminal opens. */
  private readonly terminal = setImmediate().then(() => this.create());
  private name = idleName;
  private atLineStart = true;
  /** What was written before the editor opened the terminal, which would drop it. */
  private backlog: string | undefined = "";
  private stop: (() => void) | undefined;

  private create(): vscode.Terminal {
    return vscode.window.createTerminal({
      name: this.name,
      iconPath: new vscode.ThemeIcon("hubot"),
      isTransient: true,
      pty: {
        onDidWrite: this.output.event,
        onDidChangeName: this.renames.event,
        open: () => {
          // The editor sets the first name again just after this returns.
          setTimeout(() => this.renames.fire(this.name));
          this.output.fire(this.backlog ?? "");
          this.backlog = undefined;
        },
        close: () => {
          this.closed = true;
          this.stop?.();
          this.output.dispose();
          this.renames.dispose();
        },
        handleInput: (keys: string) => {
          if (keys.includes("\x03")) this.stop?.();
        },
      },
    });
  }

  get busy(): boolean {
    return this.stop !== undefined;
  }

  show(): void {
    void this.terminal.then((terminal) => terminal.show());
  }

  begin(title: string, stop: () => void): void {
    this.stop = stop;
    this.write(`\x1b[1m$ ${title}\x1b[0m\n`);
  }

  /** Until the command ends. */
  nameAfter(command: string): void {
    this.renames.fire((this.name = `${idleName}: ${shorten(command.replace(/\s+/g, " "), 40)}`));
  }

  end(summary: string): void {
    this.stop = undefined;
    this.write(`${this.atLineStart ? "" : "\n"}\x1b[0;2m${summary}\x1b[0m\n\n`);
    if (this.name !== idleName) this.renames.fire((this.name = idleName));
  }

  write(text: string): void {
    this.atLineStart = text.endsWith("\n");
    const lines = text.replace(/\r?\n/g, "\r\n");
    if (this.backlog === undefined) this.output.fire(lines);
    else this.backlog = (this.backlog + lines).slice(-backlogLimit);
  }
}
