import { createHash, randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { downloadFromHub } from "../../../src/base/hugging-face";
import { tempFolder } from "../../support/folders";
import { serve } from "./support";

const weights = randomBytes(200_000);

/** Like Hugging Face, it redirects to storage and gives the checksum only with the redirect. */
async function hub(behaviour: { cutAfter?: number; ignoreRange?: boolean; corrupt?: boolean } = {}) {
  const starts: number[] = [];
  const HF_ENDPOINT = await serve((request, response) => {
    if (request.url === "/sample/model/resolve/main/onnx/model.onnx") {
      const etag = `"${createHash("sha256").update(weights).digest("hex")}"`;
      return response
        .writeHead(302, { location: "/blob", "x-linked-etag": etag, "x-linked-size": weights.length })
        .end();
    }
    if (request.url !== "/blob") return response.writeHead(404).end();
    const start = behaviour.ignoreRange ? 0 : Number(/\d+/.exec(request.headers.range ?? "0"));
    starts.push(start);
    const body = (behaviour.corrupt ? Buffer.alloc(weights.length) : weights).subarray(start);
    response.writeHead(start ? 206 : 200).end(body.subarray(0, behaviour.cutAfter));
  });
  const download = { model: "sample/model", file: "onnx/model.onnx", folder: tempFolder(), env: { HF_ENDPOINT } };
  return { download, starts, target: path.join(download.folder, "sample/model/onnx/model.onnx") };
}

test("downloads a file once, with progress, though two ask at the same time", async () => {
  const { download, starts, target } = await hub();
  const progress: unknown[] = [];
  const onProgress = (...report: unknown[]) => progress.push(report);
  await Promise.all([1, 2].map(() => downloadFromHub({ ...download, onProgress })));
  expect(readFileSync(target).equals(weights)).toBe(true);
  expect(progress.at(-1)).toEqual([200_000, 200_000]);
  expect(starts).toEqual([0]);
});

test("a download that is cut short leaves no file, says so, and resumes", async () => {
  const behaviour = { cutAfter: 50_000 };
  const { download, starts, target } = await hub(behaviour);
  await expect(downloadFromHub(download)).rejects.toThrow(/ended after 150000 of 200000 bytes.*resumes/);
  expect(existsSync(target)).toBe(false);
  await downloadFromHub(download);
  expect(starts).toEqual([0, 50_000, 100_000, 150_000]);
  expect(readFileSync(target).equals(weights)).toBe(true);
  expect(readdirSync(path.dirname(target))).toEqual(["model.onnx"]);
});

test("starts again when the server ignores the range", async () => {
  const behaviour: Parameters<typeof hub>[0] = { cutAfter: 50_000, ignoreRange: true };
  const { download, target } = await hub(behaviour);
  await expect(downloadFromHub(download)).rejects.toThrow("ended after");
  behaviour.cutAfter = undefined;
  await downloadFromHub(download);
  expect(readFileSync(target).equals(weights)).toBe(true);
});

test("refuses wrong bytes, an unknown model and a name that is a path", async () => {
  const { download, target } = await hub({ corrupt: true });
  await expect(downloadFromHub(download)).rejects.toThrow("checksum is wrong");
  expect(existsSync(target)).toBe(false);
  await expect(downloadFromHub({ ...download, model: "sample/other" })).rejects.toThrow(/HTTP 404.*model's name/);
  await expect(downloadFromHub({ ...download, model: "../up" })).rejects.toThrow("owner/name");
});
