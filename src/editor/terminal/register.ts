import { ToolError } from "../../base/errors";
import { jobsChanged, listJobs, showJob, stopJob } from "../../protocol/chat";
import type { EditorApp } from "../app";
import { registerCommand } from "../host/commands";
import { Terminals, type ShownCommand } from "./host";

export function register({ core: { host }, sidebar, subscriptions }: EditorApp): void {
  const terminals = host.editor?.terminal;
  if (!(terminals instanceof Terminals)) return;
  const job = (id: number): ShownCommand => {
    const found = terminals.jobs.find((one) => one.id === id);
    if (!found) throw new ToolError("That command has ended.");
    return found;
  };
  sidebar.handle(listJobs, () => terminals.jobs.map(({ id, command }) => ({ id, command })));
  sidebar.handle(showJob, ({ id }) => job(id).terminal.show());
  sidebar.handle(stopJob, ({ id }) => job(id).stop());
  subscriptions.push(
    terminals.onDidChangeJobs(() => sidebar.emit(jobsChanged, undefined)),
    registerCommand("showTerminal", () => {
      if (terminals.latest) terminals.latest.show();
      else host.notify("info", "CodeBuddy has no terminal open. One opens when it runs a command.");
    }),
  );
}
