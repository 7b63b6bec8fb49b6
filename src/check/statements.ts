import type { GivenText } from "../document/given/given-text.ts";
import type { Statement } from "../document/given/statements.ts";
import { warn } from "../events.ts";
import { fitsIn } from "../research/catalog.ts";
import type { SourceConflict } from "../research/conflicts.ts";
import { type Note, notesIn, positionOf } from "../research/notes.ts";
import { prefixBudget } from "../research/reading.ts";
import { passagesWithin } from "../research/shown.ts";
import { notesOfQuery } from "../research/tables/query.ts";
import { type SourceView, viewOf } from "../research/view.ts";
import type { Services } from "../services.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { shortName } from "../sources/names.ts";
import { loadSnapshot } from "../sources/snapshot.ts";
import type { Claim } from "../verify/claims.ts";
import type { FoundEvidence, JudgeServices } from "../verify/judges.ts";
import { allowsFreeText, type Checked, type CheckOptions } from "../verify/judging.ts";
import { type CheckBasis, fails, unsupported, type Verdict } from "../verify/verdicts.ts";
import { type VerifyOptions, verify } from "../verify/verify.ts";
import { type Cited, citationReader, heldToItsCitation } from "./citations.ts";
import { claimForChatJudge, claimForEmbeddedJudge } from "./claims.ts";
import { itselfAmongSources } from "./own-source.ts";

const CODE: Verdict = {
  verdict: "no_claim",
  reason: "Code. It calls no method that the sources' own objects lack.",
  by: "code",
};

export type CheckServices = JudgeServices & Pick<Services, "keylessCheck" | "sources">;

export interface StatementOptions extends Pick<CheckOptions, "run" | "runtime" | "trust" | "bar"> {
  subject: GivenText;
  snapshot: string;
  /** The names that the document's own code defines. */
  ownNames: string;
  onVerdict(statement: Statement, verdict: Verdict): void;
}

export interface Verified extends Omit<Checked, "verdicts"> {
  /** One for each statement, in order. `found` is what decided it. */
  outcomes: Verdict[];
  conflicts: SourceConflict[];
}

/** A statement, ready for one kind of judge. */
interface Prepared {
  claim: Claim;
  /** Where it needs no judge. */
  settled?: Verdict | undefined;
  /** The judge's verdict as it is reported. */
  finish(verdict: Verdict): Verdict;
  conflictsIn(verdict: Verdict): SourceConflict[];
}

interface Job {
  services: CheckServices;
  index: KeywordIndex;
  /** The sources that count, where not all do. */
  within: string[] | undefined;
  options: StatementOptions;
}

/** The model alone says what a sentence claims, what undoes it and which sources conflict. */
async function forChatJudge(job: Job, statement: Statement, cited: Cited): Promise<Prepared> {
  const { services, index, within, options } = job;
  const results = await Promise.all(
    cited.queries.map(async (sql) =>
      notesOfQuery(await services.sources.tables(options.snapshot), sql, options.runtime.signal),
    ),
  );
  function conflictsIn({ reason, found = [], disputedBy = [] }: Verdict): SourceConflict[] {
    const rivals = disputedBy.flatMap((id) => {
      const { passage } = positionOf({ id });
      return [...index.between(passage, passage)].flatMap(notesIn).filter((note) => note.id === id);
    });
    const [own] = found.filter(({ id }) => !disputedBy.includes(id));
    return own && rivals.length > 0 ? [{ summary: reason, sides: [own, ...rivals], outdated: [] }] : [];
  }
  const claim = claimForChatJudge(statement, { index, within, cited, rows: results.flatMap(({ notes }) => notes) });
  return { claim, finish: (verdict) => verdict, conflictsIn };
}

function settledByWording({ services }: Job, statement: Statement, found: FoundEvidence): Verdict | undefined {
  if (!statement.names) return services.keylessCheck.verdictByWording(statement, found);
  return { verdict: "no_claim", reason: `It is checked with each cell of its ${statement.names}.`, by: "code" };
}

async function forEmbeddedJudge(job: Job, given: Statement, cited: Cited): Promise<Prepared> {
  const { keylessCheck, localJudge } = job.services;
  const statement = { ...given, text: given.phrase };
  const scope = { within: cited.sources.length > 0 ? cited.sources : job.within, places: cited.places };
  const found = await keylessCheck.findEvidence(job.index, statement, scope);
  function explained(failure: Verdict): Verdict {
    const verdict = keylessCheck.explained(statement, found, failure);
    if (verdict !== failure || failure.by === "model" || found.notes.length > 0 || failure.found) return verdict;
    const searched = cited.sources.length > 0 ? ` in ${cited.sources.join(" or ")}, which it cites` : "";
    return unsupported(`No passage that bears on it was found${searched}.`);
  }
  function finish(verdict: Verdict): Verdict {
    const final = fails(verdict) ? explained(verdict) : verdict;
    const heard = found.notes.filter(({ id }, at) => final.deciding?.includes(id) ?? at < found.needed);
    return { ...final, found: final.found ?? heard };
  }
  return {
    claim: claimForEmbeddedJudge(statement, localJudge.leans(statement.text) ? statement.before : "", found.notes),
    settled: settledByWording(job, statement, found),
    finish,
    conflictsIn: () => found.conflicts,
  };
}

