import type { TeamState } from "../../graphs/state.ts";
import { type Block, leavesIn } from "../document/draft.ts";
import type { Runtime } from "../events.ts";
import { unpicked } from "../research/notes.ts";
import type { SourceView } from "../research/view.ts";
import type { CheckedSentence, Warning } from "../result.ts";
import type { Services } from "../services.ts";
import { snapshotOf } from "../sources/snapshot.ts";
import type { Claim } from "../verify/claims.ts";
import type { JudgeServices } from "../verify/judges.ts";
import { storeVerdicts } from "../verify/stored.ts";
import type { Verdict } from "../verify/verdicts.ts";
import { checkDraft } from "../verify/verify.ts";
import type { Finishing } from "./finishing.ts";
import { cutStruckOut } from "./struck-out.ts";

/** Each cut can unsettle the sentence after it. Past this many checks, the publisher cuts without asking. */
const MOST_RECHECKS = 3;

export interface CheckJob {
  services: JudgeServices & Pick<Services, "sources">;
  finishing: Finishing;
  view: SourceView | undefined;
  runtime: Runtime;
}

/** A draft, and the state with its verdicts and the notes that those rest on. */
export interface CheckedDraft {
  state: TeamState;
  blocks: Block[];
  removed: CheckedSentence[];
  warnings: Warning[];
}

/** Gets a verdict for each sentence that has none, and for what would be printed after the text. */
export async function check(
  { services, finishing, view, runtime }: CheckJob,
  draft: CheckedDraft,
): Promise<CheckedDraft> {
  const { state, blocks } = draft;
  const { run, trust, revisions: round, research_notes } = state;
  const total = leavesIn(blocks).length;
  function onVerdict({ sentence: { id, text } }: Claim, { verdict, reason }: Verdict): void {
    // A gap has no id: it is no part of the text.
    if (id) runtime.writer?.({ type: "verdict", round, sentence: id, total, text, verdict, reason });
  }
  const all = [...blocks, ...finishing.appendixOf(state)];
  const basis = { ...finishing.basisOf(state), view };
  const snapshot = snapshotOf(state);
  const checked = await services.sources.withIndex(snapshot, (index) =>
    checkDraft(services, all, basis, { run, runtime, snapshot, index, trust, bar: "own", onVerdict }),
  );
  const { verdicts, notes } = storeVerdicts(checked.verdicts, research_notes);
  return {
    ...draft,
    state: { ...state, verdicts, trust: checked.trust, research_notes: [...research_notes, ...notes.map(unpicked)] },
    warnings: [...draft.warnings, ...checked.warnings],
  };
}

/** Takes out some sentences on a struck-out section, and checks what followed them. */
export async function withoutStruckOut(
  job: CheckJob,
  draft: CheckedDraft,
  ids: readonly string[],
): Promise<CheckedDraft> {
  const { finishing } = job;
  const { blocks, removed } = cutStruckOut(draft.blocks, ids, finishing.basisOf(draft.state));
  const prepared = finishing.prepare(blocks, draft.state);
  return check(job, { ...draft, blocks: prepared, removed: [...draft.removed, ...removed] });
}

/** Takes out what fails, and checks what followed it. */
export async function cutFailures(job: CheckJob, checked: CheckedDraft): Promise<CheckedDraft> {
  const { finishing } = job;
  let draft = checked;
  for (let pass = 0; pass < MOST_RECHECKS; pass++) {
    const { blocks, removed } = finishing.mend(draft.blocks, finishing.basisOf(draft.state));
    if (removed.length === 0) break;
    const prepared = finishing.prepare(blocks, draft.state);
    draft = await check(job, { ...draft, blocks: prepared, removed: [...draft.removed, ...removed] });
  }
  return draft;
}
