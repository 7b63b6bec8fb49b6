import { isProse } from "../document/draft.ts";
import type { Note } from "../research/notes.ts";
import { groundsOf, inSourceOrder } from "../research/notes.ts";
import { oneLine } from "../text/lines.ts";
import { isForeign } from "../text/tags.ts";
import { wordsOf } from "../text/words.ts";
import { accountFor } from "./account.ts";
import type { Claim, Grounds } from "./claims.ts";
import { isLabel, isOpen, poolOf } from "./claims.ts";
import { figuresIn } from "./figures.ts";
import { newNames } from "./rules.ts";
import type { Verdict } from "./verdicts.ts";
import { unsupported } from "./verdicts.ts";

const MOST_DECIDING = 24;

/** What a chat judge said of one claim. */
export interface Ruling {
  verdict: "supported" | "unsupported" | "contradicted" | "no_claim" | "inference" | "example";
  reason: string;
  rests_on: string[];
  formulas: string[];
}

/** The notes of an open claim that the judge pointed at. It can point at nothing that it wasn't shown for this claim. */
function pointedAt(claim: Claim, { rests_on, formulas }: Ruling): Note[] {
  const ids = [...rests_on, ...formulas, ...(claim.sentence.formulas ?? [])].flatMap(
    (each) => each.match(/p\d+(?:s\d+)?/g) ?? [],
  );
  const pool = poolOf(claim);
  const named = [...new Set(ids)].flatMap((id) =>
    pool.filter((note) => note.id === id || note.id.startsWith(`${id}s`)),
  );
  return inSourceOrder([...new Set(named)].slice(0, MOST_DECIDING));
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
function newNameIn(claim: Claim, { task, notes, language }: Grounds): string | undefined {
  const { text } = claim.sentence;
  // Title Case and table headers capitalise every word, so there capitals show no names. Nor do they in
  // another language, which has its own forms of names, or capitals for its nouns.
  const capitalsTell =
    !isForeign(language) &&
    claim.kind !== "row" &&
    wordsOf(text).some((word) => word.length > 3 && /^\p{Ll}/u.test(word));
  if (!capitalsTell) return undefined;
  return newNames(
    text.replace(/\b[QH][1-4]\b|\[[^\]]*\]/g, ""),
    `${task}\n${groundsOf([...notes, ...poolOf(claim)])}`,
  )[0];
}

/** A judge's word counts only where code can see that it could be right. */
export function admitted(said: Ruling, claim: Claim, basis: Grounds): Verdict {
  const ruling = { ...said, reason: oneLine(said.reason).slice(0, 400) };
  const { verdict, reason } = ruling;
  const named = isOpen(claim) ? pointedAt(claim, ruling) : [];
  const found = named.length > 0 ? { found: named } : {};
  if (verdict === "unsupported" || verdict === "contradicted") return { verdict, reason, by: "model", ...found };
  const isBare = verdict === "no_claim" && isOpen(claim);
  const evidence = named.length > 0 || isBare ? named : claim.notes;
  if (claim.kind === "code") return { ...ofCode(ruling, claim, evidence), ...found };

  const { fault, calculation, notes } = accountFor(claim, evidence, basis, [
    ...(claim.sentence.formulas ?? []),
    ...ruling.formulas,
  ]);
  if (fault) return { ...unsupported(fault), ...found };
  const passed = {
    reason,
    by: "model" as const,
    ...((named.length > 0 || notes.length > evidence.length) && { found: notes }),
    ...(calculation && { calculation }),
  };
  if (verdict === "supported")
    return notes.length > 0 ? { verdict, ...passed } : unsupported("It cites no note.", "model");
  if (verdict === "example")
    return claim.code && isProse(claim)
      ? { verdict: "unchecked", reason: "It says what an example does.", by: "model" }
      : unsupported("It walks through no code.", "model");

  const name = newNameIn(claim, basis);
  if (name) return unsupported(`It names ${name}, which the evidence doesn't.`, "model");
  if (verdict === "inference")
    return evidence.length > 0 && !isLabel(claim)
      ? { verdict, ...passed }
      : unsupported("A conclusion needs cited premises, and a sentence of its own.", "model");
  // A label's figures, and those that only the request gives, have been accounted for. Any other makes a claim.
  const isUsers = evidence.length === 0 && notes.length > 0;
  const figure =
    isLabel(claim) || isUsers
      ? undefined
      : figuresIn(claim.sentence.text.replace(/`[^`]*`|\b[QH][1-4]\b/g, "")).find((each) => !each.spelled);
  return figure ? unsupported(`It has the figure ${figure.text}, so it is a claim.`, "model") : { verdict, ...passed };
}
