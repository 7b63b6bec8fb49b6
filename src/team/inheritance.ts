import { Overwrite } from "@langchain/langgraph";
import type { TeamState, TeamUpdate } from "../../graphs/state.ts";
import type { Draft } from "../document/draft.ts";
import { wordsIn } from "../document/draft.ts";
import { personsFeedback } from "../document/feedback.ts";
import { retiredBy } from "../document/typed.ts";
import { type Runtime, warn } from "../events.ts";
import { addTableOfDocuments } from "../questions/as-source.ts";
import type { QuestionServices } from "../questions/opening.ts";
import type { Warning } from "../result.ts";
import type { Services } from "../services.ts";
import { snapshotOf } from "../sources/snapshot.ts";
import type { Claim } from "../verify/claims.ts";
import { allowsFreeText } from "../verify/judging.ts";
import { storeVerdicts } from "../verify/stored.ts";
import { type Child, hasEdits, type Texts } from "./child.ts";
import { isAsWritten } from "./drafts.ts";
import { withEvidenceForEdits, withNeighboursPinned, withoutPins } from "./edited.ts";
import { verdictsAfterNewSources } from "./evidence.ts";
import type { ChooseFinishing } from "./finishing.ts";
import { withoutCitations } from "./follow-up.ts";
import type { Mend } from "./refresh/mending.ts";
import { updateText } from "./refresh/update.ts";
import type { Opened } from "./routing.ts";

// A child run's state is prepared here from its parent's. It then joins the same nodes as any run.

/** The instruction of a child run that was given only more sources. */
export const USE_NEW_SOURCES =
  "Bring the text up to date with the new sources: add what they give for the task, and correct what they overtake.";

type Needs = Pick<Services, "localJudge" | "sources">;
type Inherited = Omit<TeamUpdate, "warnings"> & { warnings: Warning[] };
/** What differs between a capable team and a keyless one. */
type Ways = { finishingFor: ChooseFinishing; mend: Mend };

/** Finds evidence for the person's edits, and where any added sources begin. */
async function researchEdits({ sources, localJudge }: Needs, parent: TeamState, texts: Texts, opened: Opened) {
  const size = await sources.withIndex(snapshotOf(parent), async (index) => index.size);
  return sources.withIndex(snapshotOf(opened), async (index) => ({
    ...withEvidenceForEdits(index, texts, parent.research_notes, localJudge),
    firstAdded: index.size > size ? size + 1 : undefined,
  }));
}

/** What a revision starts from: its parent's text, notes and verdicts, with the person's edits made. */
async function revisedState(
  services: Needs,
  { parent, change }: Child,
  texts: Texts,
  opened: Opened,
  finishingFor: ChooseFinishing,
): Promise<TeamUpdate> {
  const researched = opened.route === "researched";
  const found = researched ? await researchEdits(services, parent, texts, opened) : undefined;
  const firstAdded = found?.firstAdded;
  const request = change.instruction || (firstAdded ? USE_NEW_SOURCES : "");
  // To select one's own words and ask for a change is to let them be rewritten.
  const before = withoutPins(texts.before, change.only ?? []);
  const fellBack = parent.drafts.some((draft) => draft.fellBack);
  const retired = retiredBy(texts, parent.drafts[0]?.retired);
  const inherited: Draft = {
    by: "writer",
    round: 0,
    blocks: before,
    asWritten: isAsWritten(parent),
    fellBack,
    retired,
  };
  const notes = [...parent.research_notes, ...(found?.notes ?? [])];
  let after = found?.blocks ?? texts.after;
  let verdicts = firstAdded ? verdictsAfterNewSources({ ...parent, run: opened.run }) : parent.verdicts;

  if (researched && !request) {
    // The embedded judge reads a sentence alone, unless it leans, and could never pass a chat judge's transitions.
    const readsTheSame = (now: Claim, old: Claim): boolean =>
      now.cell
        ? now.cell.column === old.cell?.column && now.cell.row[0] === old.cell.row[0]
        : !services.localJudge.leans(now.sentence.text);
    const keepsVerdict = allowsFreeText(opened.run, parent.trust) ? () => false : readsTheSame;
    const basis = finishingFor(parent).basisOf({ ...parent, research_notes: notes });
    const pinned = withNeighboursPinned({ before, after }, basis, keepsVerdict);
    after = pinned.blocks;
    verdicts = storeVerdicts(pinned.verdicts, notes).verdicts;
  }
  const edited: Draft[] = hasEdits(change) || !request ? [{ by: "person", round: 0, blocks: after }] : [];
  const feedback = { ...personsFeedback(request, 0), ...(change.only?.length && { only: change.only }) };
  return {
    research_notes: new Overwrite(notes),
    drafts: new Overwrite([inherited, ...edited]),
    feedback: new Overwrite(request ? [feedback] : []),
    gaps: parent.gaps,
    conflicts: parent.conflicts,
    revising: { words: wordsIn(before), ...(firstAdded && { firstAdded }) },
    plan: parent.plan,
    searched: parent.searched,
    readings: parent.readings,
    verdicts,
    trust: parent.trust,
  };
}

/** What a child starts from where its sources have changed: its parent's text, with the evidence that today's sources still give. */
async function refreshedState(
  services: Needs & Pick<Services, "store">,
  { parent, change }: Child,
  { after }: Texts,
  { opened, runtime }: { opened: Opened; runtime: Runtime },
  { finishingFor, mend }: Ways,
): Promise<Inherited> {
  const updated = await updateText(
    services,
    parent,
    { blocks: after, basis: finishingFor(parent).basisOf(parent) },
    opened,
    runtime,
  );
  const { blocks, research_notes, verdicts, conflicts, readings } = updated;
  // An instruction may touch any sentence.
  const update = { ...updated.update, ...(change.instruction && { isNarrow: false, isInFigures: false }) };
  const fellBack = parent.drafts.some((draft) => draft.fellBack);
  const inherited: Draft = { by: "writer", round: 0, blocks, asWritten: isAsWritten(parent), fellBack };
  const { drafts, feedback, warnings = [] } = mend({ ...updated, run: opened.run, instruction: change.instruction });
  return {
    research_notes: new Overwrite(research_notes),
    drafts: new Overwrite([inherited, ...drafts]),
    feedback: new Overwrite(feedback),
    earlier: withoutCitations(parent.earlier),
    warnings: warnings.map(({ code, message }) => warn(runtime, code, message)),
    gaps: parent.gaps,
    conflicts,
    revising: { words: wordsIn(blocks), update },
    plan: parent.plan,
    searched: parent.searched,
    readings,
    verdicts: change.instruction ? {} : verdicts,
    trust: parent.trust,
  };
}

/** What a run takes over from the one that it revises. A text that rests on a table of the documents has that made again first. */
export async function inheritedState(
  services: Needs & QuestionServices,
  child: Child | undefined,
  { opened, runtime }: { opened: Opened; runtime: Runtime },
  ways: Ways,
): Promise<Inherited> {
  if (!child?.text) return { warnings: [] };
  if (!child.isRefresh)
    return { ...(await revisedState(services, child, child.text, opened, ways.finishingFor)), warnings: [] };
  const columns = child.parent.plan?.columns;
  const table = columns && (await addTableOfDocuments(services, { ...opened, columns }, runtime));
  const today = { ...opened, sources: table?.sources ?? opened.sources };
  const refreshed = await refreshedState(services, child, child.text, { opened: today, runtime }, ways);
  return { ...refreshed, ...table, warnings: [...refreshed.warnings, ...(table?.warnings ?? [])] };
}
