import { capitalised, oneLine } from "../text/lines.ts";
import { endsInAnAbbreviation, splitSentences } from "../text/sentences.ts";
import { contentWords, stemOf, stemsOf } from "../text/words.ts";

const either = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

const VERBS = `write draft compose create produce prepare generate make give provide summari[sz]e explain describe
  outline discuss tell analy[sz]e need want`;
const FORMS = `article briefing brief report summary overview essay post memo note piece text paragraph explainer
  introduction account analysis review outline guide description explanation page story profile write-?up primer paper
  one-pager newsletter email digest rundown`;
const READERS = `beginners? novices? executives? managers? students? child(?:ren)? kids? teenagers? readers? audience
  laym[ae]n laypeople layperson experts? non-\\w+ newcomers? board team class \\w+-year-olds?`;
const MATERIAL = "sources? documents? files? notes? materials? texts? papers? reports? folder";

const LENGTH =
  /\b(?:(?:in|of|with)\s+)?(?:(?:about|around|under|roughly|at most|at least|up to|no more than)\s+)?(\d[\d,]*)[- ]words?(?:\s+or\s+(?:less|fewer))?\b/i;
const POLITE = "(?:(?:please|kindly|can you|could you|would you|i|we|i'd like|i would like)\\s+)*";
const FORM = `(?:an?|the|some|two|three|four|five)?\\s*(?:[\\w,-]+\\s+){0,4}?${either(FORMS)}s?`;
const ABOUT =
  "(?:on|about|of|to|regarding|covering|explaining|describing|summari[sz]ing|that (?:explains|describes|covers)|:)";
const FOR_READERS = `\\s+(?:for|to|aimed at)\\s+(?:(?:an?|the|my|our)\\s+)?(?:[\\w-]+\\s+){0,2}?${either(READERS)}`;
const FROM_MATERIAL = `,?\\s+(?:from|using|based on|according to)\\s+(?:only\\s+)?(?:the|these|my|our)\\s+(?:\\w+\\s+)?${either(MATERIAL)}\\b`;

const INSTRUCTIONS = [
  new RegExp(LENGTH.source, "gi"),
  new RegExp(FROM_MATERIAL, "gi"),
  new RegExp(
    `^\\s*${POLITE}(?:${either(VERBS)}(?: up)?(?: me| us)?\\s+${FORM}|an?\\s+${FORM})(?:\\s+for\\s+(?:[\\w-]+\\s+){0,3}?[\\w-]+)?\\s*${ABOUT}(?=\\s)`,
    "i",
  ),
  new RegExp(
    `^\\s*${POLITE}${either(VERBS)}(?: me| us)?(?:${FOR_READERS})?(?: the (?:key|main) \\w+(?= about| on))?(?: about| on)?\\b`,
    "i",
  ),
  new RegExp(`${FOR_READERS}(?=\\s*[.?!]?\\s*$)`, "i"),
  /,?\s+in (?:plain|simple) (?:english|language|terms|words)\b/i,
];

/** Words about the text to be written. */
const INSTRUCTION_STEMS =
  stemsOf(`${VERBS} ${FORMS} summarise summarize analyse analyze research please keep use avoid include
  cite citations sources documents files attached given short long concise detailed clear simple plain formal informal
  friendly neutral tone style words sentences bullet points headings language jargon main key important findings say`);
/** Words that say what kind of answer is wanted, and so tell nothing about whether sources cover the subject. */
const FRAME_STEMS = stemsOf(`cause effect impact consequence result follow happen history background reason role work
  mean matter change lead led become became affect significance legacy origin know known many compare difference`);

/** The words that the sources must hold if they are to be about the text. */
export const distinctiveWords = (text: string): string[] => [
  ...new Set(
    contentWords(text).filter((word) => !INSTRUCTION_STEMS.has(stemOf(word)) && !FRAME_STEMS.has(stemOf(word))),
  ),
];

/** The length that a task names, as in "a 500-word briefing". "This 5,000-word report" is a source's. */
export function lengthIn(task: string): number | undefined {
  const own = [...task.matchAll(new RegExp(LENGTH.source, "gi"))].filter(
    ({ 0: length, index }) =>
      /words\b/i.test(length) || !/\b(?:this|these|that|the|my|our|attached) $/i.test(task.slice(0, index)),
  );
  return Number(own.at(-1)?.[1]?.replaceAll(",", "")) || undefined;
}

