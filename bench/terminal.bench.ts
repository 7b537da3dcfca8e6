import { spawn } from "node:child_process";
import { once } from "node:events";
import { createCore } from "../src/app/create-core";
import { createHeadlessHost } from "../src/cli/headless-host";
import { alreadyApproved } from "../src/host/standing-answers";
import { runTerminalCommand } from "../src/tools/terminal/run-terminal-command";
import { makeFolder, removeFolder } from "../test/support/folders";
import { paired, ratioRow, type Benchmark } from "./support/benchmark";

const megabyte = 1024 * 1024;

async function peakMemory(work: () => Promise<unknown>) {
  let peak = process.memoryUsage.rss();
  const timer = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5);
  await work().finally(() => clearInterval(timer));
  return Math.max(peak, process.memoryUsage.rss()) / megabyte;
}

export default {
  title: "Terminal",
  method: [
    "`echo hi` is timed against Node's bare `spawn` of the same shell, with its output read. The two take turns, and",
    "the figure is the median of at least 150 runs. The first row is the gate's judgement and the tool; the second is the whole",
    "pipeline, which adds the audit record and the checkpoint that makes the command undoable, here on an empty folder.",
    "Memory is the process's peak resident size while `yes` prints 1 GB, against the same for 10 MB.",
  ].join(" "),
  async run() {
    const [root, home] = [makeFolder(), makeFolder()];
    const core = await createCore(
      createHeadlessHost({ workspace: root, trustWorkspace: false, env: { ...process.env, CODEBUDDY_HOME: home } }),
    );
    const signal = new AbortController().signal;
    let turn = 0;
    const caller = () => ({
      agent: "cli",
      conversationId: "bench",
      turnId: `turn-${turn++}`,
      user: alreadyApproved,
      signal,
    });
    const bare = async () => {
      const child = spawn(core.shell.dialect.path, core.shell.dialect.commandArguments("echo hi"), { cwd: root });
      for (const stream of [child.stdout, child.stderr]) stream.resume();
      await once(child, "close");
    };
    const tool = async (command: string) => {
      const [args, who] = [{ command }, caller()];
      const accesses = await runTerminalCommand.access!(args, core);
      const grant = await core.gate.authorize({ ...runTerminalCommand, args, accesses }, who);
      const result = await runTerminalCommand.run(args, {
        ...core,
        caller: who,
        signal,
        grant,
        emit() {},
        authorize: async () => grant,
      });
      if (typeof result === "string" || result.isError) throw new Error(`${command} failed: ${JSON.stringify(result)}`);
    };
    const pipeline = async () => {
      const { outcome, text } = await core.tools.call("run_terminal_command", { command: `echo hi ${turn}` }, caller());
      if (outcome !== "ok") throw new Error(text);
    };
    const print = (megabytes: number) =>
      peakMemory(() => tool(`yes 'a line of output' | head -c ${megabytes * megabyte}`));

    try {
      core.gate.choose({ mode: "full" });
      await paired(30, () => tool("echo hi"), bare);
      const rows = [
        ratioRow("A trivial command", ...(await paired(300, () => tool("echo hi"), bare)), "ms", 1.5),
        ratioRow("The same, audited and checkpointed", ...(await paired(150, pipeline, bare)), "ms", 1.5),
      ];
      const little = await print(10);
      rows.push(ratioRow("Peak memory, printing 1 GB", await print(1024), little, "MB", 1.1));
      return { rows };
    } finally {
      await core.dispose();
      [root, home].forEach(removeFolder);
    }
  },
} satisfies Benchmark;
