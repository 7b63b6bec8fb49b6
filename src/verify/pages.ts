import { z } from "zod";
import { hashOf } from "../hash.ts";
import { takesPictures } from "../models/models.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../models/role.ts";
import { groundsOf, type Note, positionOf } from "../research/notes.ts";
import type { Warning } from "../result.ts";
import { modelFor } from "../runs/run.ts";
import { shortName } from "../sources/names.ts";
import { FROM_ITS_PICTURE, picturesOfPages } from "../sources/pictures/pages.ts";
import { oneLine } from "../text/lines.ts";
import { accountFor } from "./account.ts";
import type { Claim } from "./claims.ts";
import { figuresIn } from "./figures.ts";
import type { JudgeServices } from "./judges.ts";
import { allowsFreeText, type Checked, type CheckOptions } from "./judging.ts";
import { newNames } from "./rules.ts";
import { type CheckBasis, fails, unsupported, type Verdict } from "./verdicts.ts";

const MOST_IN_A_CALL = 20;
const TOKENS_OF_A_RULING = 200;

const PageRuling = z.object({
  id: z.string(),
  page_says: z
    .string()
    .describe(
      "The words or the table row that decide it, copied from the picture, with their column and unit. Or empty",
    ),
  reason: z.string().describe("For a failure, in plain words: what the page shows instead"),
  verdict: z.enum(["shown", "contradicted", "not_shown"]),
});
type PageRuling = z.infer<typeof PageRuling>;

