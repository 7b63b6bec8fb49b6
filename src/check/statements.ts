import { resolve } from "node:path";
import { unnumbered } from "../document/draft.ts";
import type { Statement } from "../document/given/statements.ts";
import { hashOf } from "../hash.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import type { Note } from "../research/notes.ts";
import { contextOf, notesIn, positionOf, quoteOf } from "../research/notes.ts";
import { notesOfQuery } from "../research/tables/query.ts";
import type { Services } from "../services.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { shortName } from "../sources/names.ts";
import { THE_REQUEST } from "../verify/account.ts";
import type { Claim } from "../verify/claims.ts";
import { seen } from "../verify/claims.ts";
import type { FoundEvidence, JudgeServices } from "../verify/judges.ts";
import type { Checked, CheckOptions } from "../verify/judging.ts";
import { allowsFreeText } from "../verify/judging.ts";
import type { Verdict } from "../verify/verdicts.ts";
import { fails, unsupported } from "../verify/verdicts.ts";
import { verify } from "../verify/verify.ts";
import type { Cited } from "./citations.ts";
import { citationReader } from "./citations.ts";

/** A chat judge's first look also takes in this many passages from a search, where no one place or sentence stands out. */
const PASSAGES_SEARCHED = 3;

const CODE: Verdict = {
  verdict: "no_claim",
  reason: "Code. It calls no method that the sources' own objects lack.",
  by: "code",
};

export type CheckServices = JudgeServices & Pick<Services, "keylessCheck" | "sources">;

export interface StatementOptions extends Pick<CheckOptions, "run" | "runtime" | "trust" | "bar"> {
  /** The path of the document, if it is a file. */
  path: string | undefined;
  snapshot: string;
  /** The names that the document's own code defines. */
  ownNames: string;
  onVerdict(statement: Statement, verdict: Verdict): void;
}

export interface Verified extends Omit<Checked, "verdicts"> {
  /** One for each statement, in order. */
  outcomes: (Verdict & { notes: Note[] })[];
  conflicts: SourceConflict[];
}

interface Prepared {
  statement: Statement;
  cited: Cited;
  found: FoundEvidence;
  claim: Claim;
}

/** The key holds only what a judge reads, so that an edit elsewhere in the text or the sources keeps the verdict. */
function claimOf(
  { text, kind, heading }: Statement,
  previous: string,
  notes: Note[],
  more?: Pick<Claim, "around" | "reference" | "request">,
): Claim {
  const before = previous ? { text: previous, notes: [] } : null;
  const evidence = notes.map((note) => [contextOf(note), quoteOf(note)]);
  const key = hashOf(
    kind,
    text,
    heading,
    before,
    evidence,
    more ? [seen(more.around ?? []), more.reference, more.request] : [],
  );
  return { sentence: unnumbered(text), key, kind, heading, before, code: null, notes, unknown: [], ...more };
}

/** A sentence that cites a place must be supported there, or right beside it. */
function heldToItsCitation({ sources, places }: Cited, verdict: Verdict): Verdict {
  const { found = [] } = verdict;
  const isAtThePlace = (note: Note): boolean =>
    note.query !== undefined || places.some(({ id }) => Math.abs(id - positionOf(note).passage) <= 1);
  const outside = found.filter(({ source }) => !sources.includes(source) && source !== THE_REQUEST);
  const [right] = outside.length > 0 || places.length === 0 || found.some(isAtThePlace) ? outside : found;
  if (sources.length === 0 || !right) return verdict;
  const reason = `What it cites doesn't support it, but ${shortName(right.source)}, ${right.location} does. Cite that.`;
  return { ...unsupported(reason), found: [...new Set([right, ...found])] };
}

/** Finds the evidence for each sentence of a user's own text, and verifies it. A document is never evidence for itself. */
export const verifyStatements = (
  services: CheckServices,
  statements: readonly Statement[],
  options: StatementOptions,
): Promise<Verified> =>
  services.sources.withIndex(options.snapshot, (index) =>
    verifyAgainst(services, services.keylessCheck.withNotices(index), statements, options),
  );

