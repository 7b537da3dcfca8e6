import { z } from "zod";
import type { SecurityFinding } from "../../index/analysis/taint/scan";
import { count } from "../../base/words";
import { lines } from "../graph/format";
import { askIndex, pageArgs, targetArgs, type IndexContext } from "../graph/shared";
import { defineTool } from "../tool";
import { footer, runArgs, showHistory } from "./shared";

function describe({ severity, message, cwe, path, line, flow, advice }: SecurityFinding): string {
  const steps = flow.map((step) => `  ${step.path}:${step.line} ${step.note}`);
  return lines(
    `[${severity}] ${path}:${line} ${message} (CWE-${cwe})`,
    flow.length > 1 && steps,
    `  > ${flow.at(-1)?.code}`,
    `  Fix: ${advice}`,
  );
}

export const scanSecurity = defineTool({
  name: "scan_security",
  group: "analysis",
  effect: "read",
  effectOf: ({ recordRun }) => (recordRun ? "note" : "read"),
  description:
    "Follow untrusted input to SQL, command, path, code, HTML and request sinks, across functions and files, in JavaScript, TypeScript and Python.",
  input: z.object({ includeTests: z.boolean().default(false), ...runArgs, ...pageArgs(20), ...targetArgs }),
  display: { icon: "shield", label: "Security scan" },
  aliases: ["bb_security"],
  run: (args, context: IndexContext) => {
    if (args.history) return showHistory(context, "scan_security", args);
    const { includeTests, recordRun, limit, offset } = args;
    return askIndex(context, "scanSecurity", { includeTests, recordRun, limit, offset }, args, (scan) =>
      lines(
        scan.total
          ? `${count(scan.total, "finding")} in ${count(scan.scannedFiles, "scanned file")}.`
          : `No flow from a known source to a known sink in ${count(scan.scannedFiles, "scanned file")}. Other kinds of flaw are not looked for.`,
        scan.findings.map(describe),
        footer(scan, scan.findings),
        scan.notes,
        recordRun && "The run was recorded.",
      ),
    );
  },
});
