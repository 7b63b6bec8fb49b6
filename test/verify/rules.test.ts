import { describe, expect, test } from "vitest";
import { leans } from "../../src/keyless/leaning.ts";
import { presumedBy, untold } from "../../src/keyless/presumed.ts";
import { swapIn } from "../../src/keyless/swaps.ts";
import { quoteOf } from "../../src/research/notes.ts";
import { stemsOf } from "../../src/text/words.ts";
import { negated, swapped } from "../../src/verify/falsify.ts";
import { brokenRule } from "../../src/verify/rules.ts";
import { notesOf } from "../support/team.ts";

const against = (source, claim) => brokenRule(claim, notesOf(source).slice(0, 1));

test.each([
  ["The fund holds 3,000,000 euros.", "The fund holds 3 million euros."],
  ["The fund holds $2.5bn.", "The fund holds $2,500 million."],
  ["---\ntitle: Results (in millions)\n---\nSales were $11,512.", "Sales were $11,512 million."],
  ["Output fell by five percent.", "Output fell 5%."],
  ["Twenty-five ships sailed.", "25 ships sailed."],
  ["It costs nine ninety-five to make.", "It costs $9.95 to make."],
  ["It costs three pounds and five.", "It costs £3.05."],
  ["We get seven and a half million.", "We get 7.5 million."],
  ["The rate is point oh four.", "The rate is 0.04."],
  ["It weighs two point three five tonnes.", "It weighs 2.35 tonnes."],
  ["We need a hundred and six chairs.", "We need 106 chairs."],
  ["She left in nineteen eighty-four.", "She left in 1984."],
  ["We meet at ten thirty on the twenty-first of May.", "We meet at 10:30 on May 21."],
  ["The town has 48,312 people.", "The town has about 48,000 people."],
  ["The barrel cost $5.11.", "The barrel cost $5."],
  ["Sales rose in fiscal 2022.", "Sales rose in FY22."],
  ["In $'000, sales were 1,250.", "Sales were $1.25 million."],
  ["Strikes hit in 1973–74.", "Strikes went on into 1974."],
  ["It opened in 1932.", "It opened in the 1930s, in the 20th century."],
  ["It opened on October 6, 1973.", "It opened on 6th Oct 1973."],
  ["It ends on 30 September 2027.", "It ends on 30/09/2027, 9/30/2027, 30.09.2027 or 30-Sep-27."],
  ["It ends on 30-Sep-27.", "It ends on 30 September 2027."],
  ["It opened on 2024-03-05.", "It opened on March 5, 2024."],
  ["Es kostet 1.234,5 Euro.", "It costs 1,234.5 euros."],
  ["The hall is old. It seats 400.", "The hall seats 400."],
  ["---\ndate: 2025-03-03\n---\n## Plan 7\n\nSales rose.", "Sales rose under plan 7, as of March 2025."],
  ['She said the plan was "bold and very new".', "She called it “Bold ... new”, and the city's mayor didn't."],
  ["See https://example.com/a for more.", "More is at https://example.com/a."],
])("%s allows: %s", (source, claim) => {
  expect(against(source, claim)).toBeUndefined();
});

test.each([
  ["The fund holds 3,000,000 euros.", "The fund holds 3 billion euros.", "3 billion"],
  ["Output fell by 72%.", "Output fell by 70%.", "70"],
  ["The town has 48,312 people.", "The town has about 60,000 people.", "60,000"],
  ["The screen is 10.5 metres high and 11 feet wide.", "The screen is 10.5 feet high.", "10.5 feet"],
  ["It costs nine ninety-five to make.", "It costs $9.59 to make.", "9.59"],
  ["It costs twenty five euros.", "It costs 20.5 euros.", "20.5"],
  ["It weighs two point three five tonnes.", "It weighs 2.35 kg.", "2.35 kg"],
  ["We meet on the twenty-first of May.", "We meet on May 1.", "May 1"],
  ["It ends on 30 September 2027, with 29 staff.", "It ends on 29/09/2027.", "29 September"],
  ["Five ships sailed.", "Seven ships sailed.", "Seven"],
  ["It opened in 1932.", "It opened around 1930.", "1930"],
  ["It opened in 1932.", "It opened in the 1940s.", "1940"],
  ["It opened on October 6, 1973, with 16 guests.", "It opened on October 16, 1973.", "October 16"],
  ["It opened in October 1973 and shut in March 1974.", "It opened in March 1973.", "March 1973"],
  ['She said the plan was "bold".', 'She called it "reckless".', "reckless"],
  ["See https://example.com/abc.", "See https://example.com/a.", "link"],
  ["The hall is old.", "The hall is old [2].", "citation"],
])("%s refuses: %s", (source, claim, named) => {
  expect(against(source, claim)).toContain(named);
});

