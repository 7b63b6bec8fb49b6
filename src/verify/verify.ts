import type { Block } from "../document/draft.ts";
import { hashOf } from "../hash.ts";
import { groundsOf, notesIn } from "../research/notes.ts";
import type { SourceView } from "../research/view.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { listed } from "../text/lines.ts";
import type { Claim } from "./claims.ts";
import { claimsIn } from "./claims.ts";
import type { JudgeServices } from "./judges.ts";
import type { Checked, CheckOptions } from "./judging.ts";
import { allowsFreeText, judgeClaims } from "./judging.ts";
import { sourcesOf, strangeCalls, strangeNames } from "./names.ts";
import { doubtfulNotes, holdAgainstPages } from "./pages.ts";
import { qualifyingPassages, queryFor } from "./qualifying.ts";
import { forSecondLook } from "./second-look.ts";
import type { CheckBasis, Verdict } from "./verdicts.ts";
import { fails, unsupported, verdictByCode } from "./verdicts.ts";

export interface VerifyOptions extends CheckOptions {
  /** Without it there is no second look, and a name must stand in the evidence itself. */
  index: KeywordIndex | undefined;
  /** Where the pages of the sources are. Without it, none is shown to the judge. */
  snapshot?: string;
  /** The sources that count, where not all do. */
  within?: readonly string[] | undefined;
  /** Names that the text itself defines. */
  ownNames?: string;
  /** Some files, whole, for a claim that they lack something. Undefined where they don't fit one call. */
  wholeFiles?(names: readonly string[]): SourceView | undefined;
  /** A verdict that the caller can give without a judge. */
  settled?(claim: Claim): Verdict | undefined;
}

