import { z } from "zod";
import { role } from "../models/role.ts";
import { Ruling } from "./admit.ts";

const Verdict = Ruling.shape.verdict.extract([
  "supported",
  "contradicted",
  "unsupported",
  "misleading",
  "not_stated",
  "inference",
]);

/** The judge of a table's or a form's cells. It is paid for once for each document, so it is told only what cells need. */
export const answerJudge = role({
  name: "judge",
  instructions: `Each of "sentences" answers the question in its "column". Check it by itself against the sources alone: what it "cites", and anything that undoes that, such as an amendment.
- supported: they state or plainly entail it. A yes/no or a choice can't hold a condition, so it needs none.
- contradicted: they say otherwise.
- unsupported: it goes beyond them.
- misleading: it drops a condition that changes its meaning.
- not_stated: the sources are silent on the point, whether the answer says so, or says No, None or N/A. An optional comment may be "Not stated". If an unread part might hold it, it is unsupported.
- inference: a careful reader would conclude it, though not from silence.
Code has recomputed any "working", and will fail a figure in "unaccounted" unless you give its sentence or formula.`,
  output: z.object({
    verdicts: z.array(
      z.object({
        id: z.string(),
        reason: z.string().describe("A few plain words. For a failure, what the source says"),
        verdict: Verdict,
        rests_on: z.array(z.string()).catch([]).describe('Ids, only if its "cites" are not what decides'),
        formulas: z.array(z.string()).catch([]).describe("Mostly left out"),
      }),
    ),
  }),
});
