import { expect, test } from "vitest";
import { answerTo } from "../../src/keyless/answers.ts";
import { quoteOf } from "../../src/research/notes.ts";
import { cutPassages } from "../../src/sources/passages.ts";
import { readMarkdown } from "../../src/sources/readers/markdown.ts";
import { FACTS } from "../support/bridge.ts";
import { runNode } from "../support/nodes.ts";

const read = (question, words, state) =>
  runNode("reader", {}, { sections: [{ question, words }], subject: "", run: { steps: "small" }, ...state });
const research = (question, sources) => read(question, 100, { sources });

test("a note that leans on the sentence before brings it along", async () => {
  const { research_notes } = await research("The Harbour Bridge");
  expect(quoteOf(research_notes.find(({ id }) => id === "p1s2"))).toBe(`${FACTS.p1s1} ${FACTS.p1s2}`);
});

test("an uncovered question is a gap", async () => {
  expect((await research("How do penguins migrate?")).gaps).toEqual([{ question: "How do penguins migrate?" }]);
});

test("a digest draws on every source, and on the end of each as well as its start", async () => {
  const log = (name) => ({
    name,
    text: Array.from({ length: 30 }, (_, n) => `The ${name} crew repaired valve ${n} during a routine shift.`).join(
      "\n\n",
    ),
  });
  const { research_notes } = await research("", [log("north"), log("south")]);
  for (const name of ["north", "south"]) {
    const valves = research_notes.filter(({ source }) => source === name).map(({ text }) => Number(/\d+/.exec(text)));
    expect(Math.min(...valves)).toBeLessThan(10);
    expect(Math.max(...valves)).toBeGreaterThan(20);
  }
});

test("for a narrow question the plain way picks the sentence that answers it, not its paragraph's opening", async () => {
  const question = "When was the loan for the bridge settled?";
  expect((await read(question, 40, { task: question })).research_notes).toMatchObject([{ id: "p1s3", answers: true }]);
});

test("an answer may take its subject from the sentence before it", async () => {
  const [cut] = cutPassages(readMarkdown("A bridge was planned over the river. Work began at Otley."));
  const passage = { ...cut, id: 1, source: "works.md", title: "Works", english: true };
  const reranker = async (_, texts) =>
    texts.map((text) => 4 * Number(text.includes("bridge")) + 6 * Number(/bridge.*Otley/.test(text)));
  const answer = await answerTo("Which town got a bridge?", [{ passage, score: 5 }], reranker);
  expect(answer.text).toBe("Work began at Otley.");
});

test("a question for one fact gets its answer first, and then its setting if there is room", async () => {
  const { research_notes } = await research("When was the loan for the bridge settled?");
  expect(research_notes[0]).toMatchObject({ id: "p1s3", answers: true });
  expect(research_notes.filter(({ answers }) => !answers).map(({ id }) => id)).toContain("p1s1");
});
