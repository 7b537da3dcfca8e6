/** Shows the agent's commands in the editor's terminal. */
export interface TerminalHost {
  /** Shows a command that starts, without taking focus. `stop` is for when the user presses Ctrl+C or closes the view. */
  mirror(title: string, stop: () => void, isJob: boolean): TerminalMirror;
}

export interface TerminalMirror {
  write(text: string): void;
  /** The command goes on after its call has answered, so the user needs a way to find and stop it. */
  moveToBackground(): void;
  /** `summary` says how the command ended. */
  end(summary: string): void;
}
