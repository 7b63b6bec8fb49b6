import { describe, expect, test } from "vitest";
import { bodyOf } from "../../src/document/draft.ts";
import { FACTS, REWORDED } from "../support/bridge.ts";
import { notesWith, runNode } from "../support/nodes.ts";
import { notesOf } from "../support/team.ts";

const write = (script, state) => runNode("writer", script, state);
const run = { steps: "small", judge: "local" };

test("each call gets one note, and code cites it", async () => {
  const { blocks, calls, warnings } = await write(
    { writer: [{ sentence: REWORDED.p2s1 }] },
    { run, research_notes: notesWith("p2s1") },
  );
  expect(calls[0].input).toBe(FACTS.p2s1);
  expect(blocks.at(-1).sentences).toMatchObject([{ text: REWORDED.p2s1, notes: ["p2s1"] }]);
  expect(warnings).toEqual([]);
});

test("a quotation in a note is shown in single marks, which can't end the reply's string", async () => {
  const sentence = "In Sydney, people call the bridge ‘the Coathanger’.";
  const { calls, texts } = await write(
    { writer: [{ sentence }] },
    { run, research_notes: notesOf('People in Sydney call the bridge "the Coathanger".') },
  );
  expect(calls[0].input).toBe("People in Sydney call the bridge ‘the Coathanger’.");
  expect(texts.at(-1)).toBe(sentence);
});

test("a rewording that drifts gets two more tries, and then the note is quoted", async () => {
  const writer = [
    { sentence: "The bridge does not carry 160,000 vehicles a day on eight lanes." },
    { sentence: "The bridge carries 190,000 vehicles a day." },
    { sentence: FACTS.p2s1 },
  ];
  expect((await write({ writer }, { run, research_notes: notesWith("p2s1") })).texts.at(-1)).toBe(FACTS.p2s1);
});

describe("a text that runs long", () => {
  const [opening, spare, needed, leaning] = [
    "The mill stands beside the river Aire.",
    "Carts brought wheat and barley from forty farms on both banks throughout each autumn.",
    "A wheel of oak and iron drove three pairs of stones from dawn until dusk.",
    "It turned slowly.",
  ];
  const copy = (input) => ({ sentence: input });
  const textsAt = async (words) => {
    const research_notes = notesOf([opening, spare, needed, leaning].join(" "));
    return (await write({ writer: copy }, { run, words, research_notes })).texts.slice(1);
  };

  test("loses a quotation, but not one that another sentence leans on", async () => {
    expect(await textsAt(25)).toEqual([opening, needed, leaning]);
  });

  test("loses none that would leave it short", async () => {
    expect(await textsAt(38)).toEqual([opening, spare, needed, leaning]);
  });
});

describe("a task that asks for single facts", () => {
  const question = "How many vehicles does the bridge carry?";
  const task = `Write a briefing on the Harbour Bridge. ${question}`;
  const research_notes = [{ ...notesWith("p2s1")[0], question, answers: true }];

  test("has each answer under its question, after the overview", async () => {
    const answer = "The bridge carries 160,000 vehicles a day.";
    const { texts, calls } = await write(
      { writer: [{ sentence: answer }, { sentence: REWORDED.p3s2 }] },
      { run, task, research_notes: [...notesWith("p3s2", "p2s1").reverse(), ...research_notes] },
    );
    expect(calls[0].input).toBe(`Text: ${FACTS.p2s1}\nQuestion: ${question}`);
    expect(texts).toEqual(["The Harbour Bridge", "Upkeep", REWORDED.p3s2, question, answer]);
  });

  test("quotes the note where the answer comes from the model's memory", async () => {
    const writer = [{ sentence: "The bridge carries 200,000 vehicles." }, { sentence: FACTS.p2s1 }];
    expect((await write({ writer }, { run, task, research_notes })).texts.at(-1)).toBe(FACTS.p2s1);
  });
});

test("a long note may become two sentences, and each cites it", async () => {
  const halves = [
    "The council closed the old stone bridge to lorries and buses in the spring of 1902",
    "engineers then spent the following three summers on the repair of its northern piers and arches.",
  ];
  const written = [`${halves[0]}.`, `E${halves[1].slice(1)}`.replace("spent", "gave")];
  const { blocks } = await write(
    { writer: [{ sentence: written.join(" ") }] },
    { run, research_notes: notesOf(halves.join("; ")) },
  );
  expect(blocks.at(-1).sentences).toMatchObject(written.map((text) => ({ text, notes: ["p1s1"] })));
});

test("an explanation without sources has its example and summary", async () => {
  const writer = [
    { what: "A generator yields values.", how: "It pauses between them.", summary: "They are lazy." },
    { code: "def f():\n    yield 1" },
  ];
  const { blocks } = await write({ writer }, { run, route: "direct", task: "Explain Python generators to a beginner" });
  expect(blocks.map(({ kind }) => kind)).toEqual(["paragraph", "paragraph", "heading", "code", "heading", "paragraph"]);
  expect(blocks[3]).toMatchObject({ language: "python", sentences: [{ text: "def f():\n    yield 1" }] });
});

test("with no notes it writes nothing, and says only that no passage was found", async () => {
  const { blocks, summary } = await write({}, { run, research_notes: [] });
  expect(bodyOf(blocks)).toEqual([]);
  expect(summary).toMatch(/^No passage was found/);
});
