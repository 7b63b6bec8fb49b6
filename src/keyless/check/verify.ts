import { unnumbered } from "../../document/draft.ts";
import type { Statement } from "../../document/given/statements.ts";
import { hashOf } from "../../hash.ts";
import { contextOf, type Note, quoteOf } from "../../research/notes.ts";
import type { Sources } from "../../sources/sources.ts";
import { shareIn, stemsOf, wordsOf } from "../../text/words.ts";
import { allowsFreeText } from "../../verify/check.ts";
import type { Claim } from "../../verify/claims.ts";
import { figuresIn } from "../../verify/figures.ts";
import { judgeOnce } from "../../verify/judge-once.ts";
import type { JudgeServices, Trust, Verified, VerifyOptions } from "../../verify/judges.ts";
import { brokenRule } from "../../verify/rules.ts";
import { fails, unsupported, type Verdict } from "../../verify/verdicts.ts";
import { caveatOf, withNotices } from "../caveats.ts";
import { differencesBetween, subjectStems } from "../differences.ts";
import { leans } from "../leaning.ts";
import { notesWithLeads } from "../notes.ts";
import { evidenceFinder, type FoundEvidence } from "./evidence.ts";
import { claimsNothing } from "./no-claim.ts";

/** The share of a sentence's words that a source sentence must have to be about the same fact. */
const SAME_FACT = 0.6;

