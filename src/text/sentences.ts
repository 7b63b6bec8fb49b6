export type Sentence = { text: string; start: number; end: number };

// A fixed locale, so that sentence ids are the same on every machine.
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** Intl.Segmenter takes time in proportion to its whole input for each segment, so it is given a window at a time. */
const WINDOW = 4000;
/** How far to look on each side of a break. */
const CONTEXT = 80;
/** A quotation or bracket that runs longer is split like other text. */
const MAX_ENCLOSED = 400;
/** Thai has no full stop: it puts a space between sentences, and between some phrases. */
const MIN_THAI_SENTENCE = 80;

const lastWord = (words: string): RegExp => new RegExp(String.raw`(?<![\p{L}\d.'’°/])(?:${words})\.$`, "u");

const NEVER_LAST = lastWord(
  "Mr|Mrs|Ms|Mx|Messrs|Dr|Drs|Prof|Rev|Fr|Hon|Pres|Gov|Sen|Rep|Gen|Col|Maj|Capt|Lt|Sgt|Adm|Brig|Mt|Ft|Mme|Mlle|Sra|Dra|" +
    String.raw`[Ee]\.g|[Ii]\.e|[Cc]f|vs?|viz|Mio|Mrd|incl|esp|bzw|vgl|sog|z\. ?B|d\. ?h|им|ул|проф|св|т\. ?е`,
);
const BEFORE_NUMBER = lastWord(
  "[Nn]os?|Nr|[Ff]igs?|[Ee]qs?|[Vv]ols?|[Cc]h|[Ss]ec|[Aa]rt|Tab|Ref|Op|pp?|para|ca?|[Aa]pprox|est|[Ee]xt|[Tt]el|fl|[bdr]|Rs|Abb|рис|стр|" +
    "Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec",
);
/** Initials and abbreviations that can also end a sentence. The next word decides. */
const MAYBE_LAST = lastWord(
  String.raw`\p{Lu}|(?:\p{L}{1,2}\.)+\p{L}|St|Ste|Chr|Jr|Sr|Inc|Ltd|Co|Corp|Bros|Dept|Univ|Ave|Blvd|al|etc|EE|UU|гг?|[\u0621-\u064a]`,
);
const OPENER = new RegExp(
  `^["“‘(]?(?:The|A|An|This|That|These|Those|It|Its|He|She|They|We|I|You|His|Her|Their|Our|There|In|On|At|By|For|From|` +
    "With|As|After|Before|During|Since|When|While|If|But|And|Yet|So|Then|Thus|However|Although|Though|Because|Despite|" +
    "Many|Most|Some|Both|Each|All|Other|Another|Such|One|What|Why|How|To|According|Today|Also|Under|Later|Meanwhile|" +
    String.raw`Der|Die|Das|Er|Sie|Es|Im|El|La|Los|Las|En|В|На|Он|Она|Они|Это|По)(?![\p{L}.-])`,
  "u",
);
const THAI_CONNECTIVE = /^(?:และ|หรือ|ของ|ซึ่ง|ที่|เพื่อ|กับ|เช่น|ได้แก่|คือ)/;
const GERMAN_ORDINAL = /(?:\b(?:[Aa]m|[Ii]m|vom|zum|de[mnrs]|[Dd]as|[Dd]ie|bis|und) \d{1,2})\.$/;
const TRAILING_MARKS = /(?:\[[^[\]]{1,40}\]|:\d+(?:[–,-]\d+)*|[⁰¹²³⁴-⁹]+)+/y;
const CLOSERS = new Map(["()", "[]", "“”", "„“", "«»", "（）", "「」", "『』", '""'].map((pair) => [pair[0], pair[1]]));

/** Whether the full stop at the end of a text may be an abbreviation's. */
export const endsInAnAbbreviation = (text: string): boolean => NEVER_LAST.test(text) || MAYBE_LAST.test(text);

