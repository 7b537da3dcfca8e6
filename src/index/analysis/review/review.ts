import { ToolError } from "../../../base/errors";
import type { GraphView } from "../graph-view";
import type { TestReachability } from "../tests/reach";
import { missingTests, unchangedCallers } from "./callers";
import { readChange, type Change, type Remark, type Remarks } from "./change";
import { cohesionRemarks, missingPartners, riskRemarks } from "./history";
import { namingRemarks } from "./naming";
import { reviewSections, type ReviewSection } from "./sections";
import { architectureRemarks, duplicateRemarks } from "./structure";

export interface ReviewRequest {
  base: string;
  files?: string[];
  sections?: ReviewSection[];
}

export interface BuiltSection {
  built: boolean;
  reason?: string;
  total: number;
  items: Remark[];
  /** In `incompleteChange`, its items under the name that says what they are. */
  partners?: Remark[];
}

export interface Review extends Pick<Change, "base" | "mergeBase" | "skipped"> {
  changedFiles: string[];
  sections: Partial<Record<ReviewSection, BuiltSection>>;
  notes: string[];
}

export async function reviewChanges(
  view: GraphView,
  request: ReviewRequest,
  reach: () => Promise<TestReachability>,
  signal: AbortSignal,
): Promise<Review> {
  const change = await readChange(view, request.base, request.files, signal);
  const builders: Record<ReviewSection, () => Promise<Remarks> | Remarks> = {
    risk: () => riskRemarks(view, change, signal),
    callers: () => unchangedCallers(view, change, signal),
    incompleteChange: () => missingPartners(view, change, signal),
    tests: async () => {
      const known = await reach();
      if (known.tests.length === 0) throw new ToolError("the project has no tests");
      return { remarks: missingTests(view, change, known) };
    },
    architecture: () => ({ remarks: architectureRemarks(view, change) }),
    duplicates: async () => {
      await view.project.settled("similarity", signal);
      return { remarks: duplicateRemarks(view, change) };
    },
    naming: () => ({ remarks: namingRemarks(view, change) }),
    cohesion: () => cohesionRemarks(view, change, signal),
  };
  const sections: Review["sections"] = {};
  const notes = new Set<string>();
  for (const name of reviewSections.filter((section) => request.sections?.includes(section) ?? true)) {
    try {
      const built = change.files.length ? await builders[name]() : { remarks: [] };
      const items = built.remarks.slice(0, name === "incompleteChange" ? 50 : 100);
      sections[name] = {
        built: true,
        total: built.remarks.length,
        items,
        ...(name === "incompleteChange" && { partners: items }),
      };
      for (const note of built.notes ?? []) notes.add(note);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      sections[name] = { built: false, reason: error.message, total: 0, items: [] };
    }
  }
  const { base, mergeBase, skipped } = change;
  return { base, mergeBase, changedFiles: change.files.map(({ path }) => path), skipped, sections, notes: [...notes] };
}
