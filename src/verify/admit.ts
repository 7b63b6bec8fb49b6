import { z } from "zod";
import { isProse } from "../document/draft.ts";
import type { Note } from "../research/notes.ts";
import { groundsOf, inSourceOrder } from "../research/notes.ts";
import { oneLine } from "../text/lines.ts";
import { isForeign } from "../text/tags.ts";
import { wordsOf } from "../text/words.ts";
import { wholeDocuments } from "./absence.ts";
import { accountFor, documentsBehind, withoutNumberNames } from "./account.ts";
import type { Claim, Grounds } from "./claims.ts";
import { isLabel, isOpen, poolOf } from "./claims.ts";
import { figuresIn } from "./figures.ts";
import { withoutAddresses, withoutOwnDate } from "./letterhead.ts";
import { statementIn, withoutReferences } from "./numbering.ts";
import { newNames } from "./rules.ts";
import type { Verdict } from "./verdicts.ts";
import { unsupported } from "./verdicts.ts";

const MOST_DECIDING = 24;

/** What a chat judge said of one claim. */
export const Ruling = z.object({
  reason: z
    .string()
    .describe(
      "A few words for a pass. For a failure, in plain words and with no ids: what is wrong, and what the source says",
    ),
  verdict: z.enum([
    "supported",
    "contradicted",
    "unsupported",
    "misleading",
    "not_stated",
    "not_found",
    "inference",
    "no_claim",
    "example",
  ]),
  rests_on: z
    .array(z.string())
    .catch([])
    .describe(
      'Leave out if its "cites" decide it. Otherwise the ids of all the source sentences that do, the most decisive first',
    ),
  formulas: z.array(z.string()).catch([]).describe("Mostly left out"),
  speaks_of: z
    .array(z.string())
    .catch([])
    .describe("For a sentence on what is absent: the files, unless it speaks of all"),
  look_for: z
    .array(z.string())
    .catch([])
    .describe("For unsupported, if a source is shown in part: up to 3 keyword searches, in the source's likely words"),
  disputed_by: z.array(z.string()).catch([]).describe("Mostly left out"),
});
export type Ruling = z.infer<typeof Ruling>;

/** The notes that some ids or formulas lead to. A judge can point at nothing that it wasn't shown. */
function pointedAt(pointers: readonly string[], claim: Claim, { view, shown = [] }: Grounds): Note[] {
  const ids = new Set(pointers.flatMap((each) => each.match(/p\d+(?:s\d+)?/g) ?? []));
  const pool = ids.size > 0 ? [...(view?.notes.values() ?? []), ...shown, ...poolOf(claim)] : [];
  const named = [...ids].flatMap((id) => pool.filter((note) => note.id === id || note.id.startsWith(`${id}s`)));
  return [...new Map(named.map((note) => [note.id, note])).values()].slice(0, MOST_DECIDING);
}

/** What a ruling rests on: the sentences that it names or else those that are cited, and the operands of any formula. */
function evidenceFor({ verdict, rests_on, formulas }: Ruling, claim: Claim, basis: Grounds): Note[] {
  const pointed = pointedAt(rests_on, claim, basis);
  // A failure is shown with its first evidence.
  const named = verdict === "supported" || verdict === "inference" ? inSourceOrder(pointed) : pointed;
  const operands = pointedAt([...formulas, ...(claim.sentence.formulas ?? [])], claim, basis);
  const isBare = isOpen(claim) && (verdict === "no_claim" || operands.length > 0);
  const own = named.length > 0 || isBare ? named : claim.notes;
  return [...own, ...operands.filter(({ id }) => !own.some((note) => note.id === id))];
}

function ofCode({ verdict, reason }: Ruling, { strangers = [] }: Claim, notes: readonly Note[]): Verdict {
  if (strangers.length > 0)
    return { verdict: "unchecked", reason: `An example. No source has ${strangers.join(", ")}.`, by: "model" };
  if (verdict === "supported" && notes.length > 0) return { verdict, reason, by: "model" };
  return {
    verdict: "unchecked",
    reason: "An example that was not run. It calls nothing that the sources lack.",
    by: "model",
    grounded: true,
  };
}

