import { expect, test } from "vitest";
import { researcherNode } from "../../nodes/researcher.ts";
import { ModelError } from "../../src/errors.ts";
import { answerTo } from "../../src/keyless/answers.ts";
import { quoteOf } from "../../src/research/notes.ts";
import { cutPassages } from "../../src/sources/passages.ts";
import { readMarkdown } from "../../src/sources/readers/markdown.ts";
import { BRIDGE, FACTS, TASK } from "../support/bridge.ts";
import { RUN, setUp, snapshotted } from "../support/team.ts";

async function research(script, question, { run, source = BRIDGE, models } = {}) {
  const { services, calls } = setUp(script, { models });
  const assignment = {
    task: TASK,
    question,
    subject: "",
    words: 100,
    run: { ...RUN, ...run },
    sources: await snapshotted(services, source),
  };
  return { ...(await researcherNode(services)(assignment, {})), calls };
}

test("the model picks ids, and code copies the text and its place", async () => {
  const { research_notes } = await research(
    { researcher: [{ ids: ["p2s1", "p77s1"], text: "Invented." }] },
    "What does the bridge carry?",
  );
  expect(research_notes).toMatchObject([
    { id: "p2s1", text: FACTS.p2s1, source: "bridge.md", location: "Traffic, line 9" },
  ]);
});

test("a note that leans on the sentence before brings it along", async () => {
  const { research_notes } = await research({ researcher: [{ ids: ["p1s2"] }] }, "What did the bridge cost?");
  expect(quoteOf(research_notes[0])).toBe(`${FACTS.p1s1} ${FACTS.p1s2}`);
});

test("it reads the whole of a document that fits, passages without a keyword too", async () => {
  const { calls } = await research({ researcher: [{ ids: ["p2s2"] }] }, "Trains on tracks", {
    run: { reranker: false },
  });
  expect(JSON.stringify(calls[0].input)).toContain(FACTS.p3s1);
});

test("picking nothing makes the question a gap", async () => {
  const update = await research({ researcher: [{ ids: [] }] }, "Who painted the bridge?");
  expect(update).toMatchObject({ research_notes: [], unanswered: [{ question: "Who painted the bridge?" }] });
});

test("an uncovered question is a gap with no call", async () => {
  expect((await research({}, "How do penguins migrate?")).unanswered).toHaveLength(1);
});

test("ids that don't exist are repaired once, and then the best-ranked sentences serve", async () => {
  const update = await research(
    { researcher: [{ ids: ["x"] }, { ids: ["y"] }] },
    "How many vehicles does the bridge carry?",
  );
  expect(update.research_notes.map(({ id }) => id)).toContain("p2s1");
  expect(update.notices).toMatchObject([{ code: "invalid_reply" }]);
});

test("a fact at the end of a long file is found, and the prompt stays within its budget", async () => {
  const filler = Array.from({ length: 900 }, (_, n) =>
    `Entry ${n} of the log records calm weather and light traffic. `.repeat(5),
  );
  const source = {
    name: "log.md",
    text: `${filler.join("\n\n")}\n\n## End\n\nThe vault code was changed to 7391 by the caretaker.`,
  };
  const pick = ({ passages }) => ({
    ids: passages
      .flatMap(({ sentences }) => sentences)
      .filter(({ text }) => text.includes("vault"))
      .map(({ id }) => id),
  });
  const { research_notes, calls } = await research({ researcher: [pick] }, "The vault code in the log", {
    source,
    run: { evidenceTokens: 2000 },
  });
  expect(research_notes[0].text).toContain("7391");
  expect(calls[0].messages[1].content.length).toBeLessThan(2200 * 3.2);
});

test("an outage throws", async () => {
  const down = () => Promise.reject(new ModelError("down"));
  await expect(research({ researcher: [down] }, "What does the bridge carry?")).rejects.toThrow("down");
});

test("for a narrow question the plain way picks the sentence that answers it, not its paragraph's opening", async () => {
  const { services } = setUp();
  const question = "When was the loan for the bridge settled?";
  const assignment = {
    task: question,
    question,
    subject: "",
    words: 40,
    sources: await snapshotted(services, BRIDGE),
    run: { ...RUN, steps: "small" },
  };
  expect((await researcherNode(services)(assignment, {})).research_notes).toMatchObject([
    { id: "p1s3", answers: true },
  ]);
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
  const { research_notes } = await research({}, "When was the loan for the bridge settled?", {
    run: { steps: "small" },
  });
  expect(research_notes[0]).toMatchObject({ id: "p1s3", answers: true });
  expect(research_notes.filter(({ answers }) => !answers).map(({ id }) => id)).toContain("p1s1");
});

test("the model reads while the reranker works, and its picks count only if the question is covered", async () => {
  let asked = () => {};
  const wasAsked = new Promise((done) => {
    asked = done;
  });
  const reranker = async (_, texts) => wasAsked.then(() => texts.map(() => -10));
  const pick = () => {
    asked();
    return { ids: ["p2s1"] };
  };
  const update = await research({ researcher: [pick] }, "What does the bridge carry?", {
    models: { reranker: async () => reranker },
  });
  expect(update.research_notes).toBeUndefined();
  expect(update.unanswered).toHaveLength(1);
});
