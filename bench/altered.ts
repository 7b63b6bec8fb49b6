import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { check } from "../app/index.ts";
import { hashOf, shuffled } from "../src/hash.ts";
import { leans } from "../src/keyless/leaning.ts";
import { splitSentences } from "../src/text/sentences.ts";
import { countWords, isStopWord } from "../src/text/words.ts";
import { negated, swapped } from "../src/verify/falsify.ts";
import { inPart, peakGigabytes, percent } from "./parts.ts";

const pairs = (list: string): Map<string, string> =>
  new Map(list.split(/,\s+/).map((pair) => [pair.split(">")[0] ?? "", pair.split(">")[1] ?? ""]));

const SYNONYMS =
  pairs(`began>started, large>big, many>numerous, approximately>about, often>frequently, usually>normally,
  used>employed, built>constructed, established>set up, received>got, showed>demonstrated, important>significant,
  main>chief, major>big, located>situated, known as>called, such as>like, because of>owing to, due to>because of,
  during>in the course of, several>a number of, also>likewise, created>made, provides>gives, provided>gave,
  contains>holds, allowed>permitted, required>needed, mostly>mainly, primarily>mainly, typically>usually, nearly>almost,
  remained>stayed, entire>whole, various>different, region>area, largest>biggest, attempted>tried, purchased>bought`);
const UNITS =
  pairs(`million>billion, billion>million, years>months, months>years, days>weeks, hours>minutes, miles>kilometres,
  km>miles, feet>metres, metres>feet, kilometres>miles, pounds>kilograms, minutes>hours, weeks>days, square>cubic`);
const OTHER_NAMES = ["Portugal", "Henderson", "Montreal", "Kowalski", "Uruguay"];

const anyOf = (words: Map<string, string>): string => [...words.keys()].join("|");

function reworded(sentence: string): string {
  return sentence
    .replace(/ \([^()]*\)/g, "")
    .replace(
      new RegExp(`(?<![\\w-])(?:${anyOf(SYNONYMS)})(?![\\w-])(?! to\\b)`, "g"),
      (word) => SYNONYMS.get(word) ?? word,
    )
    .replace(
      /^(In|On|By) ((?:\w+ )?(?:\d+, )?\d{4}), ([^,;:]+)\.$/,
      (_, word, date, rest) => `${rest.charAt(0).toUpperCase()}${rest.slice(1)} ${word.toLowerCase()} ${date}.`,
    );
}

const ALTERATIONS: Record<string, (sentence: string) => string | undefined> = {
  figure: (text) =>
    text.replace(/(?<![\w,.–-])(?!\d{4}\b)\d{2,3}(?=%| [a-z])/, (number) =>
      String(Math.round(Number(number) * 1.4) + 1),
    ),
  date: (text) => text.replace(/\b(?:1[1-9]|20)\d\d\b(?!s)/, (year) => String(Number(year) - 3)),
  unit: (text) => text.replace(new RegExp(`(?<=\\d )(?:${anyOf(UNITS)})\\b`), (unit) => UNITS.get(unit) ?? unit),
  name: (text) =>
    text.replace(/(?<=[a-z,] )[A-Z][a-z]{3,}(?= [a-z]|[.,])/, (name) =>
      isStopWord(name) ? name : (OTHER_NAMES[text.length % 5] ?? name),
    ),
  negation: (text) => (negated(text).startsWith("It is not true") ? undefined : negated(text)),
  swap: swapped,
};

/** Checks one text of reworded and of altered sentences against a whole folder of Markdown articles. */
export async function run(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { limit: text, part: text, cache: text, wrong: { type: "boolean" } },
  });
  if (values.cache) process.env.COPYDESK_HOME = values.cache;
  const [folder = ""] = positionals;
  const each = Number(values.limit ?? 20);
  const sentences = readdirSync(folder)
    .filter((name) => inPart(hashOf(name), values.part))
    .flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n\n").slice(1))
    .flatMap((paragraph) => splitSentences(paragraph.trim()).map((sentence) => sentence.text))
    .filter((sentence) => /^[A-Z][^"[\]*_<]{50,280}\.$/.test(sentence) && !leans(sentence));
  const pool = shuffled(sentences, "altered");

  const sound = pool
    .filter((sentence) => reworded(sentence) !== sentence)
    .slice(0, 5 * each)
    .map(reworded);
  const groups = Object.entries(ALTERATIONS).map(([kind, alter]) => {
    const altered = shuffled(pool, kind)
      .map(reworded)
      .flatMap((sentence) => (alter(sentence) === sentence ? [] : (alter(sentence) ?? [])));
    return { kind, texts: altered.slice(0, each) };
  });
  const document = [...sound, ...groups.flatMap(({ texts }) => texts)];
  const started = performance.now();
  const { sentences: findings } = await check({
    text: document.join("\n\n"),
    sources: [folder],
    model: "none",
    judge: "local",
  });
  const seconds = (performance.now() - started) / 1000;

  const of = (text: string) => findings.filter(({ line }) => line === 2 * document.indexOf(text) + 1);
  const row = (texts: string[]): object => ({
    sentences: texts.length,
    passed: percent(texts.filter((text) => !of(text).some(({ failed }) => failed)).length / texts.length),
    contradicted: percent(
      texts.filter((text) => of(text).some(({ verdict }) => verdict === "contradicted")).length / texts.length,
    ),
  });
  console.table({
    reworded: row(sound),
    ...Object.fromEntries(groups.map(({ kind, texts }) => [kind, row(texts)])),
    "all altered": row(groups.flatMap(({ texts }) => texts)),
  });
  console.log(
    `${countWords(document.join(" "))} words, ${(findings.length / seconds).toFixed(1)} sentences a second, peak ${peakGigabytes()} GB`,
  );
  for (const text of values.wrong ? document : []) {
    for (const { failed, reason, evidence } of of(text))
      if (failed === sound.includes(text)) console.log(`\n${text}\n  ${reason}\n  ${evidence[0]?.quote}`);
  }
}
