import path from "node:path";
import { z } from "zod";
import { ToolError } from "../../../src/base/errors";
import { patchToEdits } from "../../../src/services/changes/text/patch";
import { prepareCypher } from "../../../src/index/graph/cypher/run";
import { graphFileIn, indexFolderOf } from "../../../src/index/graph/store/location";
import { parseFrontMatter } from "../../../src/services/knowledge/front-matter";
import { runners } from "../../../src/services/testing/detect";
import { makeFolder, writeFiles } from "../../support/folders";
import { decider } from "../../core/permissions/support";
import { sampleProject } from "./sample-project";
import { callsIn } from "./workbench";

export interface FuzzedParser {
  name: string;
  /** Sound inputs, which are mutated. */
  samples: string[];
  /** False, or a thrown `ToolError`, is a clear refusal. */
  accepts(input: string): unknown;
}

const cypher = [
  "MATCH (f:Function)-[c:CALLS*1..3]->(g {name: 'step1'}) WHERE f.name STARTS WITH 'st' AND NOT f.is_exported RETURN DISTINCT f.name AS n ORDER BY n DESC SKIP 1 LIMIT 5",
  "MATCH (f)-[:CALLS|IMPORTS]->() WITH f, count(*) AS n WHERE n >= 1 RETURN f, n, collect(f.name), sum(n) / 2 % 3",
  'UNWIND [1, 2.5, null, "a"] AS x RETURN CASE WHEN x IS NULL THEN -1 ELSE toString(x) END AS y UNION ALL RETURN size(split("a,b", ",")) AS y',
  "MATCH (f) OPTIONAL MATCH (f)<-[r]-(g) WHERE g.name =~ 'st.*' OR EXISTS { (g)-[:CALLS]->() } RETURN type(r), labels(g), substring(f.name, 1, 2), coalesce(g.name, '') IN ['a']",
];

const patches = [
  "diff --git a/a.ts b/a.ts\nindex 1234567..89abcde 100644\n--- a/a.ts\n+++ b/a.ts\n@@ -1,3 +1,3 @@ head\n one\n-two\n+2\n three\n\\ No newline at end of file\n",
  'diff --git "a/caf\\303\\251.ts" b/b.ts\nsimilarity index 90%\nrename from "caf\\303\\251.ts"\nrename to b.ts\nold mode 100644\nnew mode 100755\n',
  "--- /dev/null\t2020-01-01 00:00:00\n+++ b/new.ts\n@@ -0,0 +1,2 @@\n+one\n+two\n--- a/old.ts\n+++ /dev/null\n@@ -1 +0,0 @@\n-gone\n",
  "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n@@ function f\n one\n-two\n+2\n*** Add File: c.ts\n+new\n*** Delete File: d.ts\n*** End Patch\n",
];

/** They are only judged, never run. */
const commands = [
  `cd src && A=1 env B="$A" npm test -- --grep 'a b' 2>&1 | tee out.log; echo $(ls *.{ts,js}) \`pwd\` > ~/x || true &`,
  "for f in src/**/*.ts; do if [ -f \"$f\" ]; then sed -i 's/a/b/' ${f%.ts}; fi; done\ncat <<EOF | sort\n$HOME\nEOF\n",
  `bash -c "git -C . log --oneline | xargs -n 1 timeout 5 echo $'\\x41'"; f() { find . -name a -exec cat {} \\; ; }; case $1 in a) (f) ;; esac`,
];

const stack = "Error: no\\n    at f (/p/a.test.js:3:9)";
const reports = [
  `{"numPassedTests":1,"numPendingTests":0,"testResults":[{"name":"/p/a.test.js","status":"failed","message":"","assertionResults":[{"fullName":"a b","title":"b","ancestorTitles":["a"],"status":"failed","failureMessages":["${stack}"]}]}]}`,
  `{"stats":{"passes":1,"pending":0},"failures":[{"fullTitle":"a b","file":"/p/a.js","err":{"message":"no","stack":"${stack}","expected":1,"actual":2}}]}`,
  `<?xml version="1.0"?><testsuites><testsuite name="s"><testcase classname="a.B" name="c" file="a.py" line="3"><failure message="expected: &lt;1&gt; but was: &lt;2&gt;"><![CDATA[E assert 1 == 2\na.py:4: AssertionError\n\tat a.B.c(B.java:4)]]></failure></testcase><testcase name="d"><skipped/></testcase></testsuite></testsuites>`,
  `{"Action":"output","Package":"p","Test":"TestA/b","Output":"    a_test.go:7: got 1\\n"}\n{"Action":"fail","Package":"p","Test":"TestA/b"}\n{"Action":"pass","Package":"p","Test":"TestC"}\n./a.go:3:1: undefined: x\n`,
  "failures:\n\n---- a::b stdout ----\nthread 'a::b' panicked at src/a.rs:3:5:\nassertion failed\n  left: 1\n right: 2\n\nfailures:\n    a::b\n\ntest result: FAILED. 1 passed; 1 failed; 0 ignored\n",
  "error[E0425]: cannot find value\n --> src/a.rs:2:5\n  |\n[ERROR] /p/A.java:[3,9] cannot find symbol\n",
];

const frontMatter = [
  "---\nname: review\ndescription: Use when: a change is ready\ntools: [read, edit]\n---\n# Body\n",
  "\ufeff---\r\nname: &a 'x'\r\ndescription: >-\r\n  folded\r\n  text\r\ntools:\r\n  - *a\r\n  - !!str 1\r\nmore: {a: {b: ~}}\r\n...\r\nBody",
];
const header = z.looseObject({ name: z.string(), description: z.string(), tools: z.array(z.string()).optional() });

export async function fuzzedParsers(): Promise<FuzzedParser[]> {
  const [root, home] = [makeFolder(sampleProject(6)), makeFolder()];
  await callsIn(root, home);
  const graph = graphFileIn(indexFolderOf(home, root));
  const decide = decider(root, path.join(home, "user"));
  const readReports = (input: string) => {
    writeFiles(root, { "target/surefire-reports/TEST-a.xml": input });
    const read = runners.map((runner) => {
      try {
        return runner.read({ folder: root, output: input, report: input, startedAt: 0 });
      } catch (error) {
        // A runner may throw on a report that makes no sense, and its caller explains that.
        if (error instanceof TypeError || error instanceof RangeError || error instanceof ToolError) throw error;
      }
    });
    return read.some((report) => report?.failures.length);
  };
  return [
    {
      name: "Cypher",
      samples: cypher,
      accepts: (input) => prepareCypher(input).run(graph, { limit: 50, offset: 0 }, { milliseconds: 1000 }),
    },
    { name: "Patches", samples: patches, accepts: patchToEdits },
    { name: "Commands", samples: commands, accepts: (input) => decide(input) },
    { name: "Test reports", samples: reports, accepts: readReports },
    {
      name: "Front matter",
      samples: frontMatter,
      accepts: (input) => parseFrontMatter(input, header).kind === "parsed",
    },
  ];
}
