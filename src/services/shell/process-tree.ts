import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  marked: boolean;
}

const graceMs = 1000;

/**
 * Ends a process, its group and its descendants: politely, then by force. `mark` is text in the environment that they
 * inherit, by which those are found that left the group and lost their parent, as daemons do.
 */
export async function endProcessTree(pid: number | undefined, mark?: string): Promise<void> {
  if (process.platform === "win32") {
    if (pid)
      await promisify(execFile)("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }).catch(
        () => undefined,
      );
    return;
  }
  let members = new Set<number>(pid ? [pid] : []);
  const deadline = Date.now() + graceMs;
  for (let round = 0; Date.now() < deadline + 2 * graceMs; round++) {
    members = treeOf(await listProcesses(mark), members, pid);
    if (members.size === 0) return;
    if (round === 0) for (const member of members) signal(member, "SIGTERM");
    else if (Date.now() > deadline) for (const member of members) signal(member, "SIGKILL");
    await sleep(Math.min(100, 10 * (round + 1)));
  }
}

export function groupIsAlive(pid: number): boolean {
  return process.platform !== "win32" && signal(-pid, 0);
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

function treeOf(rows: ProcessRow[], known: Set<number>, leader: number | undefined): Set<number> {
  const tree = new Set(
    rows.filter((row) => known.has(row.pid) || row.group === leader || row.marked).map((row) => row.pid),
  );
  for (const member of tree) for (const row of rows) if (row.parent === member) tree.add(row.pid);
  tree.delete(process.pid);
  return tree;
}

/** Every process that still runs. */
async function listProcesses(mark: string | undefined): Promise<ProcessRow[]> {
  if (process.platform === "linux")
    return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? readProcess(name, mark) : []));
  const columns = "pid=,ppid=,pgid=,stat=,command=";
  const { stdout } = await promisify(execFile)("/bin/ps", ["-AEww", "-o", columns], { maxBuffer: 2 ** 27 });
  return stdout.split("\n").flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith("Z")) return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), marked: !!mark && line.includes(mark) };
  });
}

function readProcess(pid: string, mark: string | undefined): ProcessRow[] {
  const read = (file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "latin1");
    } catch {
      return "";
    }
  };
  const stat = read("stat");
  // The name before these fields is in brackets, and may hold anything.
  const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!stat || state === "Z") return [];
  return [
    {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      marked: !!mark && read("environ").includes(mark),
    },
  ];
}
