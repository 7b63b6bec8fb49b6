import { describe, expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { write } from "../../app/jobs/write.ts";
import { HONEST, untitled } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

const REPORT = `# Acme

This is the report for the year ended December 31, 2022.

## Staff

The company had 410 staff in Leeds at the close of the period.

## Liability

The supplier's liability is capped at £50,000.

## Story

Grampa flew the ship with Four beside him.

## Landing

The boy found the creature under a rock.

## Costs

The roof cost 61,000 pounds and the floor cost 48,000 pounds. The crane lifts 10 tons and the hoist lifts 2 tons. The farm makes 5 MW and the dam makes 3 MW. We bought 12 second-hand vans and 4 new ones. The hall cost £5 m and the yard cost £3 m.
`;

/** The ids of the source sentences that have some words. */
const idsWith = (sources, words) => Object.keys(sources).filter((id) => sources[id].includes(words));

/** A judge that gives each sentence of a text one verdict, and fails only the probes. */
const agreeing =
  (text, verdict, words) =>
  ({ sentences, sources }) => ({
    verdicts: sentences.map(({ id, sentence }) => ({
      id,
      reason: "So it reads.",
      verdict: text.replace(/\s+/g, " ").includes(sentence.replace(/\s+/g, " ")) ? verdict : "unsupported",
      rests_on: words ? idsWith(sources, words) : [],
    })),
  });

/** Why `check` fails the sentences of a text that the judge passes on the source sentence with `words`. */
async function faultsIn(text, words, { verdict = "supported", source = REPORT } = {}) {
  const { services } = setUp({ judge: agreeing(text, verdict, words) });
  const sources = [{ name: "report.md", text: source }];
  const { sentences } = await check(services, { text, sources, model: "compatible:m" });
  expect(sentences).not.toEqual([]);
  return sentences.flatMap(({ failed, reason }) => (failed ? reason : [])).join(" ");
}
const faultsInNoClaim = (text) => faultsIn(text, undefined, { verdict: "no_claim" });

/** Writes a sentence that the judge passes. In its formula, `p('5')` points at the source sentence with `words`. */
function written(text, words, formula, verdict = "supported") {
  const writer = ({ draft, sources }) => {
    if (draft) return { needs: "Nothing.", edits: [] };
    const [id] = idsWith(sources, words);
    return untitled(`${text} [${formula ? `= ${formula.replaceAll("p('", `${id}('`)}` : id}]`);
  };
  const { services } = setUp({ ...HONEST, writer, judge: agreeing(text, verdict) });
  return write(services, { task: "Sum up", sources: [{ name: "report.md", text: REPORT }], model: "compatible:m" });
}
const cutFrom = ({ removed }) => removed.map(({ reason }) => reason).join(" ");

describe("a fiscal year", () => {
  test.each(["FY2022", "FY22", "FY 2022", "fiscal 2022", "FY2021/22"])(
    "%s is the year that the report says it is for, and the next is not",
    async (year) => {
      const text = `The company had 410 staff in ${year}.`;
      expect(cutFrom(await written(text, "410"))).toBe("");
      expect(cutFrom(await written(text.replace("22", "23"), "410"))).toMatch(/The figure 202\d/);
    },
  );

  test("is no new name in a conclusion", async () => {
    const infer = (text) => faultsIn(text, "year ended", { verdict: "inference" });
    expect(await infer("So the report covers FY2022.")).toBe("");
    expect(await infer("So the report covers Globex.")).toContain("Globex");
  });
});

describe("a number that labels", () => {
  test.each([
    "2.1 The company had 410 staff.",
    "2.1. The company had 410 staff.",
    "2.1.3 the company had 410 staff.",
    "2.1 410 staff worked for the company.",
    "2.1 The company had 410 staff.\n2.2 HR counted those 410 staff.",
    "2.1 Year by year, the company had 410 staff.",
    "- 2.1 The company had 410 staff.",
    "## 2.1 The company had 410 staff",
    "Step 3: The company had 410 staff.",
    "The company had 410 staff (see clause 4.2).",
    "Item 7A says that the company had 410 staff.",
    "Under sections 3, 5 and 6.1(b), the company had 410 staff.",
  ])("is no figure: %s", async (text) => {
    expect(await faultsIn(text, "410")).toBe("");
    expect(await faultsIn(text.replace("410", "480"), "410")).toContain("480");
  });

  test.each([
    ["2.1 million people were staff of the company.", "2.1 million"],
    ["## 2.1 Million Staff Were At The Company", "2.1 Million"],
    ["2.5 Acres were left to the staff.", "2.5 Acres"],
    ["4.5 of the staff left the company.", "4.5"],
    ["4.5 FTE staff left the company.", "4.5"],
    ["12 Leeds staff left the company.", "12"],
    ["At each table 12 staff of the company sat.", "12"],
    ["The company paid staff per item 4.50 more.", "4.50"],
    ["Under clause 4, 12 staff left the company.", "12"],
    ["Company staff must step 3 metres back.", "3 metres"],
  ])("hides no amount: %s", async (text, figure) => {
    expect(await faultsIn(text, "410")).toContain(`The figure ${figure} `);
  });

  test("may stand in a sentence that claims nothing", async () => {
    expect(await faultsInNoClaim("For more about this, please see Table 2 and clause 4.2.")).toBe("");
    expect(await faultsInNoClaim("For more about this, please see the 42 staff tables.")).toContain("42");
  });

  test("leaves what a clause says to the judge", async () => {
    const text = "Clause 9 caps the supplier's liability at £50,000.";
    expect(await faultsIn(text, "50,000")).toBe("");
    expect(await faultsIn(text, "50,000", { verdict: "contradicted" })).toBe("So it reads.");
  });
});

describe("the head of a memo or a letter", () => {
  test.each([
    "Date: 14 October 2026",
    "Date: 2026-10-14",
    "14/10/2026",
    "Leeds, Wednesday, October 14, 2026",
    "To: Ann Reed, head of finance\nFrom: Bob Hale\nDate: 14 October 2026\nRef: FIN/26/7\nSubject: staff numbers",
    "Yours sincerely,\nAnn Reed",
  ])("claims nothing: %s", async (text) => expect(await faultsInNoClaim(text)).toBe(""));

  test.each([
    ["The company moved on 14 October 2026.", "14 October 2026"],
    ["Date: 14 October 2026, when 90 staff left", "14 October 2026"],
    ["Date: 14 October 2026\nSubject: the loss of 90 staff", "90"],
    ["To: Ann Reed\nSubject: the merger with Globex", "Globex"],
  ])("hides no claim: %s", async (text, named) => expect(await faultsInNoClaim(text)).toContain(named));

  test.each(["Deadline: 14 October 2026", "From: 1 May 2026", "Here is what happened.\n\n14 October 2026"])(
    "has no other date: %s",
    async (text) => expect(await faultsInNoClaim(text)).not.toBe(""),
  );

  test("can't give a date as supported that its evidence lacks", async () => {
    expect(await faultsIn("Date: 14 December 2022", "year ended")).toContain("14 December 2022");
  });

  test("stays in a draft", async () => {
    const [date, fact] = ["Date: 14 October 2026", "The company had 410 staff."];
    const writer = ({ sources }) => untitled(date, `${fact} [${idsWith(sources, "410")}]`);
    const verdicts = { [date]: "no_claim", [fact]: "supported" };
    const judge = ({ sentences }) => ({
      verdicts: sentences.map(({ id, sentence }) => ({
        id,
        reason: "So.",
        verdict: verdicts[sentence] ?? "unsupported",
      })),
    });
    const { services } = setUp({ ...HONEST, writer, judge });
    const sources = [{ name: "report.md", text: REPORT }];
    expect(await write(services, { task: "Write a memo", sources, model: "compatible:m" })).toMatchObject({
      status: "approved",
      final_output: expect.stringContaining(date),
    });
  });
});

describe("a working", () => {
  test.each([
    ["£13,000", "roof", "p('61,000') - p('48,000')", "61,000 pounds − 48,000 pounds = 13,000 pounds"],
    ["12 tons", "crane", "p('10') + p('2')", "10 tons + 2 tons = 12 tons"],
    ["8 MW", "farm", "p('5') + p('3')", "5 MW + 3 MW = 8 MW"],
    ["16 vans", "vans", "p('12') + p('4')", "12 + 4 = 16"],
    ["£8 million", "hall", "p('£5 m') + p('£3 m')", "5m + 3m = 8 million"],
    ["9,072 kg", "crane", "convert(p('10'), 'short ton', 'kg')", "10 tons (short ton) = 9,071.85 kg"],
  ])("states no unit that its operands lack: %s", async (result, words, formula, working) => {
    const { sentences } = await written(`It comes to ${result}.`, words, formula);
    expect(sentences[0].calculation.working).toBe(working);
  });

  test("fails a result in another unit", async () => {
    const result = await written("It comes to 13,000 kg.", "roof", "p('61,000') - p('48,000')");
    expect(cutFrom(result)).toContain("The figure 13,000 kg");
  });

  test("doesn't guess which ton is meant", async () => {
    const result = await written("It lifts 10,000 kg.", "crane", "convert(p('10'), 'kg')");
    expect(cutFrom(result)).toContain("tonne or short ton or long ton");
  });
});

test.each([
  ["eighty - nine point point one percent", "89.1%", "89.2%"],
  ["eighty, uh, nine point um one percent", "89.1%", "81.9%"],
  ["eighty nine nine point one percent", "89.1%", "99.1%"],
  ["two hundred hundred and {disfmarker} and six", "206", "260"],
  ["five uh million", "5 million", "5 billion"],
  ["one point five five percent", "1.55%", "1.50%"],
])("the spoken “%s” is %s, and not %s", async (spoken, right, wrong) => {
  const source = `Ann: The score was ${spoken} in the end.`;
  expect(await faultsIn(`The score was ${right}.`, "score", { source })).toBe("");
  expect(await faultsIn(`The score was ${wrong}.`, "score", { source })).toContain("The figure");
});

test("a number word that the source uses as a name is no figure", async () => {
  const cut = async (text) => cutFrom(await written(text, "creature"));
  expect(await cut("The creature was found by Four under a rock.")).toBe("");
  expect(await cut("The creature was found by Five under a rock.")).toContain("The figure Five");
  expect(await cut("The creature was found by four boys.")).toContain("The figure four");
  expect(await cut("Four boys found the creature.")).toContain("The figure Four");
});

test("a name with digits in it is no figure, if the source has that name", async () => {
  const source = "The vaccine against COVID-19 sold well.\n\n## Staff\n\nThe staff moved to Leeds.";
  expect(await faultsIn("The COVID-19 staff moved to Leeds.", "Leeds", { source })).toBe("");
  expect(await faultsIn("The COVID-21 staff moved to Leeds.", "Leeds", { source })).toContain("The figure 21");
});

test("a quoted term may be in the singular or the plural, where a chat judge reads it", async () => {
  const source = "They call him a greaser. The Socs hold parties in boxes. He has a cop.";
  const faults = (text) => faultsIn(text, "greaser", { source });
  for (const term of ["Greasers", "Soc", "party", "box"]) expect(await faults(`They say "${term}" there.`)).toBe("");
  for (const words of ["greased", "a greasers", "copes"])
    expect(await faults(`They say "${words}" there.`)).toContain("The quotation");
});

test("a comma between thousands is no decimal sign, so £61,000 doesn't bear out £61", async () => {
  expect(await faultsIn("The roof cost 61 pounds.", "roof")).toContain("The figure 61");
  const source =
    "Die Probe wog am Ende des langen Versuchs nur noch 1,250 Gramm, und sie wurde danach nicht mehr gewogen.";
  expect(await faultsIn("The sample weighed 1.25 in all.", "Probe", { source })).toBe("");
});
