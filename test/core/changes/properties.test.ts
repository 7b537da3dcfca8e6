import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { Blobs } from "../../../src/services/changes/store/blobs";
import { UndoDatabase } from "../../../src/services/changes/store/database";
import {
  applyChanges,
  applySplices,
  diffLines,
  keepLineEndings,
  splicesBetween,
  linesWithEndings,
  toLineFeeds,
} from "../../../src/services/changes/text/lines";
import { merge } from "../../../src/services/changes/text/merge";
import { patchToEdits } from "../../../src/services/changes/text/patch";
import { tempFolder } from "../../support/folders";
import { openEditing } from "./support";

const seed = 20_240_611;
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 40, size: "max" });
const anyText = textOf("a", "b", " ", "😀", "😁", "\n", "\n", "\r\n", "\r");

test("for any file, encoding and edit, other bytes stay and undo gives the exact bytes back", async () => {
  const { write, replace, bytes, undo, core } = await openEditing({});
  const forms = fc.constantFrom(
    { encoding: "utf8", mark: "", extra: ["é", "😀"], damage: [] },
    { encoding: "utf8", mark: "\ufeff", extra: ["é", "表"], damage: [0xff, 0x20, 0xe2, 0x82, 0x20] },
    { encoding: "utf16le", mark: "\ufeff", extra: ["é", "😀"], damage: [] },
    { encoding: "utf16be", mark: "\ufeff", extra: ["ß", "表"], damage: [] },
    { encoding: "cp1252", mark: "", extra: ["è", "€"], damage: [0x81, 0x20] },
    { encoding: "shiftjis", mark: "", extra: ["表", "あ"], damage: [0xed, 0x40, 0x20] },
  );
  const cases = forms.chain((form) => {
    const side = textOf("a", "b", " ", "\t", "$&", "\n", "\r\n", "\r", ...form.extra);
    return fc.record({
      form: fc.constant(form),
      head: side,
      tail: side,
      fresh: textOf("x", "$1", "y\n"),
      damaged: fc.boolean(),
    });
  });
  let turn = 0;
  await fc.assert(
    fc.asyncProperty(cases, async ({ form, head, tail, fresh, damaged }) => {
      const encode = (text: string) => iconv.encode(text, form.encoding, { addBOM: false });
      const damage = Buffer.from(damaged ? form.damage : []);
      const [prefix, suffix] = [
        Buffer.concat([encode(form.mark + head), damage, encode(" <")]),
        Buffer.concat([encode("> "), damage, encode(tail)]),
      ];
      const before = Buffer.concat([prefix, encode("TARGET"), suffix]);
      write({ f: before });
      expect((await replace("f", "TARGET", fresh, `turn ${++turn}`)).outcome).toBe("ok");
      const after = bytes("f");
      expect([after.subarray(0, prefix.length), after.subarray(-suffix.length)]).toEqual([prefix, suffix]);
      expect(toLineFeeds(iconv.decode(after.subarray(prefix.length, -suffix.length), form.encoding))).toBe(fresh);
      await undo(`turn ${turn}`);
      expect(bytes("f")).toEqual(before);
      await core.checkpoints.redo();
      expect(bytes("f")).toEqual(after);
    }),
    { seed, numRuns: 60 },
  );
});

test("line changes and splices lead from any text to any other", async () => {
  await fc.assert(
    fc.property(anyText, anyText, (before, after) => {
      const [olds, news] = [linesWithEndings(before), linesWithEndings(after)];
      expect(applyChanges(olds, news, diffLines(olds, news))).toBe(after);
      const splices = splicesBetween(before, after);
      expect(applySplices(before, splices)).toBe(after);
      expect(splices.every(({ text }) => text.isWellFormed())).toBe(true);
    }),
    { seed, numRuns: 500 },
  );
});

test("a text that is given back with LF endings regains its own", async () => {
  await fc.assert(
    fc.property(anyText, (text) => keepLineEndings(text, toLineFeeds(text)) === text),
    { seed, numRuns: 500 },
  );
});

test("changes to different lines always merge, and different changes to one line never do", async () => {
  const owners = fc.array(fc.constantFrom("same", "same", "ours", "theirs", "both"), { maxLength: 15 });
  await fc.assert(
    fc.property(owners, (lines) => {
      const version = (...sides: string[]) =>
        lines
          .map((owner, i) => `${i} ${sides.includes(owner) ? owner + (owner === "both" ? sides[0] : "") : ""}\n`)
          .join("");
      const { text, conflicts } = merge(version(), version("ours", "both"), version("theirs", "both"));
      expect(conflicts.length > 0).toBe(lines.includes("both"));
      if (!conflicts.length) expect(text).toBe(version("ours", "theirs"));
    }),
    { seed, numRuns: 500 },
  );
});

test("any diff that a diff library writes is applied exactly", async () => {
  const text = textOf("a\n", "b\n", "c", "\n", "  d\n", "-- e\n");
  await fc.assert(
    fc.asyncProperty(text, text, fc.nat(3), async (before, after, context) => {
      fc.pre(before !== after);
      const [edit] = patchToEdits(createTwoFilesPatch("a/f", "b/f", before, after, "", "", { context }));
      expect(edit?.kind === "update" && (await edit.update(before)).text).toBe(after);
    }),
    { seed, numRuns: 500 },
  );
});

test("the store gives back any content", async () => {
  const database = new UndoDatabase(tempFolder());
  const blobs = new Blobs(database);
  await fc.assert(
    fc.property(fc.uint8Array({ maxLength: 3000, size: "max" }), fc.integer({ min: 1, max: 100 }), (unit, times) => {
      const bytes = Buffer.concat(Array(times).fill(unit));
      return blobs.get(blobs.put(bytes))!.equals(bytes);
    }),
    { seed, numRuns: 40 },
  );
  database.close();
});