function settledBeforehand({ waived }: Statement, { missing, misquoted }: Cited): Verdict | undefined {
  if (waived) return { verdict: "unchecked", reason: "Waived by a comment.", by: "code" };
  if (misquoted)
    return unsupported(`Its reference quotes “${misquoted.slice(0, 200)}”, which that source doesn't have.`);
  if (missing === undefined) return undefined;
  return unsupported(`It cites ${JSON.stringify(missing.slice(0, 120))}, which is not among the sources.`);
}

/** What a chat judge reads with each claim: all the sources where they fit, and else whole files only for an absence. */
async function sourcesForJudge({
  services,
  index,
  within,
  options,
}: Job): Promise<Pick<CheckBasis, "view"> & Pick<VerifyOptions, "wholeFiles">> {
  const { warnings } = await loadSnapshot(services.store, options.snapshot);
  const budget = prefixBudget(options.run);
  const sources = within ?? index.sources().map(({ source }) => source);
  if (fitsIn(index, budget)) {
    const passages = [...index.between(1, index.size)].filter(({ source }) => sources.includes(source));
    return { view: { ...viewOf(index, passages, warnings), isWhole: true } };
  }
  const views = new Map<string, SourceView | undefined>();
  function wholeFiles(names: readonly string[]): SourceView | undefined {
    const named = sources.filter((source) => names.some((name) => `/${source}`.endsWith(`/${name}`)));
    if (!views.has(named.join())) {
      const passages = named.flatMap((source) => index.passagesOf(source, index.size));
      const fits = passages.length > 0 && passagesWithin(passages, budget).length === passages.length;
      views.set(named.join(), fits ? viewOf(index, passages, warnings) : undefined);
    }
    return views.get(named.join());
  }
  return { wholeFiles };
}

async function verifyAgainst(given: Job, statements: readonly Statement[]): Promise<Verified> {
  const { services, within, options } = given;
  const byChat = allowsFreeText(options.run, options.trust);
  const index = byChat ? given.index : services.keylessCheck.withNotices(given.index);
  const job = { ...given, index };
  const others = index.sources().filter(({ source }) => within?.includes(source) ?? true);
  const follow = citationReader(index, others, options.subject.path ?? undefined);
  const cases: (Prepared & { statement: Statement; cited: Cited; known: Verdict | undefined })[] = [];
  for (const statement of statements) {
    const cited = follow(statement.phrase, statement.citations);
    const prepared = await (byChat ? forChatJudge : forEmbeddedJudge)(job, statement, cited);
    cases.push({ ...prepared, statement, cited, known: settledBeforehand(statement, cited) });
  }
  const bySentence = new Map(cases.map((each) => [each.claim.sentence, each]));
  function outcome({ known, cited, finish }: (typeof cases)[number], verdict: Verdict): Verdict {
    if (known) return known;
    if (verdict.verdict === "no_claim") return { ...verdict, found: [] };
    return finish(fails(verdict) ? verdict : heldToItsCitation(cited, verdict));
  }

  // A heading or a label may repeat what these name.
  const notes: Note[] = [
    ...cases.flatMap(({ claim }) => claim.around?.slice(0, 1) ?? claim.notes),
    ...index.openings(3).flatMap(notesIn),
  ];
  const open = cases.filter(({ known }) => !known).map(({ claim }) => claim);
  const { view, ...reading } = byChat ? await sourcesForJudge(job) : {};
  const basis = { task: "", notes, verdicts: {}, view };
  const { verdicts, ...checked } = await verify(services, open, basis, {
    ...options,
    ...reading,
    index,
    within,
    remembers: true,
    settled: (claim) => (claim.kind === "code" ? CODE : bySentence.get(claim.sentence)?.settled),
    onVerdict(claim, verdict) {
      const own = bySentence.get(claim.sentence);
      if (own) options.onVerdict(own.statement, outcome(own, verdict));
    },
  });
  // A judge that has just been disqualified leaves the text to the embedded one, which needs other evidence.
  if (byChat && checked.trust === "disqualified") {
    const again = await verifyAgainst({ ...given, options: { ...options, trust: checked.trust } }, statements);
    return { ...again, warnings: [...checked.warnings, ...again.warnings] };
  }
  const verdictOn = ({ claim }: Prepared): Verdict => verdicts[claim.key] ?? unsupported("It was not judged.");
  return {
    ...checked,
    outcomes: cases.map((each) => outcome(each, verdictOn(each))),
    conflicts: cases.flatMap((each) => each.conflictsIn(verdictOn(each))),
  };
}

/** Finds the evidence for each sentence of a user's own text, and verifies it. A document is never evidence for itself. */
export function verifyStatements(
  services: CheckServices,
  statements: readonly Statement[],
  options: StatementOptions,
): Promise<Verified> {
  async function verifyIn(index: KeywordIndex): Promise<Verified> {
    const own = itselfAmongSources(options.subject, statements, index);
    const others = index.sources().flatMap(({ source }) => (own.includes(source) ? [] : source));
    const warnings = own.map((source) =>
      warn(
        options.runtime,
        "own_source",
        `${shortName(source)} is the text that is being checked, so it is no evidence.`,
      ),
    );
    const within = own.length > 0 ? others : undefined;
    const verified = await verifyAgainst({ services, index, within, options }, statements);
    return { ...verified, warnings: [...warnings, ...verified.warnings] };
  }
  return services.sources.withIndex(options.snapshot, verifyIn, options.runtime);
}
