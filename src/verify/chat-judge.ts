import { z } from "zod";
import { isHeading, isProse } from "../document/draft.ts";
import type { Runtime } from "../events.ts";
import type { Ask } from "../models/ask.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../models/role.ts";
import { contextOf, quoteOf } from "../research/notes.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import { oneLine } from "../text/lines.ts";
import { isForeign } from "../text/tags.ts";
import { wordsOf } from "../text/words.ts";
import { judgeInBatches } from "./batches.ts";
import type { Claim } from "./claims.ts";
import { figuresIn } from "./figures.ts";
import { type Probe, probesFrom } from "./probes.ts";
import { groundsOf, newNames } from "./rules.ts";
import { type CheckBasis, unsupported, type Verdict, type Verdicts } from "./verdicts.ts";

const Ruling = z.object({
  id: z.string(),
  reason: z.string().describe("One short sentence. For a failure, name the part that the evidence lacks or denies."),
  verdict: z.enum(["supported", "unsupported", "contradicted", "no_claim", "inference", "example"]),
});
type Ruling = z.infer<typeof Ruling>;

const judge = role({
  name: "judge",
  instructions: `You check sentences against their evidence. Judge each one by its own evidence alone: not by what you know, and not by another sentence's evidence. "heading" and "before" only tell you what its words refer to. They are not evidence.

- supported: the evidence states or plainly entails every part of it: who did what, figures, dates, causes, and how certain it is. Evidence whose "from" marks it as a myth, a proposal or out of date doesn't support a plain statement of fact.
- contradicted: the evidence says otherwise, for instance with a negation, or with names or figures in each other's place.
- unsupported: any part of it goes beyond the evidence, or it states a fact and has no evidence.
- no_claim: it asserts nothing that could be true or false: a transition, advice, a question, a neutral heading, a table's header. A fact inside one of these must be supported, and so must a figure.
- inference: a conclusion that follows from its evidence and adds no fact.
- example: code that only illustrates, or a sentence that only says what its "code" does.

Give one verdict for every id. When in doubt, say unsupported. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ verdicts: z.array(Ruling) }),
});

export interface ChatVerdicts {
  /** Has no entry for a claim whose batch got no valid reply. */
  verdicts: Verdicts;
  /** A false probe that the judge passed. */
  passedFalse: string | undefined;
  failedTrue: boolean;
  warnings: Warning[];
}

const shown = ({ sentence, kind, heading, before, code, notes }: Claim): object => ({
  kind,
  heading,
  before: before?.text ?? "",
  ...(code && { code }),
  sentence: sentence.text,
  evidence: notes.map((note) => ({ from: contextOf(note), text: quoteOf(note) })),
});

/** A judge's word counts only where code can see that it could be right. */
function admitted(
  { verdict, reason: said }: Ruling,
  claim: Claim,
  { task, notes, language }: Omit<CheckBasis, "verdicts">,
): Verdict {
  const { text } = claim.sentence;
  const reason = oneLine(said).slice(0, 300);
  const cited = claim.notes.length > 0;
  if (verdict === "unsupported" || verdict === "contradicted") return { verdict, reason, by: "model" };
  if (verdict === "supported")
    return cited ? { verdict, reason, by: "model" } : unsupported("It cites no note.", "model");
  if (verdict === "example" || claim.kind === "code") {
    if (claim.kind !== "code" && !(claim.code && isProse(claim)))
      return unsupported("It walks through no code.", "model");
    return { verdict: "unchecked", reason: "An example that is in no source.", by: "model" };
  }
  // Title Case and table headers capitalise every word, so there capitals show no names. Nor do they in
  // another language, which has its own forms of names, or capitals for its nouns.
  const capitalsTell =
    !isForeign(language) &&
    claim.kind !== "row" &&
    wordsOf(text).some((word) => word.length > 3 && /^\p{Ll}/u.test(word));
  const [name] = capitalsTell ? newNames(text, `${task}\n${groundsOf(notes)}`) : [];
  if (name) return unsupported(`It names ${name}, which the evidence doesn't.`, "model");
  if (verdict === "inference") {
    return cited && isProse(claim)
      ? { verdict, reason, by: "model" }
      : unsupported("A conclusion needs cited premises, and a sentence of its own.", "model");
  }
  const figure = figuresIn(text).find((each) => !each.spelled && !(isHeading(claim) && task.includes(each.text)));
  return figure
    ? unsupported(`It has the figure ${figure.text}, so it is a claim.`, "model")
    : { verdict, reason, by: "model" };
}

/** Has a chat model judge the claims, and tests it as it does. */
export async function judgeByChat(
  ask: Ask,
  claims: readonly Claim[],
  basis: Omit<CheckBasis, "verdicts">,
  options: { run: Run; runtime: Runtime },
): Promise<ChatVerdicts> {
  const probesFor = (batch: readonly Claim[], seed: string): Probe[] =>
    probesFrom(basis.notes, batch.at(-1)?.heading ?? "", seed);
  const { rulings, warnings } = await judgeInBatches<Claim, Probe, Ruling>(
    ask,
    { judge, cases: claims, probesFor, shown },
    options,
  );
  const judged: ChatVerdicts = { verdicts: {}, passedFalse: undefined, failedTrue: false, warnings };
  for (const [claim, ruling] of rulings) {
    const rejected = ruling.verdict === "unsupported" || ruling.verdict === "contradicted";
    if (!("holds" in claim)) judged.verdicts[claim.key] = admitted(ruling, claim, basis);
    else if (claim.holds) judged.failedTrue ||= rejected;
    else if (!rejected) judged.passedFalse ??= claim.sentence.text;
  }
  return judged;
}
