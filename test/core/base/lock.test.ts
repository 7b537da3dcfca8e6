import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { isLocked, LockTimeoutError, tryLock, withLock } from "../../../src/base/lock";
import { tempFolder } from "../../support/folders";

function inOtherProcess(code) {
  const module = pathToFileURL(path.resolve("src/base/lock.ts")).href;
  const script = `const { tryLock, withLock } = await import(${JSON.stringify(module)}); const fs = await import("node:fs"); ${code}`;
  const child = spawn(process.execPath, ["--no-warnings", "--import", "tsx", "--input-type=module", "-e", script]);
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

test("a lock lasts while its holder is paused, and ends when the holder dies", async () => {
  const target = path.join(tempFolder({}), "data");
  const holder = inOtherProcess(
    `globalThis.lock = tryLock(${JSON.stringify(target)}); console.log("held"); setInterval(() => {}, 1000);`,
  );
  await once(holder.stdout, "data");
  if (process.platform !== "win32") holder.kill("SIGSTOP");
  expect(isLocked(target)).toBe(true);
  await expect(withLock(target, () => 1, AbortSignal.timeout(50))).rejects.toThrow(LockTimeoutError);
  holder.kill("SIGKILL");
  await once(holder, "exit");
  expect(await withLock(target, () => 1)).toBe(1);
});

test("processes and tasks take turns, and leave no file behind", async () => {
  const folder = tempFolder({ count: "0" });
  const file = path.join(folder, "count");
  const script = `const file = ${JSON.stringify(file)};
    const add = async () => fs.promises.writeFile(file, String(Number(await fs.promises.readFile(file, "utf8")) + 1));
    await Promise.all([1, 2].map(async () => { for (let i = 0; i < 25; i++) await withLock(file, add); }));`;
  await Promise.all([1, 2, 3].map(() => once(inOtherProcess(script), "exit")));
  expect(readFileSync(file, "utf8")).toBe("150");
  expect(readdirSync(folder)).toEqual(["count"]);
});

test("a damaged lock file does not keep anyone out", () => {
  const folder = tempFolder({});
  writeFileSync(path.join(folder, ".data.lock"), "damaged ".repeat(100));
  const lock = tryLock(path.join(folder, "data"));
  expect(tryLock(path.join(folder, "data"))).toBeUndefined();
  lock.release();
  expect(isLocked(path.join(folder, "data"))).toBe(false);
});
