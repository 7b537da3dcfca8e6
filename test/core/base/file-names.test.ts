import { expect, test } from "vitest";
import { decodeFileName, nativePath } from "../../../src/base/file-names";

test.skipIf(process.platform === "win32")("a name comes back as its bytes, and no surrogate becomes a slash", () => {
  for (const hex of ["636166e9", "ff80", "f09f92a9", "f09f92", "f0908280e9"]) {
    const bytes = Buffer.from(hex, "hex");
    expect(Buffer.from(nativePath(decodeFileName(bytes)))).toEqual(bytes);
  }
  expect(nativePath("a\udc2fb\ud800").toString()).toBe("a\ufffdb\ufffd");
});
