import type { TeamState } from "../../graphs/state.ts";
import { type Block, bodyOf, wordsIn } from "../document/draft.ts";
import { type Runtime, warn } from "../events.ts";
import { StoredFile } from "../options.ts";
import { type Publication, publishedLeaves, uncheckedArticle } from "../render/article.ts";
import { outputOf } from "../render/output.ts";
import { publicConflicts } from "../research/conflicts.ts";
import { totalRead } from "../research/reading.ts";
import { distinct, type Result, type Usage, type Warning } from "../result.ts";
import type { Services } from "../services.ts";
import { snapshotsIn } from "../sources/snapshot.ts";
import { fails } from "../verify/verdicts.ts";
import { changesBetween } from "./changes.ts";
import { unreadSection, unreadSources, withEmptySectionsMarked } from "./closing.ts";
import { quotableNotes } from "./evidence.ts";
import type { Finishing } from "./finishing.ts";
import { passing } from "./passing.ts";
import { textStatus, textSummary, whyNoText } from "./status.ts";
import { gapsOfOpenFields, withOpenFields } from "./template/open-fields.ts";
import { withUnopenedSourcesTogether } from "./unopened.ts";

const LENGTH_TOLERANCE = 0.2;

function closingWarnings({ route, words }: TeamState, blocks: Block[], wasCut: boolean, runtime: Runtime): Warning[] {
  const length = wordsIn(blocks);
  if (length === 0) return [];
  const warnings: Warning[] = [];
  if (route !== "researched") {
    warnings.push(
      warn(
        runtime,
        "unverified",
        "This text comes from the model's memory. For a checked and cited text, add sources with --source, or use --web.",
      ),
    );
  }
  if (words && length < words * (1 - LENGTH_TOLERANCE)) {
    const cause = wasCut ? "some of it failed the check" : "the evidence that the writer found ran out";
    const why = route === "researched" ? `: ${cause}` : "";
    warnings.push(warn(runtime, "too_short", `The text has ${length} of the ${words} words asked for${why}.`));
  }
  if (words && length > words * (1 + LENGTH_TOLERANCE))
    warnings.push(warn(runtime, "too_long", `The text has ${length} words, where ${words} were asked for.`));
  return warnings;
}

/** The narrow questions whose one answering sentence did not make it into the text. */
function lostAnswers(state: TeamState, blocks: Block[]): Result["gaps"] {
  const cited = new Set(bodyOf(blocks).flatMap(({ notes }) => notes));
  return quotableNotes(state).flatMap(({ id, answers, question }) =>
    answers && blocks.length > 0 && !cited.has(id) ? { question } : [],
  );
}

/** What the run would publish as it stands. */
export function publicationOf(state: TeamState, usage: Usage, runtime: Runtime, finishing: Finishing): Publication {
  const { blocks: all, removed, asReviewed } = passing(state, finishing);
  const blocks = bodyOf(all).length > 0 && state.decision !== "reject" ? all : [];
  const article =
    state.route === "researched"
      ? [
          ...withEmptySectionsMarked(withOpenFields(finishing.toArticle(blocks, state), state), state),
          ...(blocks.length > 0 ? unreadSection(state) : []),
        ]
      : withOpenFields(uncheckedArticle(blocks), state);
  const flagged = publishedLeaves(article).filter(fails);
  const status = textStatus(state, blocks.length > 0, asReviewed && flagged.length === 0);
  const setting = {
    ...(state.language && { language: state.language }),
    ...(state.citations && { citations: state.citations }),
  };
  const result: Result = {
    run_id: state.run.id,
    ...(state.parent && { parent: state.parent }),
    status,
    summary: blocks.length > 0 ? textSummary(state, status, article, removed.length) : whyNoText(state, removed.length),
    route: state.route === "auto" ? "direct" : state.route,
    ...outputOf(article, setting),
    revisions: state.revisions,
    removed,
    ...(state.revising &&
      state.decision !== "reject" && {
        changes: changesBetween(state.drafts[0]?.blocks ?? [], blocks, article, state.revising.update),
      }),
    gaps: distinct([...state.gaps, ...lostAnswers(state, all), ...gapsOfOpenFields(article, state)]),
    conflicts: publicConflicts(state.conflicts),
    warnings: distinct([
      ...withUnopenedSourcesTogether(state),
      ...closingWarnings(state, blocks, removed.length > 0, runtime),
      ...flagged.map(({ id, text, reason, edited }) =>
        warn(
          runtime,
          "edit_failed",
          `${edited ? "An edit" : "A sentence that is read with an edit"} failed the check, and stays in the text, flagged (${id}): ${text} ${reason}`,
        ),
      ),
    ]),
    usage,
    ...((state.readings.length > 0 || state.research_notes.length === 0) && {
      read: { ...totalRead(state.readings), unread: unreadSources(state) },
    }),
  };
  const template = StoredFile.safeParse(state.template).data;
  return { result, article, ...setting, ...(template && { template }) };
}

/** The state with a warning for each source that was edited while the run waited. */
export async function withChangedSources(
  { sources }: Pick<Services, "sources">,
  state: TeamState,
  runtime: Runtime,
): Promise<TeamState> {
  const changed = (await Promise.all(snapshotsIn(state.sources).map((id) => sources.changed(id)))).flat();
  return {
    ...state,
    warnings: [...state.warnings, ...changed.map(({ code, message }) => warn(runtime, code, message))],
  };
}
