import * as vscode from "vscode";

const backlogLimit = 200_000;

/** A terminal that only shows. The process belongs to the shell service, so no shell integration is needed. */
export class MirrorTerminal {
  closed = false;
  private readonly output = new vscode.EventEmitter<string>();
  private readonly terminal: vscode.Terminal;
  private atLineStart = true;
  /** What was written before the editor opened the terminal, which would drop it. */
  private backlog: string | undefined = "";
  private stop: (() => void) | undefined;

  /** The name is for good, since the editor loses a rename that comes while a terminal opens. */
  constructor(name: string) {
    this.terminal = vscode.window.createTerminal({
      name,
      iconPath: new vscode.ThemeIcon("hubot"),
      isTransient: true,
      pty: {
        onDidWrite: this.output.event,
        open: () => {
          this.output.fire(this.backlog ?? "");
          this.backlog = undefined;
        },
        close: () => {
          this.closed = true;
          this.stop?.();
          this.output.dispose();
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
    this.terminal.show();
  }

  dispose(): void {
    this.terminal.dispose();
  }

  begin(title: string, stop: () => void): void {
    this.stop = stop;
    this.write(`\x1b[1m$ ${title}\x1b[0m\n`);
  }

  end(summary: string): void {
    this.stop = undefined;
    this.write(`${this.atLineStart ? "" : "\n"}\x1b[0;2m${summary}\x1b[0m\n\n`);
  }

  write(text: string): void {
    this.atLineStart = text.endsWith("\n");
    const lines = text.replace(/\r?\n/g, "\r\n");
    if (this.backlog === undefined) this.output.fire(lines);
    else this.backlog = (this.backlog + lines).slice(-backlogLimit);
  }
}