describe("a sentence", () => {
  test.each([
    "It failed.",
    "The result was a fall.",
    "In 1884, he left.",
    "To address this, talks began.",
    "Two years later, work ended.",
    "Sales, however, fell.",
  ])("leans: %s", (sentence) => expect(leans(sentence)).toBe(true));
  test.each([
    "The bridge failed.",
    "It is clear that sales fell.",
    "The result of the vote was close.",
    "Both Ford and Fiat grew.",
    "IT spending rose.",
  ])("stands alone: %s", (sentence) => expect(leans(sentence)).toBe(false));

  test("in the middle of a long quotation brings the start of it", () => {
    const filler = "Prices must go up for a good many reasons of every kind. ".repeat(8);
    const notes = notesOf(`The minister said: "Oil is cheap. Wheat is dear. ${filler}Pay more." Markets fell.`);
    expect(quoteOf(notes[1])).toBe('The minister said: "Oil is cheap. Wheat is dear.');
    expect([notes[5].standsAlone, notes.at(-1).lead]).toEqual([false, []]);
  });

  test("presumes a surname, an acronym or a noun that its source brought in earlier", () => {
    const text =
      "A rule was passed by Edward Heath for the European Economic Community (EEC). Voters blamed the rule on Heath and the EEC.";
    const [first, second] = notesOf(text).map((note) => presumedBy(note, text));
    expect([first, second.toSorted()]).toEqual([[], ["eec", "heath", "rule"]]);
    expect(untold(second, stemsOf("Heath made rules."))).toEqual(["eec"]);
    expect(presumedBy(notesOf("Few backed the uprising.")[0], "")).toEqual(["upris"]);
  });
});

describe("a false probe", () => {
  test.each([
    ["The bridge was opened in 1932.", "The bridge was not opened in 1932."],
    ["The bridge is not open.", "The bridge is open."],
    ["The bridge opened in 1932.", "It is not true that the bridge opened in 1932."],
    ["Some lanes are closed.", "It is not true that some lanes are closed."],
  ])("negates %s", (text, expected) => expect(negated(text)).toBe(expected));

  test.each([
    ["In May, Egypt attacked Israel.", "In May, Israel attacked Egypt."],
    ["Some 3 ferries carried about 12 lorries.", "Some 12 ferries carried about 3 lorries."],
    ["Troops came from Egypt and Syria.", undefined],
    ["In May, France signed a pact with Spain.", undefined],
  ])("swaps only where that must be false: %s", (text, expected) => expect(swapped(text)).toBe(expected));
});

test.each([
  ["Israel attacked Egypt in May.", "In May, Egypt attacked Israel.", ["Israel", "Egypt"]],
  ["The price rose from 12 to 3 dollars.", "The price climbed from 3 to 12 dollars.", ["12", "3"]],
  ["Israel was attacked by Egypt.", "Egypt attacked Israel.", undefined],
  ["Syria and Egypt attacked.", "Egypt and Syria attacked.", undefined],
  ["It spread to Spain, Italy and France.", "It spread to France, Italy and Spain.", undefined],
])("in %s against %s, the swapped pair is %j", (claim, source, pair) => {
  expect(swapIn(claim, source)).toEqual(pair);
});
