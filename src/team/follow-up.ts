import { Overwrite } from "@langchain/langgraph";
import type { TeamState, TeamUpdate } from "../../graphs/state.ts";
import type { GraphInput } from "../change.ts";
import { leavesIn } from "../document/draft.ts";
import { draftAsMarkdown } from "../document/to-markdown.ts";
import { InputError } from "../errors.ts";
import type { TeamContext, TeamInput } from "../options.ts";
import { columnsIn } from "../questions/columns.ts";
import { type ResearchNote, unpicked } from "../research/notes.ts";
import { tableAsSource } from "../research/tables/documents.ts";
import type { Services } from "../services.ts";
import { loadSnapshot, snapshotOf, snapshotsIn } from "../sources/snapshot.ts";
import { onlyAdds, withFiles } from "../sources/update.ts";
import { isSettled } from "../table-result.ts";
import type { ChooseFinishing } from "./finishing.ts";
import { contextOfChild, loadFinished, type Parent, type TableParent } from "./parent.ts";
import { passing } from "./passing.ts";

// A follow-up is a new text on its parent's sources. It knows the earlier turns, and then joins the same nodes as any run.

/** Older answers are left out of the prompts. Their questions stay, since a figure may have been given in one. */
const ANSWERS_KEPT = 6;

/** An earlier question and its answer. `notes` are the ids that the answer cites. */
export interface Turn {
  question: string;
  answer: string;
  notes: string[];
}

export interface FollowUp {
  parent: string;
  input: TeamInput;
  context: TeamContext;
  state: Pick<TeamUpdate, "earlier" | "research_notes" | "readings">;
}

type Needs = Pick<Services, "database" | "settings" | "sources" | "store">;
type Conversation = Pick<TeamState, "sources" | "earlier" | "readings"> & {
  notes: ResearchNote[];
  asked: Partial<TeamInput>;
};

function afterText({ state, result }: Parent, finishingFor: ChooseFinishing): Conversation {
  const blocks = result.final_output ? passing(state, finishingFor(state)).blocks : [];
  const answer = draftAsMarkdown(blocks, { ids: false, citations: true }) || result.summary;
  const turn = {
    question: [state.task, ...state.wishes].join("\n"),
    answer,
    notes: leavesIn(blocks).flatMap(({ notes }) => notes),
  };
  const earlier = [...state.earlier, turn].map((each, at, { length }) =>
    at < length - ANSWERS_KEPT ? { ...each, answer: "", notes: [] } : each,
  );
  const cited = new Set(earlier.flatMap(({ notes }) => notes));
  const { web, audience, style, language, citations } = state;
  return {
    sources: state.sources,
    earlier,
    notes: state.research_notes.filter(({ id }) => cited.has(id)).map(unpicked),
    readings: state.readings.filter(({ isOfTheTable }) => isOfTheTable),
    asked: { web, audience, style, language, citations },
  };
}

/** The table joins the sources, so that its cells can be queried. */
async function afterTable({ sources }: Needs, { state, result }: TableParent): Promise<Conversation> {
  const columns = columnsIn(state);
  const { id } = await sources.snapshot([...state.sources, tableAsSource(columns, result.rows)]);
  const unread = result.rows.flatMap(({ cells, sources: own = [] }) => (cells.every(isSettled) ? [] : own));
  const answer = `A table with a row for each document, and these columns: ${columns.map(({ name }) => name).join(", ")}.`;
  return {
    sources: [{ snapshot: id }],
    earlier: [{ question: state.task || "Make a table of the documents.", answer, notes: [] }],
    notes: [],
    readings: [{ passages: [], sources: [], of: { passages: 0, sources: 0 }, unread, isOfTheTable: true }],
    asked: {},
  };
}

/** For sources whose passages no longer have the same ids. */
export const withoutCitations = (earlier: readonly Turn[]): Turn[] =>
  earlier.map((turn) => ({ ...turn, answer: turn.answer.replace(/ ?\[(?:p\d|=)[^\]]*\]/g, ""), notes: [] }));

/** More sources may replace earlier ones, and what the earlier answers cite is then no longer there to cite. */
async function withMoreSources(
  { sources, store }: Needs,
  talk: Conversation,
  more: TeamInput["sources"],
): Promise<Conversation> {
  if (more.length === 0) return talk;
  if (snapshotsIn(talk.sources).length === 0) return { ...talk, sources: more };
  const old = await loadSnapshot(store, snapshotOf(talk));
  const all = await withFiles(store, old, await sources.snapshot(more, { mayBeScans: true }));
  if (onlyAdds(old, all)) return { ...talk, sources: [{ snapshot: all.id }] };
  return { ...talk, sources: [{ snapshot: all.id }], earlier: withoutCitations(talk.earlier), notes: [] };
}

/** Loads the run that a request follows, if it follows one. On a Studio thread that is the last run. */
export async function openFollowUp(
  services: Needs,
  { asked, named, lastRun }: { asked: GraphInput; named: TeamContext; lastRun: string | undefined },
  finishingFor: ChooseFinishing,
): Promise<FollowUp | undefined> {
  const id = asked.after === true ? lastRun : asked.after;
  if (asked.after && asked.revise)
    throw new InputError('A run can revise another or follow it. Turn "revise" or "after" off.');
  if (!id) return undefined;
  const parent = await loadFinished(services, id, ["write", "table"]);
  const before = parent.job === "write" ? afterText(parent, finishingFor) : await afterTable(services, parent);
  const { sources, earlier, notes, readings, asked: was } = await withMoreSources(services, before, asked.sources);
  const { after: _, revise: __, ...own } = asked;
  return {
    parent: id,
    input: {
      ...own,
      sources,
      web: own.web || was.web === true,
      audience: own.audience || was.audience || "",
      style: own.style || was.style || "",
      language: own.language || was.language || "",
      citations: own.citations ?? was.citations ?? null,
    },
    context: contextOfChild(parent.state, named, services),
    state: { earlier, research_notes: new Overwrite(notes), readings },
  };
}
