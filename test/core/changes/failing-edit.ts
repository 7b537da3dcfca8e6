// Makes one multi-file edit, and fails at the nth call that changes the disk: `node THIS ROOT HOME kill|full N`.
import fs from "node:fs/promises";
import { wireChange } from "../../../src/app/wiring/changes";
import { UndoDatabase } from "../../../src/services/changes/store/database";
import { Workspace } from "../../../src/workspace/workspace";

const [root, home, failure, failAt] = process.argv.slice(2) as [string, string, string, string];
const host: any = { settings: { get: (setting: any) => setting.default, fileEncoding() {} }, log() {}, notify() {} };
const workspace = new Workspace([{ name: "w", path: root }], home);
const { changes } = await wireChange({ host, workspace, gate: { needsReview: () => false } as any });

let calls = 0;
function sabotage(owner: any, names: string[], needsSpace: boolean) {
  for (const name of names) {
    const real = owner[name];
    owner[name] = function (...args: unknown[]) {
      if (failure === "kill" && ++calls === Number(failAt)) process.kill(process.pid, "SIGKILL");
      // A full disk stays full.
      if (failure === "full" && needsSpace && ++calls >= Number(failAt))
        throw Object.assign(new Error("no space"), { code: "ENOSPC" });
      return real.apply(this, args);
    };
  }
}
const handle = await fs.open(root + "/a");
await handle.close();
sabotage(Object.getPrototypeOf(handle), ["writeFile"], true);
sabotage(fs, ["open", "link", "copyFile", "mkdir"], true);
sabotage(fs, ["rename", "unlink", "rm"], false);
const run = UndoDatabase.prototype.run;
const commit = { run };
sabotage(commit, ["run"], true);
UndoDatabase.prototype.run = function (sql, ...values) {
  (sql.includes("INTO meta") ? commit.run : run).call(this, sql, ...values);
};

const caller: any = {
  agent: "main",
  conversationId: "c",
  turnId: "turn",
  signal: new AbortController().signal,
  user: { showApplied() {} },
};
await changes
  .propose(
    "Change",
    [
      { kind: "write", path: "a", text: "new\n" },
      { kind: "move", path: "b", to: "deep/c" },
    ],
    caller,
  )
  .then(
    () => console.log("done"),
    (error) => console.log(error.message),
  );
