import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { readRows, score } from "./call-graph/score.mjs";
import type { Benchmark, Row } from "./support/benchmark";
import { callGraphFolder, corpus } from "./support/corpora";
import { installPeer, peerName, peerVersion, type Peer } from "./support/peer";

const cli = path.join(import.meta.dirname, "..", "dist", "cli.js");
const targets = { precision: 0.99, recall: 0.98 };

function node(args: string[], cwd: string, env: NodeJS.ProcessEnv) {
  return execFileSync(process.execPath, args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

function ourEdges(folder: string, home: string) {
  const env = { ...process.env, CODEBUDDY_HOME: home };
  node([cli, "index", "--no-embeddings"], folder, env);
  return node([cli, "export", "calls"], folder, env);
}

function peerEdges(folder: string, { script, env }: Peer) {
  node([script, "init", "-y"], folder, env);
  return node([path.join(callGraphFolder, "peer-edges.mjs"), path.join(".codegraph", "codegraph.db")], folder, env);
}

function scored(name: string, edges: string) {
  const [truth, other] = ["", ".other"].map((part) =>
    readRows(path.join(callGraphFolder, "truth", `${name}${part}.jsonl.gz`)),
  );
  const rows = edges.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  return score(truth, other, rows).summary;
}

export default {
  title: "Call graph accuracy",
  method: `
How far the output of \`codebuddy export calls\` agrees with a compiler or type checker (TypeScript 5.9.3, pyright
1.1.414, go/types, javac 17, rustc 1.95, libclang 18 and the Roslyn of .NET 10), beside ${peerName} ${peerVersion} as
the baseline. Neither tool has a build or installed dependencies.
[bench/call-graph](../../bench/call-graph/README.md) has the corpora, the truth and the rules of scoring.

The misses of a package that is marked *unseen* have never been read. The others have been used to find kinds of miss,
so expect less on other code: most of all in Rust and C++ that is made by macros or chosen by build conditions.`,

  async run() {
    const peer = await installPeer();
    const corpora = JSON.parse(readFileSync(path.join(callGraphFolder, "corpora.json"), "utf8"));
    const rows: Row[] = [];
    for (const [name, { version, isUnseen }] of Object.entries<any>(corpora)) {
      const scratch = mkdtempSync(path.join(os.tmpdir(), "call-graph-"));
      try {
        const folder = path.join(scratch, name);
        cpSync(await corpus(name), folder, { recursive: true });
        const ours = scored(name, ourEdges(folder, path.join(scratch, "home")));
        const theirs = scored(name, peerEdges(folder, peer));
        for (const measure of ["precision", "recall"] as const) {
          rows.push({
            measure: `${name} ${version} (${isUnseen ? "unseen, " : ""}${ours.truth} calls), ${measure}`,
            ours: ours[measure].toFixed(3),
            baseline: theirs[measure].toFixed(3),
            target: `≥ ${targets[measure]}`,
            met: ours[measure] >= targets[measure],
          });
        }
      } finally {
        rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
      }
    }
    return { rows };
  },
} satisfies Benchmark;
