import { spawn, type ChildProcess } from "node:child_process";
import type { Socket } from "node:net";

const script = `
while read -r line; do groups=$line; done
[ -z "$groups" ] && exit
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

/**
 * Ends the commands' process groups if this process dies without the chance to, as when a window is killed. It is a
 * small shell that is told the live groups, and acts when its input closes.
 */
export class Reaper {
  private readonly groups = new Set<number>();
  private child: ChildProcess | undefined;

  watch(group: number): void {
    this.groups.add(group);
    this.tell();
  }

  forget(group: number): void {
    if (this.groups.delete(group)) this.tell();
  }

  dispose(): void {
    this.groups.clear();
    this.child?.stdin?.end("\n");
    this.child = undefined;
  }

  private tell(): void {
    if (process.platform === "win32") return;
    (this.child ??= startReaper()).stdin?.write(`${[...this.groups].join(" ")}\n`);
  }
}

function startReaper(): ChildProcess {
  const env = { PATH: process.env.PATH };
  const child = spawn("/bin/sh", ["-c", script], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.on("error", () => undefined).unref();
  (child.stdin as Socket).on("error", () => undefined).unref();
  return child;
}
