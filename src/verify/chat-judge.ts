import { z } from "zod";
import type { Runtime } from "../events.ts";
import type { Ask } from "../models/ask.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../models/role.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import { REQUEST_ID } from "./account.ts";
import type { Ruling } from "./admit.ts";
import { admitted } from "./admit.ts";
import { judgeInBatches } from "./batches.ts";
import type { Claim, Grounds } from "./claims.ts";
import { FORMULA_LANGUAGE } from "./formula.ts";
import type { RulingMemory } from "./memory.ts";
import { type Probe, probesFrom } from "./probes.ts";
import { shownClaim, shownPassages } from "./shown.ts";
import type { Verdicts } from "./verdicts.ts";

const judge = role({
  name: "judge",
  instructions: `You check sentences against their evidence. A sentence's evidence is what it lists, with the whole of those "passages" (p3s2 stands in p3) and what they come "after" (without that, the end of the passage before), and any passages in its "search_in". Use nothing else: not what you know, and not another sentence's evidence. "request", "heading" and "before" only tell you what its words refer to. A table's cell claims what it says of its "row", under its "column"; a header, or a first cell that only names its row, claims nothing.

- supported: the evidence states or plainly entails every part of it: who did what, figures with their units and periods, dates, causes, and how certain it is. A faithful summary or paraphrase counts, and so do speech put into clean prose and right arithmetic. Evidence whose "from" marks it as a myth, a proposal or out of date doesn't support a plain statement of fact, and neither does a comment or what stands beside "[not ticked]".
- contradicted: the evidence says otherwise about this very thing, for instance with a negation, another figure, or names in each other's place.
- unsupported: some part of it goes beyond the evidence, or it states a fact and has no evidence.
- no_claim: it asserts nothing that could be true or false: a transition, advice, a question, a greeting, a neutral heading or label. A fact inside one of these must be supported, and so must a figure, unless the request itself sets that as a wish or a supposition.
- inference: the writer's own conclusion or assessment, which a careful reader would draw from its evidence, and which adds no fact. It is marked for the reader, so keep it for a step that they might want to weigh, such as a verdict, a cause or a forecast. What only sums up or describes what its evidence plainly shows is supported.
- example: code that only illustrates, or a sentence that only says what its "code" does. But code is unsupported if it presents a name in "not_in_sources" as part of what the sources describe.

Code has recomputed any "working", so judge only whether its operands, its operation and its direction are the right ones for the claim. The same goes for a passage that is the result of a "query": does that SQL compute what the sentence says? If a sentence is right but has a figure or date that its evidence doesn't state, such as one in "unaccounted", give the formula for it, or code will fail it; "its_footnote_says" how its author worked it out. ${FORMULA_LANGUAGE} The request's id is ${REQUEST_ID}.

Give one verdict for every id. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    verdicts: z.array(
      z.object({
        id: z.string(),
        reason: z
          .string()
          .describe(
            "A few words for a pass. For a failure, in plain language and with no ids: quote the words that lack support, and say what the source says instead.",
          ),
        verdict: z.enum(["supported", "unsupported", "contradicted", "no_claim", "inference", "example"]),
        rests_on: z
          .array(z.string())
          .catch([])
          .describe(
            'Only with "search_in": the ids of the sentences that decide it, with one for each of its figures, dates and quotations.',
          ),
        formulas: z.array(z.string()).catch([]).describe("Mostly empty."),
      }),
    ),
  }),
});

export interface ChatVerdicts {
  /** Has no entry for a claim whose batch got no valid reply. */
  verdicts: Verdicts;
  /** A false probe that the judge passed. */
  passedFalse: string | undefined;
  failedTrue: boolean;
  warnings: Warning[];
}

/** Has a chat model judge the claims, and tests it as it does. What `memory` holds is not asked again. */
export async function judgeByChat(
  ask: Ask,
  claims: readonly Claim[],
  basis: Grounds,
  { memory, ...options }: { run: Run; runtime: Runtime; memory?: RulingMemory | undefined },
): Promise<ChatVerdicts> {
  const judged: ChatVerdicts = { verdicts: {}, passedFalse: undefined, failedTrue: false, warnings: [] };
  const cases: Claim[] = [];
  for (const claim of claims) {
    const known = await memory?.recall(claim);
    if (known) judged.verdicts[claim.key] = admitted(known, claim, basis);
    else cases.push(claim);
  }
  const views = new Map<Claim, object>();
  const shown = (claim: Claim): object =>
    views.get(claim) ?? views.set(claim, shownClaim(claim, basis)).get(claim) ?? {};
  const { rulings, warnings } = await judgeInBatches<Claim, Probe, Ruling & { id: string }>(
    ask,
    {
      judge,
      cases,
      probesFor: (batch, seed) => probesFrom(basis.notes, batch, seed),
      shown,
      sharedBy: shownPassages,
      request: basis.task,
    },
    options,
  );
  for (const [claim, ruling] of rulings) {
    const rejected = ruling.verdict === "unsupported" || ruling.verdict === "contradicted";
    if (!("holds" in claim)) judged.verdicts[claim.key] = admitted(ruling, claim, basis);
    else if (claim.holds) judged.failedTrue ||= rejected;
    // Speech often asserts nothing, and nor then does its opposite. The uncited probe is the one that tests `no_claim`.
    else if (!rejected && !(ruling.verdict === "no_claim" && claim.notes.length > 0))
      judged.passedFalse ??= claim.sentence.text;
  }
  // Only a judge that got every probe right speaks for later runs too.
  for (const [claim, ruling] of judged.passedFalse || judged.failedTrue ? [] : rulings)
    if (!("holds" in claim)) await memory?.keep(claim, ruling);
  return { ...judged, warnings };
}
