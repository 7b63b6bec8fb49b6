const ONES = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
export const ORDINALS = `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
  fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`.split(/\s+/);

/** Transcription sets a space on each side of a hyphen. */
const JOIN = "(?: - |[- ])";

/** A pattern for a number below a hundred, in words. */
export const BELOW_A_HUNDRED = `(?:(?:${TENS.join("|")})(?:${JOIN}(?:${ONES.slice(1, 10).join("|")}))?|${ONES.join("|")})`;

export const valueOfWords = (text: string): number =>
  text
    .toLowerCase()
    .split(/[- ]/)
    .reduce(
      (sum, word) => sum + (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : Math.max(ONES.indexOf(word), 0)),
      0,
    );

const NUMBER = String.raw`\b${BELOW_A_HUNDRED}\b`;
const digitsOf = (words: string): string =>
  (words.match(new RegExp(String.raw`${NUMBER}|\boh\b`, "gi")) ?? []).map(valueOfWords).join("");
const twoDigits = (words: string): string => digitsOf(words).padStart(2, "0");

const FILLERS = /,?(?: (?:u+h+|u+m+|e+r+m*|ah|hmm+|[{[]\p{L}+[}\]]),?(?= ))+/giu;
/** After "point", a digit that is said twice is meant twice. */
const REPEATED = new RegExp(
  String.raw`\b(point|and|hundred|thousand|million|billion|(?<!point(?: (?:${ONES.join("|")}|oh))* )${BELOW_A_HUNDRED})(?:(?:,? | - )\1\b)+`,
  "gi",
);

/** Speech without its fillers, and with a number's repeated words said once: "nine uh point point one". */
export const withoutStutters = (text: string): string => text.replace(FILLERS, "").replace(REPEATED, "$1");

/** How people say a figure, and the ways in which each can be written in digits. */
const SPOKEN: [string, (...words: string[]) => string[]][] = [
  [`(${NUMBER} )?point((?: (?:${NUMBER}|oh\\b))+)`, (whole, rest) => [`${digitsOf(whole) || 0}.${digitsOf(rest)}`]],
  [`(${NUMBER}) and a half`, (whole) => [`${digitsOf(whole)}.5`]],
  [
    `(${NUMBER}|\\ba) hundred (?:and )?(${NUMBER})`,
    (hundreds, rest) => [`${digitsOf(hundreds) || 1}${twoDigits(rest)}`],
  ],
  [
    `(${NUMBER}) (?:euro|dollar|pound)s? (?:and )?(${NUMBER})`,
    (whole, rest) => [`${digitsOf(whole)}.${twoDigits(rest)}`],
  ],
  // "Twelve fifty" is a price, a year or a time.
  [
    `(${NUMBER})[ -](oh ${NUMBER}|(?=${TENS.join("|")}|${ONES.slice(10).join("|")})${NUMBER})`,
    (first, second) => [".", "", ":"].map((between) => digitsOf(first) + between + digitsOf(second)),
  ],
];

/** Each figure that a text speaks in several words, in digits, with the word after it, which may be its scale or unit. */
export const spokenFigures = (text: string): string[] =>
  SPOKEN.flatMap(([pattern, write]) =>
    [...text.matchAll(new RegExp(String.raw`\b${pattern}(?=( \p{L}+)?)`, "giu"))].flatMap(([, ...groups]) =>
      write(...groups.map((group) => group ?? "")).map((digits) => digits + (groups.at(-1) ?? "")),
    ),
  );

/** The text with "fourth" as "4th" and "twenty-ninth" as "29th", so that spoken dates can be read. */
export const withOrdinalsInDigits = (text: string): string =>
  text.replace(
    new RegExp(String.raw`\b(?:(twenty|thirty)${JOIN})?(${ORDINALS.join("|")}|thirtieth)\b`, "gi"),
    (_, tens = "", word) => `${valueOfWords(tens) + (ORDINALS.indexOf(word.toLowerCase()) + 1 || 30)}th`,
  );