/** A name that no evidence has, in a sentence that is supposed to add nothing. */
function newNameIn(claim: Claim, { task, notes, view, language }: Grounds): string | undefined {
  const text = withoutAddresses(withoutOwnDate(statementIn(claim), claim), claim);
  // Title Case and table headers capitalise every word, so there capitals show no names. Nor do they in
  // another language, which has its own forms of names, or capitals for its nouns.
  const capitalsTell =
    !isForeign(language) &&
    claim.kind !== "row" &&
    wordsOf(text).some((word) => word.length > 3 && /^\p{Ll}/u.test(word));
  if (!capitalsTell) return undefined;
  const read = [...notes, ...poolOf(claim)];
  const known = `${task}\n${groundsOf(read)}\n${[...new Set(read.map(({ opening }) => opening))].join("\n")}`;
  return newNames(withoutReferences(text).replace(/\[[^\]]*\]/g, ""), known).find((name) => !view?.text.includes(name));
}

const PART_UNREAD =
  "It says that something is absent, but not all that it speaks of was read. It can only say what wasn't found in the parts that were read.";

/** A judge's word counts only where code can see that it could be right. */
export function admitted(said: Ruling, claim: Claim, basis: Grounds): Verdict {
  const ruling = { ...said, reason: oneLine(said.reason).slice(0, 400) };
  const { verdict, reason } = ruling;
  const evidence = evidenceFor(ruling, claim, basis);
  const isAsCited = (notes: readonly Note[]): boolean =>
    notes.length === claim.notes.length && notes.every((note) => claim.notes.includes(note));
  const found = isAsCited(evidence) && ruling.rests_on.length === 0 ? {} : { found: evidence };
  const wanted = {
    ...(ruling.look_for.length > 0 && { lookFor: ruling.look_for }),
    ...(ruling.speaks_of.length > 0 && { speaksOf: ruling.speaks_of }),
  };
  if (verdict === "unsupported" || verdict === "contradicted" || verdict === "misleading")
    return { verdict, reason, by: "model", ...found, ...wanted };
  if (claim.kind === "code") return { ...ofCode(ruling, claim, evidence), ...found };
  // "Call us on 0117 496 0123" and "Reply by Friday" are the user's own words, in a template or typed, and no model's.
  const isUsersOwn = claim.sentence.template === "wording" || claim.sentence.pinned === "edit";
  if (verdict === "no_claim" && isUsersOwn) return { verdict, reason, by: "model" };

  const formulas = [...(claim.sentence.formulas ?? []), ...ruling.formulas];
  const { fault, calculation, notes } = accountFor(claim, evidence, basis, formulas);
  if (fault) return { ...unsupported(fault), ...found, overruled: true };
  const rivals = pointedAt(ruling.disputed_by, claim, basis);
  const passed = {
    reason,
    by: "model" as const,
    ...(isAsCited(notes) ? found : { found: notes }),
    ...(calculation && { calculation }),
    ...(rivals.length > 0 && { disputedBy: rivals.map(({ id }) => id) }),
  };
  if (verdict === "supported")
    return notes.length > 0 ? { verdict, ...passed } : unsupported("It cites no note.", "model");
  // A query has read all its rows.
  if (verdict === "not_stated" && notes.some(({ query }) => query)) return { verdict: "supported", ...passed };
  if (verdict === "not_stated") {
    const whole = wholeDocuments(basis.view, ruling.speaks_of);
    return whole
      ? { verdict, ...passed, found: [...notes, ...whole] }
      : { ...unsupported(PART_UNREAD, "model"), ...wanted };
  }
  // It speaks of the search, and claims nothing of the sources.
  if (verdict === "not_found") return { ...passed, verdict: "no_claim" };
  if (verdict === "example")
    return claim.code && isProse(claim)
      ? { verdict: "unchecked", reason: "It says what an example does.", by: "model" }
      : unsupported("It walks through no code.", "model");

  // A form's own words name its parts and its officers: "the Chair".
  const name = basis.wording?.includes(claim.sentence.text) ? undefined : newNameIn(claim, basis);
  if (name) return unsupported(`It names ${name}, which the evidence doesn't.`, "model");
  if (verdict === "inference")
    return evidence.length > 0 && !isLabel(claim)
      ? { verdict, ...passed }
      : unsupported("A conclusion needs cited premises, and a sentence of its own.", "model");
  // A label's figures, and those that only the request gives, have been accounted for. Any other makes a claim.
  const isUsers = evidence.length === 0 && notes.length > 0;
  const own = withoutReferences(withoutOwnDate(statementIn(claim), claim)).replace(/`[^`]*`/g, "");
  const prose = withoutNumberNames(own, () => documentsBehind([], claim, basis));
  const figure = isLabel(claim) || isUsers ? undefined : figuresIn(prose).find((each) => !each.spelled);
  return figure ? unsupported(`It has the figure ${figure.text}, so it is a claim.`, "model") : { verdict, ...passed };
}
