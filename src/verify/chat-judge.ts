import { z } from "zod";
import type { Runtime } from "../events.ts";
import type { Ask } from "../models/ask.ts";
import { role } from "../models/role.ts";
import { positionOf } from "../research/notes.ts";
import { labelsOf } from "../research/shown.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import { accountFor } from "./account.ts";
import { admitted, Ruling } from "./admit.ts";
import { judgeInBatches } from "./batches.ts";
import type { Claim, Grounds } from "./claims.ts";
import { isOpen, poolOf } from "./claims.ts";
import type { RulingMemory } from "./memory.ts";
import { prefixFor } from "./prefix.ts";
import { type Probe, probesFrom, wasFooled } from "./probes.ts";
import type { Verdicts } from "./verdicts.ts";

const judge = role({
  name: "judge",
  instructions: `Check each of "sentences" by itself against the sources, and use nothing that you know but the everyday meaning of terms. "request", "heading" and "before" only tell you what its words refer to. A cell claims what it says of its "row", under its "column".

Read what it "cites", and mind whose document that is, who is speaking and which period is meant. Then look for anything else in the sources that undoes it, such as an amendment, a correction or a condition.

- supported: the sources state or plainly entail all of it: who did what, figures, units, periods, causes, and how certain it is. A faithful summary or paraphrase counts, and so does speech put into clean prose. A myth, a proposal, a replaced term, a comment or a box "[not ticked]" supports no plain statement of fact.
- contradicted: the sources say otherwise about this very thing.
- unsupported: some part of it goes beyond the sources.
- not_stated: it says that something is absent (no decision was taken, the contract has no cap, the story breaks off), you have read all that it speaks of and that is so, and the rest of it is supported. If an unread part might hold the thing, it is unsupported.
- not_found: it only says that something wasn't found in the parts that were read.
- inference: a verdict, cause or forecast of the writer's own, which a careful reader would draw from what it cites, and which adds no fact. What only sums up is supported.
- no_claim: it asserts nothing: a transition, advice, a question, a greeting, a neutral heading, a header or a cell that only names its row. A fact inside one must be supported.
- example: code that only illustrates, or a sentence that says what its "code" does. Code is unsupported if it presents a name in "not_in_sources" as the sources' own.

Code has recomputed any "working" and run any query: judge only whether they compute what the sentence says. Code will fail a figure in "unaccounted" unless you give the sentence that has it, or its formula.`,
  output: z.object({ verdicts: z.array(Ruling.extend({ id: z.string() })) }),
});

const some = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);

/** A claim as the judge sees it. Its evidence stands in the prompt's prefix. */
function showClaim(claim: Claim, basis: Grounds): object {
  const { sentence, kind, isHeader, heading, before, cell, code, notes, reference, strangers } = claim;
  const evidence = isOpen(claim) ? poolOf(claim) : notes;
  const account = kind === "code" ? undefined : accountFor(claim, evidence, basis, sentence.formulas ?? []);
  const place = cell ? !isHeader && { row: cell.row.join(" | "), column: cell.column } : { before: before?.text };
  const cellKind = isHeader ? "header" : "cell";
  return {
    kind: cell ? cellKind : kind,
    heading: heading || undefined,
    ...place,
    code: code ?? undefined,
    sentence: sentence.text,
    cites: some(sentence.pinned === "edit" ? [] : notes.map(({ id }) => id)),
    look_in: isOpen(claim) ? labelsOf(evidence.map((note) => positionOf(note).passage)).join(", ") : undefined,
    working: sentence.formulas && account?.calculation?.working,
    formulas: account?.calculation && sentence.formulas,
    its_footnote_says: reference,
    its_request_set: claim.request,
    unaccounted: some(account?.unaccounted),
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
}

/** Has a chat model judge the claims, and tests it as it does. */
export async function judgeByChat(
  ask: Ask,
  claims: readonly Claim[],
  basis: Grounds,
  { memory, ...options }: JudgeOptions,
): Promise<ChatVerdicts> {
  const verdicts: Verdicts = {};
  const cases: Claim[] = [];
  for (const claim of claims) {
    const known = await memory?.recall(claim);
    if (known) verdicts[claim.key] = admitted(known, claim, basis);
    else cases.push(claim);
  }
  const { rulings, probes, warnings } = await judgeInBatches<Claim, Probe, Ruling & { id: string }>(
    ask,
    {
      judge,
      cases,
      probesFor: (batch, seed) => probesFrom(batch, basis, seed),
      shown: (claim) => showClaim(claim, basis),
      prefixFor: (batch) => prefixFor(basis.view, batch.flatMap(poolOf)),
      request: basis.task,
    },
    options,
  );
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
