import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { searchSources } from "../../src/keyless/search.ts";
import { questionsIn } from "../../src/keyless/topic.ts";
import { cutPassages, textOf } from "../../src/sources/passages.ts";
import { readMarkdown } from "../../src/sources/readers/markdown.ts";
import { BRIDGE } from "../support/bridge.ts";
import { scratch, setUp } from "../support/team.ts";

async function find(sources, question, rest = {}, services = setUp().services) {
  const { id } = await services.sources.snapshot(sources);
  const { hits, covered } = await searchSources(services.sources, id, { question, ...rest });
  return { covered, texts: hits.map(({ passage }) => textOf(passage)) };
}

test.each([
  ["Write a 500-word briefing on the oil crisis for executives. Keep it short.", ["The oil crisis"]],
  ["Please summarise the key findings about bees, using the attached documents", ["Bees"]],
  ["Explain Python generators to a beginner", ["Python generators"]],
  ["What caused the crisis, and what followed?", ["What caused the crisis?", "What followed?"]],
  ["When and why did the mill close?", ["When and why did the mill close?"]],
  ["Research funding in Kenya", ["Research funding in Kenya"]],
  ["In the 1980s, what channel did ABC buy?", ["In the 1980s, what channel did ABC buy?"]],
  ["Sleep helps T-cells and what other cells?", ["Sleep helps T-cells and what other cells?"]],
  ["Summarise these documents in 200 words.", []],
])("the task %s asks %j", (task, questions) => {
  expect(questionsIn(task)).toEqual(questions);
});

test.each([
  ["Write a briefing on Sky (UK). what did it buy? who ran it?", ["Sky (UK)", "What did it buy?", "Who ran it?"]],
  ["Which of pears, plums etc. are grown?", ["Which of pears, plums etc. are grown?"]],
  ["What did Apple Inc. do in 1997?", ["What did Apple Inc. do in 1997?"]],
  ["Where Martin Luther King Jr. was born", ["Where Martin Luther King Jr. was born"]],
  ["What the U.S. did in 1973", ["What the U.S. did in 1973"]],
])("questions typed in lower case are told apart, but not at an abbreviation: %s", (task, questions) => {
  expect(questionsIn(task)).toEqual(questions);
});

describe("passages", () => {
  test("a long paragraph is cut between sentences, and nothing is lost", () => {
    const paragraph = Array.from({ length: 100 }, (_, n) => `Sentence number ${n} has a few words in it.`).join(" ");
    const texts = cutPassages(readMarkdown(paragraph)).map(textOf);
    expect(texts.join(" ")).toBe(paragraph);
    expect(Math.max(...texts.map(({ length }) => length))).toBeLessThan(1500);
  });

  test("a list stays with its introduction, and each keeps its headings", () => {
    const passages = cutPassages(readMarkdown("# T\n\n## A\n\n### B\n\nBring:\n\n- rope\n- tea\n\n## C\n\nGo."));
    expect(passages.map((each) => [each.headings, textOf(each)])).toEqual([
      [["A", "B"], "Bring:\nrope\ntea"],
      [["C"], "Go."],
    ]);
  });

  test("control characters don't get past them", () => {
    expect(textOf(cutPassages(readMarkdown("A \x1b[31mred \u202eflag\x08."))[0])).toBe("A red flag.");
  });
});

describe("search", () => {
  test("takes FTS5 syntax as words", async () => {
    expect((await find([BRIDGE], 'trains" OR NEAR(tracks* -x:')).texts[0]).toContain("Trains");
  });

  test("finds words in scripts that leave no spaces", async () => {
    const sources = [
      { name: "a", text: "长城是中国古代的军事防御工程。" },
      { name: "b", text: "大熊猫主要吃竹子。" },
    ];
    expect((await find(sources, "熊猫吃什么")).texts[0]).toContain("竹子");
  });

  test.each([
    ["Строительство железной дороги заняло восемь лет.", "Сколько длилось строительства железную дорогу?"],
    ["افتتح الجسر بعد ثماني سنوات من العمل.", "جسر"],
  ])("finds other forms of a word in %s", async (text, question) => {
    expect(await find([{ name: "a", text }], question)).toEqual({ covered: true, texts: [text] });
  });

  test("shows the reranker the best document's passages that have no keyword, and lets its score decide", async () => {
    const source = { name: "a", text: "## One\n\nThe crisis came.\n\n## Two\n\nA war broke out." };
    const reranker = (top) => async (_, texts) => texts.map((text) => (text.includes("war") ? top : -9));
    expect(await find([source], "crisis", { reranker: reranker(4), thorough: true })).toEqual({
      covered: true,
      texts: ["A war broke out.", "The crisis came."],
    });
    expect((await find([source], "crisis", { reranker: reranker(-4), thorough: true })).covered).toBe(false);
  });

  test("leaves another language to keywords", async () => {
    const source = {
      name: "de",
      text: "Die Brücke wurde nach acht Jahren Bauzeit eröffnet und verbindet seitdem die beiden Ufer der Stadt.",
    };
    expect(
      (await find([source], "Wann wurde die Brücke eröffnet?", { reranker: () => expect.unreachable() })).covered,
    ).toBe(true);
  });

  test("without a reranker, goes by the distinctive words", async () => {
    expect((await find([BRIDGE], "The history and impact of the bridge")).covered).toBe(true);
    expect((await find([BRIDGE], "The work of emperor penguins")).covered).toBe(false);
  });

  test("doesn't call a question covered for its borrowed subject alone", async () => {
    const rest = { subject: "Harbour Bridge", reranker: async (_, texts) => texts.map(() => 5) };
    expect((await find([BRIDGE], "What did it cost?", rest)).covered).toBe(true);
    expect((await find([BRIDGE], "What did it mean for Brazil?", rest)).covered).toBe(false);
  });
});

describe("a snapshot", () => {
  test("keeps the text that it was taken of, and no other set's", async () => {
    const { services } = setUp();
    const file = join(scratch(), "a.txt");
    writeFileSync(file, "The toll is 5 coins.");
    const { id } = await services.sources.snapshot([file]);
    writeFileSync(file, "The toll is 7 coins.");
    expect((await find([file], "toll", {}, services)).texts).toEqual(["The toll is 7 coins."]);
    rmSync(file);
    expect((await find([{ snapshot: id }], "toll", {}, services)).texts).toEqual(["The toll is 5 coins."]);
  });

  test("names a file that can't be read, and uses the rest", async () => {
    const folder = join(scratch(), "docs");
    mkdirSync(folder);
    writeFileSync(join(folder, "broken.pdf"), "not a PDF");
    writeFileSync(join(folder, "good.md"), "Fine.");
    const { documents, warnings } = await setUp().services.sources.snapshot([folder]);
    expect(documents).toHaveLength(1);
    expect(warnings).toEqual([{ code: "source_unreadable", message: expect.stringContaining("broken.pdf") }]);
  });

  test("outlives its index, which is built again if it is damaged", async () => {
    const { services } = setUp();
    await find([BRIDGE], "trains", {}, services);
    const folder = join(services.settings().home, "indexes");
    for (const name of readdirSync(folder)) writeFileSync(join(folder, name), "garbage".repeat(500));
    expect((await find([BRIDGE], "trains", {}, services)).texts[0]).toContain("Trains");
  });
});
