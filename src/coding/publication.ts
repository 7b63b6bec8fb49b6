import type { Status, Usage } from "../result.ts";
import type { CodeResult, CodeState } from "./state.ts";

function verdictOf({ decision, review_decision: review }: CodeState): [Status, string] {
  if (decision === "reject") return ["rejected", "A person rejected it."];
  if (review?.approved)
    return ["approved", "The tests pass, the change keeps its constraints, and the reviewer approved it."];
  if (review?.blockers.length === 0 && review.reviewer_approved === null)
    return [
      "needs_review",
      "The tests pass and the change keeps its constraints, but no reviewer read it: read the patch.",
    ];
  return [
    "rejected",
    [...(review?.blockers ?? []), ...(review?.reasons ?? [])].join(" ") || "The reviewer did not approve it.",
  ];
}

/** What the run would deliver as it stands. A person's approval overrules no blocker. */
export function codeResultOf(
  state: CodeState,
  { patch, folder, usage }: { patch: string; folder: string; usage: Usage },
): CodeResult {
  const { run, plan, coder_output, qa_report, review_decision } = state;
  const [status, summary] = verdictOf(state);
  return {
    run_id: run.id,
    status,
    summary,
    route: "reviewed",
    final_output: status === "rejected" ? "" : patch,
    revisions: (review_decision?.iteration ?? 1) - 1,
    sentences: [],
    removed: [],
    gaps: [],
    conflicts: [],
    warnings: state.warnings,
    usage,
    branch: null,
    folder,
    plan,
    coder_output,
    qa_report,
    review_decision,
  };
}
