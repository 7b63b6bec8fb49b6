import type { Block } from "../document/draft.ts";
import { groundsOf, notesIn } from "../research/notes.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { listed } from "../text/lines.ts";
import type { Claim } from "./claims.ts";
import { claimsIn } from "./claims.ts";
import type { JudgeServices } from "./judges.ts";
import type { Checked, CheckOptions } from "./judging.ts";
import { allowsFreeText, judgeClaims } from "./judging.ts";
import { sourcesOf, strangeCalls, strangeNames } from "./names.ts";
import { qualifyingPassages, queryFor } from "./qualifying.ts";
import { widener } from "./second-look.ts";
import type { CheckBasis, Verdict } from "./verdicts.ts";
import { fails, unsupported, verdictByCode } from "./verdicts.ts";

export interface VerifyOptions extends CheckOptions {
  /** Without it there is no second look, and a name must stand in the evidence itself. */
  index: KeywordIndex | undefined;
  /** The sources that count, where not all do. */
  within?: readonly string[] | undefined;
  /** Names that the text itself defines. */
  ownNames?: string;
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

/**
 * The one verifier. Each claim that has no verdict gets one: from code where that can tell, and else from the judge, under
 * the rules. What is unsupported, but never what is contradicted, gets a second look with more evidence.
 */
export async function verify(
  services: JudgeServices,
  claims: readonly Claim[],
  basis: CheckBasis,
  options: VerifyOptions,
): Promise<Checked> {
  const { run, index, within, bar, onVerdict, settled } = options;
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

  const waiting = new Set<Claim>();
  const first = await judgeClaims(
    services,
    heard,
    { ...basis, verdicts },
    {
      ...options,
      onVerdict: (claim, verdict) =>
        verdict.verdict === "unsupported" ? waiting.add(claim) : onVerdict?.(claim, verdict),
    },
  );

  const byChat = allowsFreeText(run, first.trust);
  const isSpent = first.warnings.some(({ code }) => code === "budget_spent");
  // An edit has had its search already. A keyless draft rewords the very note that it cites.
  const hasMoreToSee = byChat ? !basis.view?.isWhole : run.judge !== "rules" && bar !== "own";
  const looksAgain = index && waiting.size > 0 && !isSpent && hasMoreToSee;
  const widen =
    looksAgain &&
    (byChat ? widener(index, run, within) : (claim: Claim) => services.localJudge.widen(index, claim, within));
  const wider = new Map<Claim, Claim>();
  for (const claim of waiting) {
    // A draft's sentence with no id is a gap, which no evidence could mend.
    const isFinal = claim.sentence.pinned === "edit" || (bar === "own" && !claim.sentence.id);
    const again = widen && !isFinal && (await widen(claim));
    if (again) wider.set(claim, again);
  }
  // A second try is a second chance of a false pass, so the bar goes up a step.
  const higher = bar === "lenient" ? "strict" : "own";
  // The first claims go along, since a judge that is caught out now loses its earlier verdicts too.
  const second =
    wider.size === 0
      ? { ...first, warnings: [] }
      : await judgeClaims(
          services,
          [...heard, ...wider.values()],
          { ...basis, verdicts: first.verdicts },
          { ...options, trust: first.trust, bar: higher, onVerdict: undefined },
        );

  for (const claim of waiting) {
    const again = wider.get(claim);
    const verdict = again && second.verdicts[again.key];
    if (again && verdict) {
      delete second.verdicts[again.key];
      const found =
        verdict.found ?? (byChat ? undefined : again.notes.filter(({ id }) => verdict.deciding?.includes(id)));
      if (!fails(verdict) && (found?.length || verdict.verdict === "no_claim"))
        second.verdicts[claim.key] = { ...verdict, found };
      else if (fails(verdict) && byChat && second.trust !== "disqualified" && verdict.found)
        second.verdicts[claim.key] = verdict;
    }
    const final = second.verdicts[claim.key];
    if (final) onVerdict?.(claim, final);
  }
  return { ...second, warnings: [...first.warnings, ...second.warnings] };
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
