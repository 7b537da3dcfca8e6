import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { expect, test } from "vitest";
import { editorPort } from "../../../scripts/bootstrap/editor-port.mjs";
import { tempFolder } from "../../support/folders";

test("npm start keeps the port of its first run, though the usual one was taken then", async () => {
  const [profile, other] = [tempFolder(), createServer()];
  await once(other.listen(0, "127.0.0.1"), "listening");
  const usual = (other.address() as AddressInfo).port;
  const { own } = await editorPort(profile, usual);
  expect(own).not.toBe(usual);
  await once(other.close(), "close");
  expect(await editorPort(profile, usual)).toEqual({ port: own, own });
});
