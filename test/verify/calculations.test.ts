import fc from "fast-check";
import { expect, test } from "vitest";
import { unnumbered } from "../../src/document/draft.ts";
import { admitted } from "../../src/verify/admit.ts";
import { swapped } from "../../src/verify/falsify.ts";
import { at, idOf, NOTES } from "./accounts.ts";

/** The verdict on a sentence that cites everything, from a judge that says yes. */
function passed(text, formulas = [], { task = "", verdict = "supported", ...rest } = {}) {
  const claim = {
    sentence: unnumbered(text),
    key: "",
    kind: "paragraph",
    heading: "",
    before: null,
    code: null,
    notes: NOTES,
    unknown: [],
    ...rest,
  };
  return admitted(
    { verdict, reason: "Yes.", rests_on: [], formulas, speaks_of: [], disputed_by: [], look_for: [] },
    claim,
    {
      task,
      notes: NOTES,
    },
  );
}

test.each([
  ["Operating profit was $11,512 million.", "Operating profit was $11,512 billion.", []],
  ["Operating profit was $11.5 billion.", "Operating profit was $11.6 billion.", []],
  [
    "(120 + 80 + 45) ÷ 3 = 81.7",
    "(120 + 80 + 45) ÷ 7 = 81.7",
    [`average(${at("120")}, ${at("80", "80 staff")}, ${at("45")})`],
  ],
  ["Rent is $150 a quarter.", "Rent is $200 a quarter.", [`rate(${at("$50")}, 'month', 'quarter')`]],
  ["Its last day was 5 February 2026.", "Its last day was 4 February 2026.", [`dayBefore(${at("6 February 2026")})`]],
  ["Rent is $600 a year.", "Rent is $500 a year.", [`rate(${at("$50")}, 'month', 'year')`]],
  [
    "The lease runs for two years.",
    "The lease runs for three years.",
    [`convert(${at("twenty four (24) months")}, 'year')`],
  ],
  ["It was signed on 14 March 2016.", "It was signed on 15 March 2016.", []],
  ["The remote has 64 keys.", "The remote has 60 keys.", []],
  ["The remote costs €12.50.", "The remote costs €12.15.", []],
  ["The margin rose by +4 points.", "The margin rose by +5 points.", [`${at("41%")} - ${at("37%")}`]],
  ["Delivery takes three weeks.", "Delivery takes three months.", [`convert(${at("21", "21 days")}, 'week')`]],
  ["It takes three weeks.", "It takes two weeks.", [`convert(${at("21 days")}, 'week')`]],
  [
    "The sites have 245 staff.",
    "The sites have 200 staff.",
    [`sum(${at("120")}, ${at("80", "80 staff")}, ${at("45")})`],
  ],
  [
    "A site has 81.7 staff on average.",
    "A site has 81.6 staff on average.",
    [`average(${at("120")}, ${at("80", "80 staff")}, ${at("45")})`],
  ],
  ["Revenue grew by 8.7%.", "Revenue grew by 8.0%.", [`change(${at("79,474")}, ${at("86,392")})`]],
  ["Profit was 13.3% of revenue.", "Profit was 14% of revenue.", [`${at("11,512")} / ${at("86,392")}`]],
  ["Profit rose by $350 million.", "Profit rose by $350 thousand.", [`${at("11,512")} - ${at("11,162")}`]],
  ["Other items fell by $858 million.", "Other items fell by $378 million.", [`${at("(618)")} - ${at("240")}`]],
  [
    "The shop was open for four months.",
    "The shop was open for four years.",
    [`months(${at("6 October 2025")}, ${at("6 February 2026")})`],
  ],
  [
    "Goods arrived on 27 October 2025.",
    "Goods arrived on 27 October 2026.",
    [`after(${at("6 October 2025")}, ${at("21 days")})`],
  ],
  ["There are 3 sites.", "There are 4 sites.", [`count(${["North", "South", "West"].map(idOf)})`]],
])("%s passes, and %s fails", (right, wrong, formulas) => {
  expect(passed(right, formulas)).toMatchObject({ verdict: "supported" });
  expect(passed(wrong, formulas)).toMatchObject({ verdict: "unsupported", by: "rules" });
});

test("code never searches for arithmetic that happens to fit", () => {
  // 300 − 55 is 245 too.
  expect(passed("The sites have 245 staff.").reason).toBe(
    "The figure 245 is not in the evidence. No formula gives it either.",
  );
});

