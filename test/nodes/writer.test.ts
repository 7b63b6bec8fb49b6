import { describe, expect, test } from "vitest";
import { teamNodes } from "../../graphs/roles.ts";
import { BRIDGE, FACTS, INVENTION, NEUTRAL, REWORDED } from "../support/bridge.ts";
import { block, drafted, no, paragraph, reworded, sentence, shownIn } from "../support/replies.ts";
import { NOTES, notesOf, setUp, snapshotted, stateOf, textsOf } from "../support/team.ts";

async function write(script, state) {
  const { services, calls } = setUp(script);
  const update = await teamNodes(services).writer(
    stateOf({ sources: await snapshotted(services, BRIDGE), ...state }),
    {},
  );
  return { ...update, calls, blocks: update.drafts[0].blocks, texts: textsOf(update.drafts[0].blocks) };
}
const only = (...ids) => NOTES.filter(({ id }) => ids.includes(id));

describe("a first draft", () => {
  test("keeps each sentence's note ids, unknown ones too", async () => {
    const { blocks } = await write({ writer: [drafted(paragraph(sentence(INVENTION, "p1s1", "p9s9")))] });
    expect(blocks[1].sentences).toEqual([{ id: "s2", text: INVENTION, notes: ["p1s1", "p9s9"] }]);
  });

  test("sees short sources whole, and may cite what no researcher picked", async () => {
    const update = await write({ writer: [drafted(paragraph(reworded("p3s2")))] }, { research_notes: only("p1s1") });
    expect(shownIn(update.calls[0].input)).toEqual(FACTS);
    expect(update.research_notes).toMatchObject([{ id: "p3s2", text: FACTS.p3s2 }]);
  });

  test("sees of long sources the passages that were picked, and can cite no others", async () => {
    const update = await write(
      { writer: [drafted(paragraph(reworded("p1s3"), reworded("p3s2")))] },
      { research_notes: only("p1s1"), run: { readTokens: 100 } },
    );
    expect(Object.keys(shownIn(update.calls[0].input))).toEqual(["p1s1", "p1s2", "p1s3"]);
    expect(update.research_notes.map(({ id }) => id)).toEqual(["p1s3"]);
  });

  test("gets no title from code where its writer gave none", async () => {
    const { texts } = await write({ writer: [{ title: "", blocks: [paragraph(reworded("p2s1"))] }] });
    expect(texts).toEqual([REWORDED.p2s1]);
  });

  test("splits what the model called one sentence, and takes typed ids out of the text", async () => {
    const { blocks } = await write({
      writer: [drafted(paragraph(sentence("The bridge is old [p1s3]. Trains cross it.", "p2s2")))],
    });
    expect(blocks[1].sentences).toMatchObject([
      { text: "The bridge is old.", notes: ["p2s2", "p1s3"] },
      { text: "Trains cross it.", notes: ["p2s2", "p1s3"] },
    ]);
  });

  test("takes its title from the task, and none of the model's headings, without a chat judge", async () => {
    const reply = drafted(block("heading", sentence("Daily use")), paragraph(reworded("p2s1")));
    expect((await write({ writer: [reply] }, { run: { judge: "local" } })).texts).toEqual([
      "The Harbour Bridge",
      REWORDED.p2s1,
    ]);
  });

  test("of a long text has its sections written at once, each from its own notes", async () => {
    const research_notes = [
      { ...only("p1s1")[0], question: "Built?" },
      { ...only("p2s1")[0], question: "Used?" },
    ];
    let release = () => {};
    const bothAsked = new Promise((done) => {
      release = done;
    });
    const section = async ({ outline, sections: [own] }) => {
      if (own === "Used?") release();
      await bothAsked;
      const [lead] = outline.find(({ question }) => question === own).points;
      return drafted(paragraph(reworded(lead.endsWith("(p1)") ? "p1s1" : "p2s1")));
    };
    const { texts, calls } = await write(
      { writer: [section, section] },
      { words: 2000, research_notes, plan: { parts: ["Built?", "Used?"] } },
    );
    expect(texts).toEqual([NEUTRAL[0], REWORDED.p1s1, REWORDED.p2s1]);
    expect(calls.map(({ input }) => input.length)).toEqual(["1000 words", "1000 words"]);
  });

  test("that is cut off twice is not used: quotations stand in, with a warning", async () => {
    const cutOff = { cutOff: drafted(paragraph(sentence(INVENTION, "p1s1"))) };
    const { texts, notices } = await write({ writer: [cutOff, cutOff] });
    expect(texts).toContain(FACTS.p2s1);
    expect(texts).not.toContain(INVENTION);
    expect(notices[0].message).toContain("cut off");
  });
});

