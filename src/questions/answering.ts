import { positionOf } from "../research/notes.ts";
import { inEvenParts, prefixBudget, withNeighbours } from "../research/reading.ts";
import { passagesWithin } from "../research/shown.ts";
import { type SourceView, viewOf } from "../research/view.ts";
import type { Warning } from "../result.ts";
import type { Cell } from "../table-result.ts";
import type { JudgeServices, Trust } from "../verify/judges.ts";
import { cellOf, type Judged, objectionTo } from "./cells.ts";
import { type Judging, judgeDrafts } from "./judging.ts";
import { type Draft, type Problem, type Question, readAnswers } from "./reader.ts";

export interface Answering extends Judging {
  /** Those of the snapshot's warnings that concern these sources. */
  unread: readonly Warning[];
  /** The document may turn out to amend another, and its cells are then not wanted. */
  mayAmend: boolean;
}

export interface Answered {
  /** In the questions' order. There are none if the budget ran out, or the document only amends another. */
  cells?: Cell[];
  amends?: string | null;
  trust: Trust;
  warnings: Warning[];
}

const NO_ANSWER: Draft = { cites: [], answer: null, formula: "", missing: "" };
const PICKED = "the passages that readers of all the parts picked";

const isOutOfBudget = (warnings: readonly Warning[]): boolean => warnings.some(({ code }) => code === "budget_spent");

/** The sources in views that each fit a call. To whoever reads or judges one, it is all that there is. */
function partsOf({ index, within, run, unread }: Answering): SourceView[] {
  const passages = within.flatMap((source) => index.passagesOf(source, index.size));
  return inEvenParts(passages, prefixBudget(run)).map((part) => ({
    ...viewOf(index, part, unread, new Set(within)),
    isWhole: true,
  }));
}

/** The passages that some ids point at, with each source's opening and, as far as there is room, their neighbours. */
function viewAround({ index, within, run, unread }: Answering, ids: readonly string[]): SourceView {
  const numbers = new Set(ids.map((id) => positionOf({ id }).passage).filter(Number.isInteger));
  const cited = [...numbers]
    .flatMap((id) => [...index.between(id, id)])
    .filter(({ source }) => within.includes(source));
  const openings = [...new Set(cited.map(({ source }) => source))].flatMap((source) => index.passagesOf(source, 1));
  const wanted = [...cited, ...openings, ...cited.flatMap((passage) => withNeighbours(index, passage))];
  return { ...viewOf(index, passagesWithin(wanted, prefixBudget(run)), unread), isWhole: false };
}

/**
 * Reads some sources whole, once for all the questions, and has each answer checked. Long ones are read in parts, and the
 * answers are then settled from what the parts gave. What fails goes back to the reader once.
 */
export async function answerQuestions(
  services: JudgeServices,
  job: Answering,
  questions: readonly Question[],
): Promise<Answered> {
  const warnings: Warning[] = [];
  const parts = partsOf(job);
  async function read(view: SourceView, asked: readonly Question[], you_see?: string, problems?: Problem[]) {
    const { reply, warnings: own } = await readAnswers(services.ask, job, view, asked, { you_see, problems });
    warnings.push(...own);
    return reply;
  }

  const partName = (at: number): string | undefined =>
    parts.length > 1 ? `part ${at + 1} of ${parts.length}; others read the rest` : undefined;
  const readings = await Promise.all(parts.map((part, at) => read(part, questions, partName(at))));
  const amends = readings[0]?.amends;
  if (readings.includes(undefined) || (amends && job.mayAmend)) return { amends, trust: "good", warnings };

  const cited = readings.flatMap((reading) => reading?.drafts.flatMap(({ cites }) => cites) ?? []);
  const [only] = parts.length === 1 ? parts : [];
  const view = only ?? viewAround(job, cited);
  const found = questions.filter((_, at) => readings.some((reading) => reading?.drafts[at]?.answer));
  const settled = only || found.length === 0 ? undefined : await read(view, found, PICKED);
  const draftFor = (question: Question, at: number): Draft =>
    (only ? readings[0]?.drafts[at] : settled?.drafts[found.indexOf(question)]) ?? NO_ANSWER;
  const drafts = questions.map((question, at) => ({ question, draft: draftFor(question, at) }));
  const first = await judgeDrafts(services, job, { read: view, parts }, drafts);
  warnings.push(...first.warnings);
  if (isOutOfBudget(warnings) || first.trust === "disqualified") return { amends, trust: first.trust, warnings };

  async function tryAgain(failed: readonly Judged[]): Promise<Judged[]> {
    const objections = failed.map(objectionTo);
    const pointed = objections.flatMap((objection) => objection?.found?.map(({ id }) => id) ?? []);
    const wider = only ?? viewAround(job, [...pointed, ...cited]);
    const problems = failed.map(({ draft }, at) => ({
      earlier_answer: draft.answer,
      failed_because: objections[at]?.reason ?? "It passed, but must agree with the other cell of its question.",
    }));
    const asked = failed.map(({ question }) => question);
    const again = await read(wider, asked, only ? undefined : PICKED, problems);
    const mended = asked.flatMap((question, at) => {
      const draft = again?.drafts[at];
      // The same answer would only be a second chance of a false pass.
      return draft && JSON.stringify(draft) !== JSON.stringify(failed[at]?.draft) ? { question, draft } : [];
    });
    const second = await judgeDrafts(services, { ...job, isProbed: false }, { read: wider, parts }, mended);
    warnings.push(...second.warnings);
    return second.judged;
  }
  const own = first.judged.filter(({ question }) => question.typed === undefined);
  const wrong = new Set(own.filter(objectionTo).map(({ question }) => question.column.question));
  // A form's cells that share a question go back together, or a comment would outlive the answer that it explains.
  const failed = own.filter(({ question }) => wrong.has(question.column.question));
  const mended = failed.length > 0 ? await tryAgain(failed) : [];
  if (isOutOfBudget(warnings)) return { amends, trust: "good", warnings };
  const cells = first.judged.map((each) =>
    cellOf(mended.find(({ question }) => question === each.question) ?? each, job.unread.length > 0, job.kind),
  );
  return { cells, amends, trust: "good", warnings };
}
