const words = (list: string): string => `(?:${list.trim().split(/,\s+/).join("|")})\\b`;

const PRONOUN = words("it, its, they, their, them, he, she, his, her, him, this, these, those, such");
const LINK = words(
  `
  that, however, but, yet, and, or, so, also, additionally, further, furthermore, moreover, thus, therefore, hence,
  consequently, accordingly, instead, nevertheless, nonetheless, meanwhile, later, then, afterwards?, thereafter, if so, as well(?! as), subsequently,
  eventually, finally, similarly, likewise, conversely, otherwise, still, again, here, indeed, rather, predictably,
  another, others?, both(?! [^.]* and ), neither(?! [^.]* nor ), as a result(?! of), as such, in addition(?! to),
  (?:in|by) (?:contrast|comparison)(?! (?:to|with)), in (?:turn|fact|particular|other words), in (?:response|return)(?! (?:to|for)),
  for (?:example|instance), on the other hand, at the (?:same )?time(?! of), (?:shortly|soon) (?:thereafter|after(?:wards?)?(?=,)),
  (?:\\w+ ){0,3}(?:days?|weeks?|months?|years?|decades?) (?:later|earlier),
  the (?:results?|outcome|effect|reason|rest|remainder)(?! (?:of|for|that|why)), the (?:former|latter|same|others?|following|next|two),
  the (?:first|second|third|last) (?:is|was|has|had)`,
);
const PREPOSITION = words(`
  in, on, at, by, for, from, to, with, after, before, during, since, until, upon, following, despite, although, though,
  while, when, because, as, if, once, under, unlike, like, through, throughout, between, around, \\w+ly, \\w+ing`);
/** "It is hard to say" and "It rains" point at nothing. */
const EMPTY_IT =
  /^it (?:is|was|has been) (?:\w+ ){1,2}(?:that|whether)\b|^it is (?:\w+ )?(?:possible|important|hard|easy|best) to\b/i;

const OPENS_WITH_A_POINTER = new RegExp(`^["“'(]?(?:${PRONOUN}|${LINK})`, "i");
/** "Much went on arms", "Some of the income was spent". */
const PART_OF_SOMETHING =
  /^(?:some|much|many|most|part|all)(?: of the \p{Ll}+)? (?:is|are|was|were|has|have|had|went|came|\w+ed)\b/iu;
/** "In 1884, he left", "To address this, ...", "Some of these". */
const POINTS_BACK_EARLY = new RegExp(
  `^${PREPOSITION}(?: [^ ,]+){0,2}(?:, \\d+)?,? ${PRONOUN}|^\\w+ of (?:them|these|those|this|his|her|their|its)\\b|^[^,]{0,60}, (?:however|though|too|on the other hand|for example|for instance|in turn),`,
  "i",
);
const POINTS_BACK_ANYWHERE =
  /\b(?:this|these|such an?|the (?:former|latter|ensuing|subsequent)|that (?:year|day|time|month|period)|the same (?:year|day|month))\b/i;

/** Whether an English sentence can't be understood without the one before it. When in doubt, it leans. */
export function leans(sentence: string): boolean {
  if (EMPTY_IT.test(sentence) || /^IT\b/.test(sentence)) return false;
  const opening = sentence.split(/\s+/).slice(0, 12).join(" ");
  return (
    [OPENS_WITH_A_POINTER, PART_OF_SOMETHING, POINTS_BACK_EARLY].some((pattern) => pattern.test(sentence)) ||
    POINTS_BACK_ANYWHERE.test(opening)
  );
}