describe("a revision", () => {
  const blocks = [paragraph(reworded("p1s1"), sentence(INVENTION, "p1s3"), reworded("p2s1"))];
  const rewriteAll = {
    changes: [
      { id: "s1", sentences: [sentence("Changed.")] },
      { id: "s2", sentences: [reworded("p1s3")] },
    ],
    additions: [{ after: "s3", blocks: [paragraph(reworded("p2s2"))] }],
  };

  test("changes only what failed, whatever else the model rewrote", async () => {
    const feedback = [{ questions: [], failed: [{ sentence: "s2", reason: "No." }], review: null }];
    const update = await write({ writer: [rewriteAll] }, { blocks, feedback });
    expect(update.texts).toEqual([REWORDED.p1s1, REWORDED.p1s3, REWORDED.p2s1]);
    expect(update.blocks[0].sentences.map(({ id }) => id)).toEqual(["s1", "s2", "s3"]);
    expect(update.revisions).toBe(1);
  });

  test("sees the passage that a miscited sentence came from", async () => {
    const filler = { name: "more.md", text: "Ferries sail hourly from the quay.\n\n".repeat(400) };
    const { services, calls } = setUp({ writer: [{ changes: [], additions: [] }] });
    const state = stateOf({
      sources: await snapshotted(services, BRIDGE, filler),
      blocks: [paragraph(sentence(REWORDED.p3s2, "p1s1"))],
      feedback: [{ questions: [], failed: [{ sentence: "s1", reason: "No." }], review: null }],
      run: { readTokens: 1000 },
    });
    await teamNodes(services).writer(state, {});
    expect(shownIn(calls[0].input)).toHaveProperty("p3s2");
  });

  test("is shown the wordings that failed in earlier rounds", async () => {
    const failed = [{ sentence: "s2", text: INVENTION, reason: "No." }];
    const feedback = [
      { questions: [], failed, review: null },
      { questions: [], failed: [], review: no({ problem: "Say who designed it." }) },
    ];
    const { calls } = await write({ writer: [rewriteAll] }, { blocks, feedback });
    expect(calls[0].input.failed_before).toEqual([{ text: INVENTION, reason: "No." }]);
  });

  test("may change and add anything when the reviewer criticised the whole", async () => {
    const feedback = [{ questions: [], failed: [], review: no({ problem: "Too dry." }) }];
    expect((await write({ writer: [rewriteAll] }, { blocks, feedback })).texts).toEqual([
      "Changed.",
      REWORDED.p1s3,
      REWORDED.p2s1,
      REWORDED.p2s2,
    ]);
  });
});

describe("in small steps", () => {
  const run = { steps: "small", judge: "local" };

  test("each call gets one note, and code cites it", async () => {
    const { blocks, calls, notices } = await write(
      { writer: [{ sentence: REWORDED.p2s1 }] },
      { run, research_notes: only("p2s1") },
    );
    expect(calls[0].input).toBe(FACTS.p2s1);
    expect(blocks.at(-1).sentences).toMatchObject([{ text: REWORDED.p2s1, notes: ["p2s1"] }]);
    expect(notices).toEqual([]);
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
    expect((await write({ writer }, { run, research_notes: only("p2s1") })).texts.at(-1)).toBe(FACTS.p2s1);
  });

  describe("a text that runs long", () => {
    const [opening, spare, needed, leaning] = [
      "The mill stands beside the river Aire.",
      "Carts brought wheat and barley from forty farms on both banks throughout each autumn.",
      "A wheel of oak and iron drove three pairs of stones from dawn until dusk.",
      "It turned slowly.",
    ];
    const copy = ({ input }) => ({ sentence: input });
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
    const research_notes = [{ ...only("p2s1")[0], question, answers: true }];

    test("has each answer under its question, after the overview", async () => {
      const answer = "The bridge carries 160,000 vehicles a day.";
      const { texts, calls } = await write(
        { writer: [{ sentence: answer }, { sentence: REWORDED.p3s2 }] },
        { run, task, research_notes: [...only("p3s2", "p2s1").reverse(), ...research_notes] },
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
    const { blocks } = await write(
      { writer },
      { run, route: "direct", task: "Explain Python generators to a beginner" },
    );
    expect(blocks.map(({ kind }) => kind)).toEqual([
      "paragraph",
      "paragraph",
      "heading",
      "code",
      "heading",
      "paragraph",
    ]);
    expect(blocks[3]).toMatchObject({ language: "python", sentences: [{ text: "def f():\n    yield 1" }] });
  });
});
