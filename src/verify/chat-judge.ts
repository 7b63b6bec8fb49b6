import { z } from "zod";
import { isProse } from "../document/draft.ts";
import type { Runtime } from "../events.ts";
import type { Ask } from "../models/ask.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../models/role.ts";
import type { Note } from "../research/notes.ts";
import { contextOf, inSourceOrder, positionOf, quoteOf } from "../research/notes.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";
import { oneLine } from "../text/lines.ts";
import { isForeign } from "../text/tags.ts";
import { wordsOf } from "../text/words.ts";
import { judgeInBatches } from "./batches.ts";
import type { Claim } from "./claims.ts";
import { isLabel } from "./claims.ts";
import { figuresIn } from "./figures.ts";
import { type Probe, probesFrom } from "./probes.ts";
import { brokenRule, groundsOf, newNames } from "./rules.ts";
import { type CheckBasis, unsupported, type Verdict, type Verdicts } from "./verdicts.ts";

const Ruling = z.object({
  id: z.string(),
  reason: z.string().describe("One short sentence. For a failure, name the part that the evidence lacks or denies."),
  verdict: z.enum(["supported", "unsupported", "contradicted", "no_claim", "inference", "example"]),
  rests_on: z.array(z.string()).catch([]).describe("If its evidence has ids: the few that decide it. Otherwise empty."),
});
type Ruling = z.infer<typeof Ruling>;

const judge = role({
  name: "judge",
  instructions: `You check sentences against their evidence. Judge each one by its own evidence alone: not by what you know, and not by another sentence's evidence. "request", "heading" and "before" only tell you what its words refer to. They are not evidence. A table's cell claims what it says of its "row", under its "column"; a header, or a first cell that only names its row, claims nothing. A piece of evidence has the cited "text", and may have the "context" around it, which shows who speaks and what is meant, and counts as evidence too.

- supported: the evidence states or plainly entails every part of it: who did what, figures, dates, causes, and how certain it is. A faithful summary counts, and so do speech put into clean prose and right arithmetic on the evidence's figures. Evidence whose "from" marks it as a myth, a proposal or out of date doesn't support a plain statement of fact, and neither does a comment or what stands beside "[not ticked]".
- contradicted: the evidence says otherwise, for instance with a negation, or with names or figures in each other's place.
- unsupported: any part of it goes beyond the evidence, or it states a fact and has no evidence.
- no_claim: it asserts nothing that could be true or false: a transition, advice, a question, a greeting, a neutral heading or label. A fact inside one of these must be supported, and so must a figure.
- inference: the writer's own conclusion or assessment, which follows from its evidence and adds no fact.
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

/** Sentences of one passage. What is left out between two may hold a change of speaker, so it is marked. */
const joined = (notes: readonly Note[]): string =>
  notes
    .map((note, at) => {
      const last = notes[at - 1];
      const skips = last !== undefined && positionOf(note).sentence > positionOf(last).sentence + 1;
      return skips ? `[…] ${quoteOf(note)}` : quoteOf(note);
    })
    .join(" ");

/** Notes that are read in their passage share one entry, which has that passage as its context. */
function shownEvidence(notes: readonly Note[]): object[] {
  const placeOf = (note: Note): string => (note.setting === undefined ? note.id : `${positionOf(note).passage}`);
  const ordered = notes.some(({ setting }) => setting !== undefined) ? inSourceOrder(notes) : notes;
  return [...new Map(ordered.map((note) => [placeOf(note), note]))].map(([place, note]) => {
    const text = joined(ordered.filter((each) => placeOf(each) === place));
    const context = note.setting === undefined ? text : `${note.setting}\n${note.passage}`.trim();
    return { from: contextOf(note), text, ...(oneLine(context) !== text && context !== text && { context }) };
  });
}

/** A person's edit cites nothing, so the judge sees each sentence that a search found, and names those that decide. */
const shownCandidates = (notes: readonly Note[]): object[] =>
  inSourceOrder(notes).map((note) => ({ id: note.id, from: contextOf(note), text: quoteOf(note) }));

const shown = ({ sentence, kind, isHeader, heading, before, cell, code, notes }: Claim): object => ({
  kind: cell ? (isHeader ? "header" : "cell") : kind,
  heading,
  ...(cell ? !isHeader && { row: cell.row.join(" | "), column: cell.column } : { before: before?.text ?? "" }),
  ...(code && { code }),
  sentence: sentence.text,
  evidence: sentence.pinned === "edit" ? shownCandidates(notes) : shownEvidence(notes),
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
    return cited && (isProse(claim) || (claim.cell && !isLabel(claim)))
      ? { verdict, reason, by: "model" }
      : unsupported("A conclusion needs cited premises, and a sentence of its own.", "model");
  }
  // A draft's label has met the rules on figures already. A user's own text, which has no task, meets them only later.
  const isHeld = isLabel(claim) && task !== "";
  const figure = isHeld ? undefined : figuresIn(text).find((each) => !each.spelled);
  return figure
    ? unsupported(`It has the figure ${figure.text}, so it is a claim.`, "model")
    : { verdict, reason, by: "model" };
}

/** The candidates that the judge named for a person's edit, unless they alone would leave a figure of it unaccounted for. */
function decidingFor({ sentence, notes }: Claim, { rests_on, verdict }: Ruling): Pick<Verdict, "deciding"> {
  const named = notes.filter(({ id }) => rests_on.includes(id));
  const suffice = verdict !== "supported" || !brokenRule(sentence.text, named);
  return sentence.pinned === "edit" && suffice ? { deciding: named.map(({ id }) => id) } : {};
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
    { judge, cases: claims, probesFor, shown, request: basis.task },
    options,
  );
  const judged: ChatVerdicts = { verdicts: {}, passedFalse: undefined, failedTrue: false, warnings };
  for (const [claim, ruling] of rulings) {
    const rejected = ruling.verdict === "unsupported" || ruling.verdict === "contradicted";
    if (!("holds" in claim))
      judged.verdicts[claim.key] = { ...admitted(ruling, claim, basis), ...decidingFor(claim, ruling) };
    else if (claim.holds) judged.failedTrue ||= rejected;
    // Speech often asserts nothing, and nor then does its opposite. The uncited probe is the one that tests `no_claim`.
    else if (!rejected && !(ruling.verdict === "no_claim" && claim.notes.length > 0))
      judged.passedFalse ??= claim.sentence.text;
  }
  return judged;
}