const sameWords = (a: string, b: string): boolean =>
  a.replace(/["“”'‘’`]|[.]$/g, "").replace(/\.$/, "") === b.replace(/["“”'‘’`]/g, "").replace(/\.$/, "");

/** The key holds only what a judge reads, so that an edit elsewhere in the text or the sources keeps the verdict. */
function claimOf({ text, kind, heading, before: previous }: Statement, { notes }: FoundEvidence): Claim {
  const before = leans(text) && previous ? { text: previous, notes: [] } : null;
  const key = hashOf(
    kind,
    text,
    heading,
    before,
    notes.map((note) => [contextOf(note), quoteOf(note)]),
  );
  return { sentence: unnumbered(text), key, kind, heading, before, code: null, notes, unknown: [] };
}

/** The note that states the same fact with another value, and the two values. */
function correctionOf(
  text: string,
  notes: readonly Note[],
): { note: Note; differences: ReturnType<typeof differencesBetween> } | undefined {
  const about = subjectStems(text);
  for (const note of notes) {
    const known = stemsOf([note.title, ...note.headings, quoteOf(note)].join(" "));
    const own = subjectStems(note.text);
    const likeness = Math.max(shareIn(about, known), own.size >= 3 ? shareIn(own, about) : 0);
    const others = notes.filter((other) => other !== note);
    // A value that another note states is not wrong, just not this note's.
    const differences = differencesBetween(text, note.text).filter(
      ({ ours }) =>
        !others.some(
          (other) =>
            wordsOf(other.text).join(" ").includes(wordsOf(ours).join(" ")) &&
            shareIn(about, stemsOf(other.text)) >= 0.3,
        ),
    );
    // "20 minutes" against "45 minutes" is far likelier to be one fact than a bare 20 against 45.
    const unit = (value: string): string | undefined => figuresIn(value)[0]?.unit;
    const shareUnits = differences.every(({ ours, theirs }) => unit(ours) && unit(ours) === unit(theirs));
    if (differences.length > 0 && likeness >= (shareUnits && note === notes[0] ? SAME_FACT / 2 : SAME_FACT))
      return { note, differences };
  }
  return undefined;
}

function verdictWithoutJudge(
  statement: Statement,
  { notes, missing }: FoundEvidence,
  hasChatJudge: boolean,
): Verdict | undefined {
  const { text } = statement;
  if (statement.waived) return { verdict: "unchecked", reason: "Waived by a comment.", by: "code" };
  if (missing !== undefined)
    return unsupported(`It cites ${JSON.stringify(missing.slice(0, 120))}, which is not among the sources.`);
  const followsLead = (note: Note): boolean =>
    note.lead.length === 0 || sameWords(statement.before, note.lead.at(-1) ?? "");
  if (notes.some((note) => sameWords(text, note.text) && followsLead(note) && !caveatOf(note))) {
    return { verdict: "supported", reason: "Quoted word for word.", by: "code" };
  }
  if (
    statement.kind === "heading" &&
    notes.some((note) => [note.title, ...note.headings].some((own) => sameWords(text, own)))
  )
    return { verdict: "no_claim", reason: "Copied from a source.", by: "code" };
  // A heading's numbers and capitals would keep a chat judge's `no_claim` from counting, so code takes headings too.
  const nothing = hasChatJudge && statement.kind !== "heading" ? undefined : claimsNothing(statement);
  return nothing === undefined ? undefined : { verdict: "no_claim", reason: nothing, by: "code" };
}

/** Rules can fail what a judge passed, and turn "unsupported" into "contradicted" by showing the other value. */
function underTheRules(
  { text }: Statement,
  { notes, needed, disowned, cited }: FoundEvidence,
  judged: Verdict,
): Verdict {
  // A step's or a heading's own number is no figure, and a judge that sees no claim has been held to that already.
  if (judged.verdict === "no_claim") return judged;
  const broken = brokenRule(text, notes)?.replace(
    /is not in the cited passages|has no citation/,
    "is not in the evidence",
  );
  if (!broken && !fails(judged)) return judged;
  const [difference] = correctionOf(text, notes.slice(0, needed))?.differences ?? [];
  if (difference)
    return {
      verdict: "contradicted",
      reason: `The source has ${difference.theirs}, not ${difference.ours}.`,
      by: "rules",
    };
  if (judged.verdict === "contradicted") return judged;
  if (disowned) return unsupported(`Its source has it only under "${caveatOf(disowned)}".`);
  const where = cited.length > 0 ? `${cited.join(" or ")}, which it cites,` : "the sources";
  return notes.length === 0 ? unsupported(`Nothing in ${where} bears on it.`) : broken ? unsupported(broken) : judged;
}

/** Finds each sentence's evidence and judges it. */
export async function verify(
  services: JudgeServices & { sources: Sources },
  statements: readonly Statement[],
  { path, snapshot, strict, run, runtime, trust: earlierTrust, onVerdict }: VerifyOptions,
): Promise<Verified> {
  const { found, openings } = await services.sources.withIndex(snapshot, async (index) => {
    const find = evidenceFinder(withNotices(index), path);
    const found: (FoundEvidence & { statement: Statement; claim: Claim })[] = [];
    for (const statement of statements) {
      const evidence = await find(statement);
      found.push({ ...evidence, statement, claim: claimOf(statement, evidence) });
    }
    return { found, openings: index.openings(3).flatMap(notesWithLeads) };
  });

  const byCode = (each: (typeof found)[number], trust: Trust): Verdict | undefined =>
    verdictWithoutJudge(each.statement, each, allowsFreeText(run, trust));
  const open = found.filter((each) => !byCode(each, earlierTrust)).map(({ claim }) => claim);
  const report = (claim: Claim, verdict: Verdict): void => {
    const each = found.find((other) => other.claim === claim);
    if (each) onVerdict?.(each.statement, underTheRules(each.statement, each, verdict));
  };
  const notes = [...found.flatMap((each) => each.notes), ...openings];
  const options = { run, runtime, trust: earlierTrust, bar: strict ? "strict" : "lenient", onVerdict: report } as const;
  const { verdicts, trust, warnings } = await judgeOnce(services, open, notes, options);

  const outcomes = found.map((each) => {
    const verdict =
      byCode(each, trust) ??
      underTheRules(each.statement, each, verdicts[each.claim.key] ?? unsupported("It was not judged."));
    const isBare = each.statement.waived || each.missing !== undefined || verdict.verdict === "no_claim";
    const deciding =
      verdict.verdict === "contradicted"
        ? correctionOf(each.statement.text, each.notes.slice(0, each.needed))?.note
        : verdict.verdict === "unsupported"
          ? each.disowned
          : undefined;
    const heard = each.notes.filter(
      ({ id }, at) => verdict.deciding?.includes(id) ?? (verdict.by === "model" || at < each.needed),
    );
    return { ...verdict, notes: isBare ? [] : [...new Set([...(deciding ? [deciding] : []), ...heard])] };
  });
  return { outcomes, disputes: found.flatMap(({ disputes }) => disputes), trust, warnings };
}
