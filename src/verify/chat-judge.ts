import { z } from "zod";
import type { Runtime } from "../events.ts";
import type { Ask } from "../models/ask.ts";
import { role } from "../models/role.ts";
import { positionOf } from "../research/notes.ts";
import { WHAT_CONFLICTS } from "../research/report.ts";
import { labelsOf } from "../research/shown.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import { type Account, accountFor } from "./account.ts";
import { admitted, Ruling } from "./admit.ts";
import { answerJudge } from "./answer-judge.ts";
import { judgeInBatches } from "./batches.ts";
import type { Claim, Grounds } from "./claims.ts";
import { isOpen, poolOf } from "./claims.ts";
import type { RulingMemory } from "./memory.ts";
import { prefixFor } from "./prefix.ts";
import { type Probe, probesFrom, wasFooled } from "./probes.ts";
import type { Verdicts } from "./verdicts.ts";

const judge = role({
  name: "judge",
  instructions: `Check each of "sentences" by itself against the sources, and use nothing that you know. "request", "heading" and the sentence before it (in the list, unless "before" is given) only tell you what its words refer to. A cell claims what it says of its "row", under its "column": don't fail it for another cell's error.

Begin with what it "cites", or with the passages to "look_in", and rest it on those if they suffice, or else on any others shown. Mind whose document that is, who is speaking and which period is meant. Then look through the rest for anything that undoes it, such as an amendment, a correction or a condition.

- supported: the sources state or plainly entail all of it: who did what, figures, units, periods, causes, and how certain it is. A faithful summary or paraphrase counts, and so does speech put into clean prose, or jargon into plainer words. A myth, a proposal, a replaced term, a comment or a box "[not ticked]" supports no plain statement of fact. A figure that only the request gives must be worded as the person's own, or as supposed.
- contradicted: the sources say otherwise about this very thing.
- unsupported: some part of it goes beyond the sources.
- misleading: the sources have it, perhaps word for word, but with a condition or exception that changes its meaning, and that neither it nor the sentences beside it give. Leaving out lesser detail is not misleading.
- not_stated: it says that something is absent (no decision was taken, the contract has no cap, the story breaks off), you have read all that it speaks of and that is so, and the rest of it is supported. If an unread part might hold the thing, it is unsupported.
- not_found: it only says that something wasn't found in the parts that were read.
- inference: a verdict, cause or forecast of the writer's own, which a careful reader would draw from the sources, and which adds no fact. What only sums up is supported.
- no_claim: it asserts nothing: a transition, advice, a question, a greeting, a neutral heading, the text's own date, author or addressee, a header or a cell that only names its row. A fact inside one must be supported.
- example: code that only illustrates, or a sentence that says what its "code" does. Code is unsupported if it presents a name in "not_in_sources" as the sources' own.

Code has recomputed any "working" and run any query: judge only whether they compute what the sentence says. Fail a figure whose query counts a row of its <queried_table> that is no record, such as a total, or leaves out one that is. Code will fail a figure in "unaccounted" unless you give the sentence that has it, or its formula.

If a supported sentence takes one side where sources conflict, give the other side's ids as "disputed_by", and both accounts as the reason. ${WHAT_CONFLICTS}`,
  output: z.object({ verdicts: z.array(z.object({ id: z.string(), ...Ruling.shape })) }),
});

const some = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);

/** What a claim's words refer to, as far as the claim that the judge has just read doesn't show it. */
function showPlace({ heading, before, cell, isHeader }: Claim, previous: Claim | undefined): object {
  const follows = cell ? previous?.cell !== undefined : previous?.sentence.text === before?.text;
  return {
    heading: heading === (previous?.heading ?? "") ? undefined : heading,
    before: follows ? undefined : before?.text,
    ...(cell && !isHeader && { row: cell.row.join(" | "), column: cell.column }),
  };
}

const IN_A_TEMPLATE = {
  wording:
    "a form's fixed wording: no_claim if it only instructs, or says how the document is to be used or signed. A fact in it must be supported",
  field: "a form's field, filled in: it claims its value, and is no_claim only if the request gives that",
  open: "a form's field that is left open: no_claim",
};