async function verifyAgainst(
  services: CheckServices,
  index: KeywordIndex,
  statements: readonly Statement[],
  options: StatementOptions,
): Promise<Verified> {
  const { keylessCheck: keyless } = services;
  const { path, run, trust } = options;
  const byChat = allowsFreeText(run, trust);
  const all = index.sources();
  const others = all.filter(({ source }) => path === undefined || resolve(source) !== resolve(path));
  const within = others.length < all.length ? others.map(({ source }) => source) : undefined;
  const follow = citationReader(index, others, path);

  async function prepare(statement: Statement): Promise<Prepared> {
    const { text, before } = statement;
    const cited = follow(text, statement.citations);
    const scope = { within: cited.sources.length > 0 ? cited.sources : within, places: cited.places };
    const found = await keyless.findEvidence(index, statement, scope);
    if (!byChat)
      return {
        statement,
        cited,
        found,
        claim: claimOf(statement, services.localJudge.leans(text) ? before : "", found.notes),
      };
    // A chat judge reads whole passages, with what the rules of thumb took for out of date.
    const near = [...found.notes, ...found.conflicts.flatMap(({ sides }) => sides)].flatMap((note) => {
      const { passage } = positionOf(note);
      return [...index.between(passage, passage)];
    });
    const passages =
      cited.places.length > 0
        ? cited.places
        : [...near, ...(found.needed === 1 ? [] : index.find(text, PASSAGES_SEARCHED, scope.within))];
    const results = await Promise.all(
      cited.queries.map(async (sql) =>
        notesOfQuery(await services.sources.tables(options.snapshot), sql, options.runtime.signal),
      ),
    );
    const rows = results.flatMap(({ notes }) => notes);
    const around = [
      ...rows,
      ...(rows.length > 0 && cited.sources.length === 1
        ? []
        : [...new Map(passages.map((each) => [each.id, each])).values()]
      ).flatMap(notesIn),
    ];
    const notes = around.filter(({ id }) => found.notes.slice(0, found.needed).some((note) => note.id === id));
    return {
      statement,
      cited,
      found,
      claim: claimOf(statement, before, notes, { around, reference: cited.working, request: cited.request }),
    };
  }
  const prepared: Prepared[] = [];
  for (const statement of statements) prepared.push(await prepare(statement));
  const byClaim = new Map(prepared.map((each) => [each.claim.sentence, each]));

  function byCode({ statement, cited: { missing } }: Prepared): Verdict | undefined {
    if (statement.waived) return { verdict: "unchecked", reason: "Waived by a comment.", by: "code", found: [] };
    if (missing === undefined) return undefined;
    return {
      ...unsupported(`It cites ${JSON.stringify(missing.slice(0, 120))}, which is not among the sources.`),
      found: [],
    };
  }
  function final({ statement, cited, found, claim }: Prepared, verdict: Verdict): Verdict {
    if (!fails(verdict)) return verdict;
    const explained = keyless.explained(statement, found, verdict);
    if (explained !== verdict || verdict.by === "model" || claim.notes.length > 0 || verdict.found) return explained;
    return unsupported(
      `Nothing in ${cited.sources.length > 0 ? `${cited.sources.join(" or ")}, which it cites,` : "the sources"} bears on it.`,
    );
  }
  const of = <T>(claim: Claim, use: (each: Prepared) => T): T | undefined => {
    const each = byClaim.get(claim.sentence);
    return each && use(each);
  };

  const notes = [...prepared.flatMap(({ found }) => found.notes), ...index.openings(3).flatMap(notesIn)];
  const open = prepared.filter((each) => !byCode(each)).map(({ claim }) => claim);
  const { verdicts, ...checked } = await verify(
    services,
    open,
    { task: "", notes, verdicts: {} },
    {
      ...{ ...options, index, within, remembers: true },
      settled: (claim) =>
        claim.kind === "code"
          ? CODE
          : of(claim, ({ statement, found }) => keyless.verdictByWording(statement, found, byChat)),
      onFoundElsewhere: (claim, verdict) => of(claim, ({ cited }) => heldToItsCitation(cited, verdict)) ?? verdict,
      onVerdict: (claim, verdict) => of(claim, (each) => options.onVerdict(each.statement, final(each, verdict))),
    },
  );
  // A judge that has just been disqualified leaves the text to the embedded one, which needs other evidence.
  if (byChat && checked.trust === "disqualified") {
    const again = await verifyAgainst(services, index, statements, { ...options, trust: checked.trust });
    return { ...again, warnings: [...checked.warnings, ...again.warnings] };
  }

  const outcomes = prepared.map((each) => {
    const { found, claim } = each;
    const verdict = byCode(each) ?? final(each, verdicts[claim.key] ?? unsupported("It was not judged."));
    const heard = found.notes.filter(({ id }, at) => verdict.deciding?.includes(id) ?? at < found.needed);
    return { ...verdict, notes: verdict.verdict === "no_claim" ? [] : (verdict.found ?? heard) };
  });
  return { ...checked, outcomes, conflicts: prepared.flatMap(({ found }) => found.conflicts) };
}
