import { expect, onTestFinished, test, vi } from "vitest";
import { eventually } from "../../support/chat";
import { openCore } from "../../support/core";

test("a hover's facts come from memory until a file changes, be it one that they do not name", async () => {
  const { core, write } = await openCore({ files: { "a.ts": "export function total() {}\n" } });
  const { signal } = new AbortController();
  await core.index.start(signal);
  // With the clock stopped, no answer expires by itself.
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const ask = () => core.index.factsAt({ path: "a.ts", line: 1, column: 17, text: "total" }, { signal });
  await eventually(async () => expect(await ask()).toBe(await ask()));

  write({ "b.ts": 'import { total } from "./a";\nexport const pay = () => total();\n' });
  await eventually(async () => expect((await ask()).result?.callers).toMatchObject([{ name: "pay" }]));
});
