import type { TeamState } from "../../graphs/state.ts";
import type { Block } from "../document/draft.ts";
import { isHeading, sentencesIn, single } from "../document/draft.ts";
import { levelOf } from "../document/tree.ts";
import type { Article } from "../render/article.ts";
import { byCode, checkedArticle } from "../render/article.ts";
import { evidenceOf, quoteOf } from "../research/notes.ts";
import { shortNames } from "../sources/names.ts";
import { unreadableIn } from "../sources/snapshot.ts";
import { labelsFor } from "../text/labels.ts";
import { isAsWritten } from "./drafts.ts";
import { checkBasisOf, conflictsIn } from "./evidence.ts";

type Section = Article[number];

/** A gap is a model's wording, so it goes to the judge as a heading does: it may be printed only if it claims nothing. */
export const gapsToCheck = ({ gaps }: TeamState): Block[] => gaps.map(({ question }) => single("heading", question));

const heading = (text: string): Section => ({ kind: "heading", sentences: [byCode(text)] });

/** Both sides of each open conflict of which the text draws on some sides and not on all. */
function oneSidedConflicts(blocks: readonly Block[], state: TeamState): Section[] {
  const cited = new Set(sentencesIn(blocks).flatMap(({ notes }) => notes));
  const sides = conflictsIn(state)
    .filter(({ sides, outdated }) => outdated.length === 0 && new Set(sides.map(({ id }) => cited.has(id))).size > 1)
    .flatMap((conflict) => conflict.sides);
  return [...new Set(sides)].map((side) => ({
    kind: "item",
    sentences: [
      {
        text: quoteOf(side),
        verdict: "supported",
        reason: "Quoted word for word.",
        evidence: [evidenceOf(side)],
        by: "code",
        quoted: true,
        caveat: null,
        passages: [side.passage],
      },
    ],
  }));
}

/** What code prints after a capable writer's text: the conflicts that it gives one side of, and the gaps as questions. */
export function closingSections(blocks: readonly Block[], state: TeamState): Article {
  const labels = labelsFor(state.language);
  const conflicts = oneSidedConflicts(blocks, state);
  const gaps = checkedArticle(gapsToCheck(state), checkBasisOf(state))
    .filter(({ sentences }) => sentences.every(({ text, verdict }) => verdict === "no_claim" && /[?？؟;]$/.test(text)))
    .map(({ sentences }): Section => ({ kind: "item", sentences }));
  return [
    ...(conflicts.length > 0 ? [heading(labels.disagreement), ...conflicts] : []),
    ...(gaps.length > 0 ? [heading(labels.gaps), ...gaps] : []).map(
      (block): Section => ({ ...block, listsGaps: true }),
    ),
  ];
}

/** Marks each section of the user's outline that has nothing under it. Keyless, a search can't tell what the sources lack. */
export function withEmptySectionsMarked(article: Article, state: TeamState): Article {
  const { gaps, noPassage } = labelsFor(state.language);
  const mark = isAsWritten(state) ? `${gaps}.` : noPassage;
  return article.flatMap((block, at) => {
    const next = article[at + 1];
    const isEmpty = block.outlined && (!next || (isHeading(next) && levelOf(next) <= levelOf(block)));
    return isEmpty ? [block, { kind: "paragraph", sentences: [byCode(mark)] }] : [block];
  });
}

/** The sources that the task needed and that weren't read. A page that a web search found is not needed. */
export function unreadSources({ readings, warnings, web }: TeamState): string[] {
  const unreadable = unreadableIn(warnings).map(({ source }) => source);
  const needed = unreadable.filter((source) => !web || !URL.canParse(source));
  return [...new Set([...readings.flatMap(({ unread = [] }) => unread), ...needed])];
}

/** What a cited copy ends with, where it doesn't rest on all that it should. */
export function unreadSection(state: TeamState): Article {
  const unread = unreadSources(state);
  const text = `${labelsFor(state.language).unread}: ${unread.map(shortNames(unread)).join(", ")}`;
  return unread.length > 0 ? [{ kind: "paragraph", sentences: [byCode(text)], listsGaps: true }] : [];
}