const pageJudge = role({
  name: "judge",
  instructions: `The pictures are the "pages" of a person's sources, in that order. Software read them, and may have misread a digit, a separator or a sign, or given a figure the wrong row, column, year or unit. Each of "sentences" rests on some lines "read" from them, and perhaps on other evidence, which is not your concern. Hold what it takes from those lines against the pictures, which have the last word.

- shown: the pictures show it as the sentence has it. For a "working", they show its operands.
- contradicted: the pictures show otherwise.
- not_shown: the pictures don't show it, or not legibly.

A sentence with an "objection" has failed against what was read. It is shown only if the objection comes from nothing but a misreading, and the pictures support all of it. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ verdicts: z.array(PageRuling) }),
});

/** A claim, its verdict so far, and those of its notes that the reader was unsure of. */
interface Doubt {
  claim: Claim;
  verdict: Verdict;
  notes: Note[];
}

const evidenceIn = (claim: Claim, { found }: Verdict): Note[] => found ?? claim.notes;

/** A failure can be a misreading's fault only if the sentence has a figure or a name that was not read. */
function mayBeMisread(claim: Claim, verdict: Verdict, basis: CheckBasis): boolean {
  const evidence = evidenceIn(claim, verdict);
  const strays = [
    ...accountFor(claim, evidence, basis, []).unaccounted,
    ...newNames(claim.sentence.text, groundsOf(evidence)),
  ];
  return verdict.verdict !== "misleading" && strays.length > 0;
}

/**
 * The evidence that a judge should see on its page. That is whatever is unsure behind a figure, or behind a failure that may
 * be a misreading's, and a model's reading behind any words.
 */
export function doubtfulNotes(claim: Claim, verdict: Verdict, basis: CheckBasis): Note[] {
  const unsure = evidenceIn(claim, verdict).filter((note) => note.unsure);
  if (unsure.length === 0 || verdict.verdict === "no_claim") return [];
  if (fails(verdict)) return mayBeMisread(claim, verdict, basis) ? unsure : [];
  return figuresIn(claim.sentence.text).length > 0
    ? unsure
    : unsure.filter(({ location }) => location.includes(FROM_ITS_PICTURE));
}

const pagesOf = (notes: readonly Note[]): { source: string; page: number }[] => [
  ...new Map(notes.map(({ source, span }) => [`${source} ${span?.page}`, { source, page: span?.page ?? 1 }])).values(),
];

/** Claims that rest on the same pages are heard together. */
function batchesOf(doubts: readonly Doubt[]): Doubt[][] {
  const byPages = new Map<string, Doubt[][]>();
  for (const doubt of doubts) {
    const key = JSON.stringify(pagesOf(doubt.notes));
    const batches = byPages.get(key) ?? [];
    const last = batches.at(-1);
    if (last && last.length < MOST_IN_A_CALL) last.push(doubt);
    else byPages.set(key, [...batches, [doubt]]);
  }
  return [...byPages.values()].flat();
}

const showDoubt = ({ claim, verdict, notes }: Doubt, at: number): object => ({
  id: `c${at + 1}`,
  heading: claim.heading || undefined,
  before: claim.before?.text,
  ...(claim.cell && { row: claim.cell.row.join(" | "), column: claim.cell.column }),
  sentence: claim.sentence.text,
  working: verdict.calculation?.working,
  read: notes.map(({ text }) => text),
  objection: fails(verdict) ? verdict.reason : undefined,
});

/** What the judge read on the page, in the place of a note that was misread. */
function noteFromPicture(misread: Note, text: string): Note {
  const { location } = misread;
  const place = location.includes(FROM_ITS_PICTURE)
    ? location
    : `${location.replace(/, OCR$/, "")}, ${FROM_ITS_PICTURE}`;
  const id = `p${positionOf(misread).passage}s0`;
  return { ...misread, id, location: place, text, lead: [], passage: text };
}

function afterThePage({ claim, verdict, notes }: Doubt, ruling: PageRuling, basis: CheckBasis): Verdict {
  const reason = oneLine(ruling.reason).slice(0, 400);
  const evidence = evidenceIn(claim, verdict);
  const says = oneLine(ruling.page_says).slice(0, 600);
  const [first] = notes;
  const corrected =
    first && says ? [noteFromPicture(first, says), ...evidence.filter((note) => note !== first)] : evidence;
  if (!fails(verdict)) {
    if (ruling.verdict === "shown") return verdict;
    return ruling.verdict === "contradicted"
      ? { verdict: "contradicted", reason, by: "model", found: corrected }
      : { ...unsupported(reason, "model"), found: evidence };
  }
  const isMended = ruling.verdict === "shown" && !accountFor(claim, corrected, basis, []).fault;
  return isMended ? { verdict: "supported", reason: "The page shows it.", by: "model", found: corrected } : verdict;
}

/**
 * The page has the last word. Where a verdict rests on text that the reader was unsure of, a judge that takes pictures sees
 * that page. What the page doesn't show fails, and what failed only by a misreading passes.
 */
export async function holdAgainstPages(
  { ask, models, store }: JudgeServices,
  claims: readonly Claim[],
  basis: CheckBasis,
  { run, runtime, trust, snapshot, remembers }: CheckOptions & { snapshot: string },
): Promise<Omit<Checked, "trust">> {
  const verdicts = { ...basis.verdicts };
  const doubts = claims
    .flatMap((claim): Doubt | [] => {
      const verdict = verdicts[claim.key];
      return verdict ? { claim, verdict, notes: doubtfulNotes(claim, verdict, basis) } : [];
    })
    .filter(({ notes }) => notes.length > 0);
  const canSee = async (): Promise<boolean> =>
    allowsFreeText(run, trust) && takesPictures(models, run, "judge", runtime);
  if (doubts.length === 0 || !(await canSee())) return { verdicts, warnings: [] };
  const pictureOf = await picturesOfPages(store, snapshot, pagesOf(doubts.flatMap(({ notes }) => notes)));

  async function hear(batch: readonly Doubt[]): Promise<Warning[]> {
    const pages = pagesOf(batch[0]?.notes ?? []);
    const pictures = pages.flatMap((page) => pictureOf(page) ?? []);
    // The bytes of an attachment, or of a scan inside an Office file, are not kept.
    if (pictures.length < pages.length) return [];
    const input = {
      pages: pages.map(({ source, page }) => `${shortName(source)}, page ${page}`),
      sentences: batch.map(showDoubt),
    };
    const key = `ruling.${hashOf(pageJudge.instructions, modelFor(run, "judge"), input, pictures)}`;
    const known = remembers ? await store.text(key) : undefined;
    const { reply, warnings } = known
      ? { reply: pageJudge.output.parse(JSON.parse(known)), warnings: [] }
      : await ask(pageJudge, input, {
          run,
          runtime,
          pictures,
          required: true,
          forTheCheck: true,
          maxTokens: TOKENS_OF_A_RULING * batch.length,
          faultIn: (given) =>
            given.verdicts.length === batch.length ? undefined : "it needs one verdict for each sentence",
        });
    if (warnings.some(({ code }) => code === "pictures_refused")) return warnings;
    if (remembers && reply) await store.saveText(key, JSON.stringify({ ...reply, run: run.id }));
    for (const [at, doubt] of batch.entries()) {
      const ruling = reply?.verdicts.find(({ id }) => id === `c${at + 1}`);
      if (ruling) verdicts[doubt.claim.key] = afterThePage(doubt, ruling, basis);
      else if (!fails(doubt.verdict)) verdicts[doubt.claim.key] = unsupported("It was not held against its page.");
    }
    return warnings;
  }
  const warnings = await Promise.all(batchesOf(doubts).map(hear));
  return { verdicts, warnings: warnings.flat() };
}