const ownClaim = (each: Claim | Probe): Claim => ("twin" in each ? each.twin : each);

/** A claim as the judge sees it. Its evidence stands in the prompt's prefix. All but a probe's words are its twin's. */
function showClaim(
  each: Claim | Probe,
  previous: Claim | Probe | undefined,
  accounts: ReadonlyMap<Claim, Account>,
): object {
  const claim = ownClaim(each);
  const { sentence, kind, isHeader, cell, code, notes, around, reference, strangers } = claim;
  const account = accounts.get(claim);
  const cellKind = isHeader ? "header" : "cell";
  const passages = isOpen(claim)
    ? labelsOf(poolOf({ notes, around: around ?? [] }).map((note) => positionOf(note).passage))
    : [];
  return {
    ...(kind !== "paragraph" && { kind: cell ? cellKind : kind }),
    ...showPlace(claim, previous && ownClaim(previous)),
    is: sentence.template && IN_A_TEMPLATE[sentence.template],
    code: code ?? undefined,
    sentence: each.sentence.text,
    cites: some(sentence.pinned === "edit" ? [] : notes.map(({ id }) => id)),
    look_in: passages.join(", ") || undefined,
    working: sentence.formulas && account?.calculation?.working,
    formulas: account?.calculation && sentence.formulas,
    its_footnote_says: reference,
    its_request_set: claim.request,
    unaccounted: some(account?.unaccounted),
    code_refused_a_pass_because: claim.fault,
    not_in_sources: some(strangers),
  };
}

export interface ChatVerdicts {
  /** Has no entry for a claim whose batch got no valid reply. */
  verdicts: Verdicts;
  /** The judge passed a false sentence that was set as a test. */
  failedProbe: boolean;
  warnings: Warning[];
}

interface JudgeOptions {
  run: Run;
  runtime: Runtime;
  /** The run stops if the judge's replies stay unusable. */
  required: boolean;
  /** What it holds is not asked again. */
  memory: RulingMemory | undefined;
  skipsProbes?: boolean | undefined;
}

/** Has a chat model judge the claims, and tests it as it does. */
export async function judgeByChat(
  ask: Ask,
  claims: readonly Claim[],
  basis: Grounds,
  { memory, skipsProbes, ...options }: JudgeOptions,
): Promise<ChatVerdicts> {
  const verdicts: Verdicts = {};
  const cases: Claim[] = [];
  for (const claim of claims) {
    const known = await memory?.recall(claim);
    if (known) verdicts[claim.key] = admitted(known, claim, basis);
    else cases.push(claim);
  }
  const accounts = new Map<Claim, Account>();
  for (const claim of cases.filter(({ kind }) => kind !== "code"))
    accounts.set(
      claim,
      accountFor(claim, isOpen(claim) ? poolOf(claim) : claim.notes, basis, claim.sentence.formulas ?? []),
    );
  const {
    rulings: heard,
    probes,
    warnings,
  } = await judgeInBatches<Claim, Probe, Partial<Ruling> & { id: string }>(
    ask,
    {
      judge: basis.areAnswers ? answerJudge : judge,
      cases,
      probesFor: (batch, seed) => (skipsProbes ? [] : probesFrom(batch, basis, seed)),
      shown: (claim, previous) => showClaim(claim, previous, accounts),
      prefixFor: (batch) => prefixFor(basis.view, batch.flatMap(poolOf)),
      request: basis.task,
    },
    options,
  );
  const rulings = new Map([...heard].map(([each, ruling]) => [each, Ruling.parse(ruling)]));
  const failedProbe = probes.some((probe) => wasFooled(probe, rulings.get(probe), rulings.get(probe.twin)));
  for (const claim of cases) {
    const ruling = rulings.get(claim);
    if (!ruling) continue;
    verdicts[claim.key] = admitted(ruling, claim, basis);
    // Only a judge that got every probe right speaks for later runs too.
    if (!failedProbe) await memory?.keep(claim, ruling);
  }
  return { verdicts, failedProbe, warnings };
}