/** Fails a claim that passes a name off as the sources' own. Code is also told which of its calls they lack. */
function withNamesLookedUp(
  claim: Claim,
  { task }: CheckBasis,
  { index, within, ownNames }: VerifyOptions,
): { claim: Claim; verdict?: Verdict } {
  const { text } = claim.sentence;
  if (claim.kind !== "code" && !text.includes("`")) return { claim };
  const inSources = sourcesOf(index, within, [groundsOf(claim.notes), task, claim.code, ownNames].join("\n"));
  const calls = claim.kind === "code" ? strangeCalls(text, inSources) : undefined;
  const names = calls?.invented ?? strangeNames(text, inSources);
  const reason = `No source has ${listed(names.map((name) => `\`${name}\``))}. Use the name that the sources give.`;
  return {
    claim: calls ? { ...claim, strangers: calls.all } : claim,
    ...(names.length > 0 && { verdict: { ...unsupported(reason), found: claim.notes } }),
  };
}

/** The second looks at some failed claims, by the sources that the judge reads with them. */
async function secondLooks(
  { localJudge }: JudgeServices,
  failed: readonly Claim[],
  { view, verdicts }: CheckBasis,
  { run, trust, index, within, bar, wholeFiles }: VerifyOptions,
): Promise<Map<SourceView | undefined, Map<Claim, Claim>>> {
  const byChat = allowsFreeText(run, trust);
  const looks = new Map<SourceView | undefined, Map<Claim, Claim>>();
  // A keyless draft rewords the very note that it cites.
  if (!index || (!byChat && (run.judge === "rules" || bar === "own"))) return looks;
  for (const claim of failed) {
    const failure = verdicts[claim.key];
    // An edit has had its search already. A draft's sentence with no id is a gap, which no evidence could mend.
    if (!failure || claim.sentence.pinned === "edit" || (bar === "own" && !claim.sentence.id)) continue;
    const whole = !view?.isWhole && failure.speaksOf ? wholeFiles?.(failure.speaksOf) : undefined;
    const wider = byChat
      ? forSecondLook({ index, run, within }, claim, failure, view?.isWhole === true)
      : await localJudge.widen(index, claim, within);
    const again = whole ? { ...claim, key: hashOf(claim.key, failure.speaksOf) } : wider;
    if (again) looks.set(whole ?? view, (looks.get(whole ?? view) ?? new Map<Claim, Claim>()).set(claim, again));
  }
  return looks;
}

/** A second verdict takes the first one's place if it passes on some evidence, or if a chat judge can now say what is wrong. */
function afterSecondLook(again: Claim, verdict: Verdict, byChat: boolean): Verdict | undefined {
  if (byChat) return verdict;
  const found = again.notes.filter(({ id }) => verdict.deciding?.includes(id));
  return !fails(verdict) && found.length > 0 ? { ...verdict, found } : undefined;
}

async function lookAgain(
  services: JudgeServices,
  { heard, failed }: Record<"heard" | "failed", readonly Claim[]>,
  basis: CheckBasis,
  options: VerifyOptions & Checked,
): Promise<Checked> {
  let checked: Checked = { verdicts: basis.verdicts, trust: options.trust, warnings: [] };
  const byChat = allowsFreeText(options.run, options.trust);
  if (options.warnings.some(({ code }) => code === "budget_spent") || (options.chatOnly && !byChat)) return checked;
  // A second try is a second chance of a false pass, so the bar goes up a step.
  const bar = options.bar === "lenient" ? "strict" : "own";
  for (const [view, claims] of await secondLooks(services, failed, basis, options)) {
    // The first claims go along, since a judge that is caught out now loses its earlier verdicts too.
    const { verdicts, trust, warnings } = await judgeClaims(
      services,
      [...heard, ...claims.values()],
      { ...basis, view, verdicts: checked.verdicts },
      { ...options, trust: checked.trust, bar, onVerdict: undefined },
    );
    for (const [claim, again] of claims) {
      const verdict = verdicts[again.key];
      delete verdicts[again.key];
      const better = verdict && afterSecondLook(again, verdict, byChat && trust !== "disqualified");
      if (better && !warnings.some(({ code }) => code === "budget_spent")) verdicts[claim.key] = better;
    }
    checked = { verdicts, trust, warnings: [...checked.warnings, ...warnings] };
  }
  return checked;
}

/**
 * The one verifier. Each claim that has no verdict gets one: from code where that can tell, and else from the judge, under
 * the rules. What is unsupported, but never what is contradicted, gets a second look with more evidence. What rests on
 * an unsure reading is then held against its page.
 */
export async function verify(
  services: JudgeServices,
  claims: readonly Claim[],
  basis: CheckBasis,
  options: VerifyOptions,
): Promise<Checked> {
  const { onVerdict, settled } = options;
  const verdicts = { ...basis.verdicts };
  const heard: Claim[] = [];
  for (const given of claims) {
    const { claim, verdict: byName } = verdicts[given.key]
      ? { claim: given }
      : withNamesLookedUp(given, basis, options);
    const verdict = byName ?? settled?.(claim);
    if (!verdict) heard.push(claim);
    else {
      verdicts[claim.key] = verdict;
      onVerdict?.(claim, verdict);
    }
  }

  const unsupportedClaims = new Set<Claim>();
  const doubtfulClaims = new Set<Claim>();
  const first = await judgeClaims(
    services,
    heard,
    { ...basis, verdicts },
    {
      ...options,
      onVerdict(claim, verdict) {
        if (verdict.verdict === "unsupported") unsupportedClaims.add(claim);
        else if (doubtfulNotes(claim, verdict, basis).length > 0) doubtfulClaims.add(claim);
        else onVerdict?.(claim, verdict);
      },
    },
  );

  const second = await lookAgain(
    services,
    { heard, failed: [...unsupportedClaims] },
    { ...basis, verdicts: first.verdicts },
    { ...options, ...first },
  );
  const waiting = [...unsupportedClaims, ...doubtfulClaims];
  const { snapshot } = options;
  const last = snapshot
    ? await holdAgainstPages(
        services,
        waiting,
        { ...basis, verdicts: second.verdicts },
        { ...options, trust: second.trust, snapshot },
      )
    : { verdicts: second.verdicts, warnings: [] };
  for (const claim of waiting) {
    const final = last.verdicts[claim.key];
    if (final) onVerdict?.(claim, final);
  }
  return { ...last, trust: second.trust, warnings: [...first.warnings, ...second.warnings, ...last.warnings] };
}

/** Verifies each sentence of a draft that has no verdict under its present key. */
export function checkDraft(
  services: JudgeServices,
  blocks: readonly Block[],
  basis: CheckBasis,
  options: VerifyOptions,
): Promise<Checked> {
  const { run, trust, index, onVerdict } = options;
  const needsSearch = index !== undefined && allowsFreeText(run, trust) && !basis.view?.isWhole;
  const open = claimsIn(blocks, basis.notes).flatMap((claim) => {
    const verdict = verdictByCode(claim, basis);
    if (verdict) onVerdict?.(claim, verdict);
    if (verdict) return [];
    if (!needsSearch || basis.verdicts[claim.key] || claim.notes.length === 0) return claim;
    return { ...claim, beside: qualifyingPassages(index, queryFor(claim)).flatMap(notesIn) };
  });
  return verify(services, open, basis, options);
}
