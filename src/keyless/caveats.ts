import type { Note } from "../research/notes.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import type { Passage } from "../sources/passages.ts";
import { NOT_TICKED } from "../text/boxes.ts";

/** A whole heading, since "Greek myths" is a subject and "Common myths about sleep" is a warning. */
const MYTHS =
  /^(?:\d+\.? )?(?:(?:some|common|popular|top|debunk\w+|\d+|five|ten) )*(?:myths?|misconceptions?|rumou?rs?|false claims|fallacies)\b(?! of\b)/i;
const OUTDATED =
  /\b(?:superseded|obsolete|deprecated|outdated|out of date|withdrawn|retracted|no longer (?:valid|applies|current|in force))\b|^archived?\b|\(archived\)/i;
const BANNER = new RegExp(
  String.raw`^\W*(?:(?:note|status|warning|important):\s*)?(?:this \w+(?: \w+)? (?:is|was|has been) (?:now )?)?(?:${OUTDATED.source})`,
  "i",
);

const BOX = /\[(?:not )?ticked\]/g;

/** Whether a question or a claim is about myths or old versions, and so may draw on them. */
export const speaksOfCaveats = (text: string): boolean =>
  /\b(?:myths?|misconceptions?|rumou?rs?|formerly|previous\w*|used to)\b/i.test(text) || OUTDATED.test(text);

export const isOutdated = ({ title, headings }: Pick<Note, "title" | "headings">): boolean =>
  [title, ...headings].some((heading) => OUTDATED.test(heading));

/** The source's own warning that a note is not a plain fact, such as the heading "Myths" above it. */
export function caveatOf({
  title,
  headings,
  text,
  passage,
}: Pick<Note, "title" | "headings" | "text" | "passage">): string | undefined {
  const above = [title, ...headings];
  // A section headed "Deprecated" says what is on its way out, and what it says holds. It yields only to a rival statement.
  const outdated = above.find((heading, at) =>
    OUTDATED.test(at === 0 ? heading : heading.replace(/deprecated|obsolete/gi, "")),
  );
  if (outdated) return outdated;
  const upToIt = passage.slice(0, passage.indexOf(text) + text.length);
  if (
    upToIt
      .slice(upToIt.lastIndexOf("\n") + 1)
      .match(BOX)
      ?.every((box) => box === NOT_TICKED)
  )
    return "Not ticked";
  const label = upToIt.includes(":") && upToIt.match(/(?<=^|[\n.] ?)(?:myth|fact|reality|truth)(?: #?\d+)?:/gi)?.at(-1);
  if (label) return /^myth/i.test(label) ? "Myth" : undefined;
  return /^(?:the )?(?:facts?|reality|truth)$/i.test(headings.at(-1) ?? "")
    ? undefined
    : above.findLast((heading) => MYTHS.test(heading));
}

/** A notice at the top of a document holds for all of it, so here it travels with every passage as a heading. */
export function withNotices(index: KeywordIndex): KeywordIndex {
  const hasBanner = (source: string): boolean =>
    index.passagesOf(source, 1).some(({ sentences }) => sentences.slice(0, 3).some(({ text }) => BANNER.test(text)));
  function marked(passages: Passage[]): Passage[] {
    const superseded = new Set([...new Set(passages.map(({ source }) => source))].filter(hasBanner));
    return passages.map((each) =>
      superseded.has(each.source) ? { ...each, headings: ["Superseded", ...each.headings] } : each,
    );
  }
  return {
    ...index,
    find: (...query) => marked(index.find(...query)),
    findWith: (...query) => marked(index.findWith(...query)),
    passagesOf: (...query) => marked(index.passagesOf(...query)),
    openings: (limit) => marked(index.openings(limit)),
    between: (first, last) => marked([...index.between(first, last)]),
  };
}