/** Each sentence is `paragraph.slice(start, end)`, trimmed. Only white space lies between them. */
export function splitSentences(paragraph: string): Sentence[] {
  const flat = paragraph.replace(/\s/g, " ");
  const enclosed = enclosedPlaces(flat);
  const sentences: Sentence[] = [];
  let start = 0;
  const close = (end: number): void => {
    const slice = paragraph.slice(start, end);
    const text = slice.trim();
    const from = end - slice.trimStart().length;
    if (text !== "") sentences.push({ text, start: from, end: from + text.length });
    start = end;
  };
  for (const at of candidateBreaks(flat)) {
    if (at <= start || enclosed[at]) continue;
    const before = flat.slice(Math.max(start, at - CONTEXT), at).trimEnd();
    const after = flat.slice(at, at + CONTEXT).trimStart();
    const isShort = at - start < MIN_THAI_SENTENCE || after.length < MIN_THAI_SENTENCE / 2;
    const isThaiPhrase = /\p{Script=Thai}\.?$/u.test(before) && (isShort || THAI_CONNECTIVE.test(after));
    if (!isThaiPhrase && isBreak(before, after)) close(at);
  }
  close(paragraph.length);
  return sentences;
}

function candidateBreaks(text: string): number[] {
  const breaks: number[] = [];
  for (let from = 0; from < text.length; from += WINDOW) {
    const origin = Math.max(0, from - CONTEXT);
    for (const { index } of segmenter.segment(text.slice(origin, from + WINDOW + CONTEXT))) {
      const at = origin + index;
      if (index > 0 && at >= from && at < from + WINDOW) breaks.push(pastMarks(text, at));
    }
  }
  // The segmenter sees no break in "end.:121 Next", "end.[citation needed] Next" or "end. iPhones", nor in Thai.
  for (const { index } of text.matchAll(/(?<=[.!?]["”)]?)(?::\d|\[| [a-z]+[A-Z])/g))
    breaks.push(pastMarks(text, index));
  for (const { index } of text.matchAll(/ (?=[\u0e01-\u0e4e]{6})(?<=[\u0e01-\u0e2e\u0e30-\u0e45\u0e47-\u0e4e]{6} )/g))
    breaks.push(index);
  return breaks.sort((a, b) => a - b);
}

/** Moves a break past the footnote marks that follow it. The segmenter puts it after their opening bracket. */
function pastMarks(text: string, at: number): number {
  const from = text[at - 1] === "[" ? at - 1 : at;
  const isSpaced = text[from - 1] === " ";
  TRAILING_MARKS.lastIndex = from;
  if (TRAILING_MARKS.test(text)) {
    const end = TRAILING_MARKS.lastIndex;
    return isSpaced && /^ *\p{Ll}/u.test(text.slice(end, end + CONTEXT)) ? from : end;
  }
  return /[。！？][“‘「『（《]$/.test(text.slice(Math.max(0, at - 2), at)) ? at - 1 : from;
}

function isBreak(before: string, after: string): boolean {
  if (/^(?:(?:\d{1,3}\.)+|[^\p{L}\d]*)$/u.test(before.trim()) || !/[\p{L}\d]/u.test(after)) return false;
  if (/^[\p{Ll},;:.+=]/u.test(after) && !/^\p{Ll}+\p{Lu}/u.test(after)) return false;
  if (NEVER_LAST.test(before) || (BEFORE_NUMBER.test(before) && /^[\d($£€]|^[IVX]+\b/.test(after))) return false;
  if (/(?:^| )\p{Ll}\.$/u.test(before) && /^\p{L}{1,3}\./u.test(after)) return false;
  if (/\b(?:War|Part|Phase|Type|[Vv]itamin|Appendix|Plan) [A-Z]\.$/.test(before)) return true;
  const isUnsure = MAYBE_LAST.test(before) || GERMAN_ORDINAL.test(before) || /(?:\. ?\. ?\.|…)$/.test(before);
  return !isUnsure || OPENER.test(after);
}

/** Marks the places between a quotation mark or bracket and its partner. An unclosed one encloses nothing. */
function enclosedPlaces(text: string): Uint8Array {
  const enclosed = new Uint8Array(text.length + 1);
  const openedAt = new Map<string, number>();
  for (const { 0: mark, index } of text.matchAll(/[()[\]“”„«»（）「」『』"]/g)) {
    const opened = openedAt.get(mark);
    const canOpen = mark !== '"' || (/^$|[ ([—:]/.test(text.charAt(index - 1)) && text[index + 1] !== " ");
    const closer = CLOSERS.get(mark);
    if (opened !== undefined && !(mark === '"' && canOpen)) {
      if (index - opened <= MAX_ENCLOSED) enclosed.fill(1, opened + 1, index + 1);
      openedAt.delete(mark);
    } else if (closer && canOpen) {
      openedAt.set(closer, index);
    }
  }
  return enclosed;
}
