import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";

/** The port that listening on `wanted` gives, or undefined if it is taken. 0 asks for any. */
async function freePort(wanted) {
  const probe = createServer();
  try {
    await once(probe.listen(wanted, "127.0.0.1"), "listening");
  } catch {
    return undefined;
  }
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/**
 * The browser keeps keys, trust and layout by address, so a profile keeps the port of its first run. `own` is that
 * port, and `port` is another only while that one is taken.
 */
export async function editorPort(profile, usual = 8723) {
  const file = path.join(profile, "port");
  const kept = existsSync(file) && Number(readFileSync(file, "utf8"));
  const port = (await freePort(kept || usual)) ?? (await freePort(0));
  if (!kept) writeFileSync(file, `${port}\n`);
  return { port, own: kept || port };
}