test("a failure says what the formula gives, or why it gives nothing", () => {
  expect(passed("They have 210 staff.", [`${at("120")} + ${at("80", "80 staff")}`]).reason).toContain("120 + 80 = 200");
  const faults = {
    [`${at("120")} + 90`]: "no bare number",
    [`${at("120")} + ${at("90", "South")}`]: "doesn't have the one figure or date '90'",
    "p77s1('210')": "not among its evidence",
    [`${at("120")} / ${at("120")}`]: "by itself",
    [`sum(${Array(3).fill(at("120"))})`]: "too often",
    "constructor.constructor('return 210')()": "must point into the evidence",
    "((": "can't be parsed",
  };
  for (const [formula, fault] of Object.entries(faults))
    expect(passed("They have 210 staff.", [formula]).reason).toContain(fault);
});

test("a header may name a period that the source words otherwise, but not another year", () => {
  const header = {
    verdict: "no_claim",
    kind: "row",
    isHeader: true,
    notes: [],
    cell: { column: "", row: [] },
    tableNotes: NOTES,
  };
  expect(passed("Q1 2026", [], header).verdict).toBe("no_claim");
  expect(passed("Q1 2027", [], header).verdict).toBe("unsupported");
});

test("a figure that only the request gives is marked as the user's", () => {
  const task = "Explain batches. Run three at a time.";
  const notes = NOTES.slice(0, 1);
  expect(passed("Run them three at a time.", [], { task, notes }).found.at(-1)).toMatchObject({
    source: "the request",
    location: "“three”",
    text: "three",
  });
  expect(passed("Run them four at a time.", [], { task, notes }).verdict).toBe("unsupported");
});

test("whatever a judge points at, no figure passes that the evidence can't give", () => {
  const values = { 120: "North", 80: "South", 45: "West" };
  const notes = NOTES.filter(({ passage }) => passage.includes("North"))
    .map((note) => ({ ...note, passage: "North has 120 staff. South has 80 staff. West has 45 staff." }))
    .slice(0, 3);
  const leaf = fc.oneof(
    fc
      .constantFrom(...Object.keys(values))
      .map((figure) => ({ source: at(figure, values[figure]), value: Number(figure) })),
    // Pointers that lead nowhere, and bare numbers.
    fc
      .tuple(
        fc.constantFrom(...NOTES.map(({ id }) => id), "p0s1", "p99s1"),
        fc.integer({ min: 130, max: 999 }),
        fc.boolean(),
      )
      .map(([id, figure, isBare]) => ({
        source: isBare ? `${figure}` : `${id}('${figure}')`,
        value: NaN,
        wanted: figure,
      })),
  );
  const apply = { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b };
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 2 },
      leaf,
      fc.tuple(tie("formula"), fc.constantFrom("+", "-", "*"), tie("formula")).map(([a, sign, b]) => ({
        source: `(${a.source} ${sign} ${b.source})`,
        value: apply[sign](a.value, b.value),
        wanted: apply[sign](a.wanted ?? a.value, b.wanted ?? b.value),
      })),
    ),
  }));
  let passes = 0;
  fc.assert(
    fc.property(
      formula,
      fc.integer({ min: -2, max: 2 }),
      fc.constantFrom("supported", "inference", "no_claim"),
      ({ source, value, wanted = value }, off, said) => {
        const figure = Math.abs(wanted + off);
        const { verdict } = passed(`It comes to ${figure.toLocaleString("en")} in all.`, [source], {
          notes,
          verdict: said,
        });
        if (verdict === "unsupported") return;
        passes++;
        expect([Math.abs(value), 120, 80, 45]).toContain(figure);
      },
    ),
    { seed: 17, numRuns: 1500 },
  );
  expect(passes).toBeGreaterThan(20);
});

test.each([
  "It left on 20 August 1977 from Florida.",
  "Staff earn $20.50 to $21.50 an hour.",
  "The hall is 20 metres by 30 metres.",
])("no false probe is made by swapping figures that read the same either way: %s", (text) =>
  expect(swapped(text)).toBeUndefined(),
);

test("a working that mixes scales gives each operand its own", () => {
  const task = "Suppose a gain of 2.3 billion.";
  const formula = `percent(p0s1('2.3 billion'), ${at("11,512")})`;
  expect(passed("The gain is 20% of the profit.", [formula], { task }).calculation.working).toBe(
    "2.3 billion ÷ 11,512 million × 100 = 19.98",
  );
});

test("an operand that is spoken in several words counts in full", () => {
  const formula = `${at("twelve fifty")} - ${at("sixty - four")}`;
  expect(passed("The gap is 51.5.", [formula]).calculation.working).toBe("12.50 − sixty - four = −51.5");
});