const TYPED_QUESTION =
  /(?<=\?|[\p{L}\d)]{2}\.) (?=(?:wh(?:at|y|om?|ose|en|ere|ich)|how|is|are|was|were|do|does|did|can)\b)/gu;

/** People type a question in lower case, where a sentence of a source would not begin. */
const splitAtTypedQuestions = (line: string): string[] =>
  line.replace(TYPED_QUESTION, (space, at) => (endsInAnAbbreviation(line.slice(0, at)) ? space : "\n")).split("\n");

/** The task's sentences without their instruction words. Empty for a task such as "Summarise these files". */
export function topicsOf(task: string): string[] {
  return splitSentences(oneLine(task))
    .flatMap(({ text }) => splitAtTypedQuestions(text))
    .map((text) => oneLine(INSTRUCTIONS.reduce((rest, pattern) => rest.replace(pattern, " "), text)))
    .map((topic) => topic.replace(/^[\s,:;]+|[\s,.:;]+$/g, "").replace(/ ([?!,])/g, "$1"))
    .filter((topic) => contentWords(topic).some((word) => !INSTRUCTION_STEMS.has(stemOf(word))));
}

const ASKS = /^(?:is|are|was|were|do|does|did|has|have|can|will|should)\b|\b(?:wh(?:at|y|om?|en|ere|ich)|how)\b/i;

/** The separate things that a task asks: "What caused X, and what followed?" asks two. */
export function questionsIn(task: string): string[] {
  const NEXT_QUESTION =
    /(?:[,;]\s*(?:and\s+)?|\s+and\s+)(?=(?:what|why|how)\b)|[,;]?\s+and\s+(?=(?:who|when|where|which)\b)/i;
  return topicsOf(task).flatMap((topic) => {
    const parts = topic.split(NEXT_QUESTION);
    // "When and why did it end?" is one question, and so is "In the 1980s, what did it buy?".
    const opensWithAStatement = topic.endsWith("?") && !ASKS.test(parts[0] ?? "");
    if (opensWithAStatement || parts.some((part) => !part.includes(" "))) return [capitalised(topic)];
    return parts.map((part) => capitalised(topic.endsWith("?") ? part.replace(/\??$/, "?") : part));
  });
}

/** The two subjects of "The Black Death and the Spanish flu", each of which has a name or a number. Otherwise none. */
export function halvesOf(topic: string): string[] {
  const halves = topic.split(/,? and (?=the |\p{Lu}|\d)/u);
  const isNamed = (half: string, at: number): boolean => /[\p{Lu}\d]/u.test(at === 0 ? half.slice(1) : half);
  return halves.length === 2 && !topic.endsWith("?") && halves.every(isNamed) ? halves.map(capitalised) : [];
}

/** Words for the given material, its parts and what is drawn from it, which would fit any source of its kind. */
const GENERIC_STEMS =
  stemsOf(`meeting call conversation discussion interview transcript recording minutes agenda session
  story book chapter novel plot setting character theme contract text thread presentation slides deck spreadsheet material folder
  whole entire overall everything content gist essentials highlights takeaways topics recap update list extract give tell
  action items owners decisions decided agreed discussed said covered conclusions open questions issues next steps outcomes
  one two three four five six seven eight nine ten few top line bullets`);
/** "This lease" and "the attached log" point at the sources, whatever the noun. */
const POINTS_AT_THE_SOURCES =
  /\b(?:this|these|(?:the|my|our) (?:attached|given|enclosed|whole|entire))\s+\p{L}+(?=\s*(?:[.,:;?!]|$)|\s+(?:in|for|as|into|about|say)\b)/giu;
const FOR_WHOM = new RegExp(FOR_READERS, "gi");

/** Whether a task is about whatever sources were given, as "Summarise this meeting in five bullet points" is. */
export const namesNoSubject = (task: string): boolean =>
  topicsOf(task).every((topic) =>
    distinctiveWords(topic.replace(POINTS_AT_THE_SOURCES, " ").replace(FOR_WHOM, " ")).every(
      (word) => GENERIC_STEMS.has(stemOf(word)) || /^\d\d?$/.test(word),
    ),
  );
