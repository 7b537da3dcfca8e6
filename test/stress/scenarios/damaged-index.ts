import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { indexFolderOf } from "../../../src/index/graph/store/location";
import { makeFolder, removeFolder } from "../../support/folders";
import type { Scenario } from "../support/scenario";
import { callsInNewIndex, Workbench } from "../support/workbench";

const damages: Record<string, (bytes: Buffer) => Buffer | undefined> = {
  "overwriting all but the start of": (bytes) => bytes.fill("damage", Math.min(bytes.length >> 1, 8192)),
  "cutting short": (bytes) => bytes.subarray(0, bytes.length >> 1),
  "overwriting the start of": (bytes) => bytes.fill("damage", 0, Math.min(bytes.length, 100)),
  emptying: () => Buffer.alloc(0),
  deleting: () => undefined,
};

export default {
  title: "A damaged index",
  method: `Each kind of file in a project's index (the graph, the search stores, LanceDB's data and manifests) and the cache of embeddings is in turn overwritten after its start, cut short, overwritten at its start, emptied and deleted. With no command to repair it, the very next queries must give a new index's calls and a right answer by meaning. At the end, all that a person made must be there. A changed byte that leaves a store well formed is not detected, and not tried.`,
  limits: { minutes: 15, megabytes: 2000 },
  async run({ scaled, fault, figure }) {
    const bench = await Workbench.open(makeFolder(), 40, fault);
    const expected = await callsInNewIndex(bench.root);
    await bench.checkIndex("no damage", expected);
    const derived = [indexFolderOf(bench.home, bench.root), path.join(bench.home, "embeddings")];
    const copies = derived.map((folder) => {
      const copy = makeFolder();
      cpSync(folder, copy, { recursive: true });
      return copy;
    });
    const files = derived
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .map((entry) => path.join(entry.parentPath, entry.name))
      .filter((file) => statSync(file).isFile() && statSync(file).size > 0);
    // LanceDB's files and the stages' marks are many and alike, so those of one folder are one kind.
    const kinds = Map.groupBy(files, (file) =>
      path.relative(bench.home, /\.lance|\.done$/.test(file) ? path.dirname(file) : file.replace(/-(wal|shm)$/, "")),
    );

    let cases = 0;
    for (const [how, damage] of Object.entries(damages).slice(0, scaled(5))) {
      for (const [kind, members] of kinds) {
        for (const [at, folder] of derived.entries()) {
          removeFolder(folder);
          cpSync(copies[at]!, folder, { recursive: true });
        }
        for (const file of members) {
          const bytes = damage(readFileSync(file));
          if (bytes) writeFileSync(file, bytes);
          else rmSync(file);
        }
        await bench.checkIndex(`${how} ${kind}`, expected);
        cases++;
      }
    }
    figure("Kinds of file", kinds.size);
    figure("Cases of damage", cases);
    figure("Things that a person made, checked", await bench.checkStores("the damage"));
  },
} satisfies Scenario;
