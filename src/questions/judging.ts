import { unnumbered } from "../document/draft.ts";
import { hashOf } from "../hash.ts";
import { notesIn } from "../research/notes.ts";
import type { SourceView } from "../research/view.ts";
import type { Warning } from "../result.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { STATE_LABELS } from "../table-result.ts";
import type { Claim } from "../verify/claims.ts";
import type { JudgeServices, Trust } from "../verify/judges.ts";
import { qualifyingPassages, queryFor } from "../verify/qualifying.ts";
import { unsupported, type Verdict, verdictByCode } from "../verify/verdicts.ts";
import { verify } from "../verify/verify.ts";
import type { Judged } from "./cells.ts";
import { choicesOf, type Draft, type Question, type Reading } from "./reader.ts";

export interface Judging extends Reading {
  index: KeywordIndex;
  snapshot: string;
  /** The sources that the questions are about. */
  within: readonly string[];
  /** The judge is tested on these cells. */
  isProbed: boolean;
}

/** What the reader saw when it answered, and all the sources in parts that each fit a call. With one part, those are the same. */
export interface Views {
  read: SourceView;
  parts: readonly SourceView[];
}

function claimFor({ column, typed }: Question, text: string, cited: Draft | undefined, view: SourceView): Claim {
  const ids = cited?.cites ?? [];
  const notes = ids.flatMap(
    (id) => view.notes.get(id) ?? [...view.notes.values()].filter((note) => note.id.startsWith(`${id}s`)),
  );
  const formulas = cited?.formula ? [cited.formula.replace(/^\[?\s*=\s*|\]$/g, "")] : undefined;
  const asks = column.name === column.question ? column.name : `${column.name}: ${column.question}`;
  // A cell with nothing before it in its row would be taken for a label.
  const cell = { column: column.choices ? `${asks} (${column.choices.join(" / ")})` : asks, row: [""] };
  return {
    sentence: { ...unnumbered(text, ids), ...(formulas && { formulas }) },
    key: hashOf(cell, text, ids, formulas),
    kind: "row",
    heading: "",
    before: null,
    code: null,
    cell,
    notes,
    // A person's answer is not to blame for where a model pointed.
    unknown: typed ? [] : ids.filter((id) => !notes.some((note) => note.id === id || note.id.startsWith(`${id}s`))),
  };
}

/** A form's Yes or No is its owner's word, with no room for "probably", so the sources must state it. */
function statedOnly({ column, typed }: Question, verdict: Verdict): Verdict {
  if (verdict.verdict !== "inference" || typed || !choicesOf(column)) return verdict;
  const reason = `The sources don't state it, and it is only concluded from them. ${verdict.reason}`;
  return { ...verdict, verdict: "unsupported", reason };
}

export interface JudgedDrafts {
  judged: Judged[];
  trust: Trust;
  warnings: Warning[];
}

/** Puts each answer before the judge, and each absence before a judge of every part of the sources. */
export async function judgeDrafts(
  services: JudgeServices,
  judging: Judging,
  { read, parts }: Views,
  drafts: readonly Pick<Judged, "question" | "draft">[],
): Promise<JudgedDrafts> {
  const { run, runtime, index, snapshot, within, background, isProbed } = judging;
  const withRivals = (claim: Claim): Claim =>
    read.isWhole ? claim : { ...claim, beside: qualifyingPassages(index, queryFor(claim), within).flatMap(notesIn) };
  const claims = drafts.map(({ question, draft }) => {
    const absent = draft.answer === null ? STATE_LABELS.not_stated : draft.missing;
    return {
      answer: draft.answer === null ? undefined : withRivals(claimFor(question, draft.answer, draft, read)),
      absence: absent
        ? claimFor(question, absent, draft.missing ? { ...draft, formula: "" } : undefined, read)
        : undefined,
    };
  });

  async function hear(view: SourceView) {
    const own = claims.flatMap(({ answer, absence }) => [
      ...(answer && view === read ? [answer] : []),
      ...(absence && parts.includes(view) ? [absence] : []),
    ]);
    const basis = { task: background, areAnswers: true as const, notes: [], verdicts: {}, view };
    const checked = await verify(services, [...new Map(own.map((claim) => [claim.key, claim])).values()], basis, {
      run,
      runtime,
      index,
      snapshot,
      within,
      trust: "good",
      bar: "own",
      chatOnly: true,
      skipsProbes: !isProbed || view !== read,
      settled: (claim) => verdictByCode(claim, basis),
    });
    function verdictOn(claim: Claim): Verdict {
      const verdict = checked.verdicts[claim.key] ?? unsupported("It was not judged.");
      return { found: claim.notes, ...verdict };
    }
    return { ...checked, view, verdictOn };
  }

  const hearings = await Promise.all([...new Set([read, ...parts])].map(hear));
  const ofParts = hearings.filter(({ view }) => parts.includes(view));
  function absenceOf(claim: Claim): Verdict | undefined {
    const verdicts = ofParts.map(({ verdictOn }) => verdictOn(claim));
    return verdicts.find(({ verdict }) => verdict !== "not_stated") ?? verdicts[0];
  }
  return {
    judged: drafts.map((each, at) => {
      const { answer, absence } = claims[at] ?? {};
      const verdict = answer && hearings[0]?.verdictOn(answer);
      return {
        ...each,
        answer: verdict && judging.kind === "form" ? statedOnly(each.question, verdict) : verdict,
        absence: absence && absenceOf(absence),
      };
    }),
    trust: hearings.some(({ trust }) => trust === "disqualified") ? "disqualified" : "good",
    warnings: hearings.flatMap(({ warnings }) => warnings),
  };
}
