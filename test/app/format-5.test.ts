import mammoth from "mammoth";
import { describe, expect, test } from "vitest";
import { refresh } from "../../app/jobs/refresh.ts";
import { render } from "../../app/jobs/render.ts";
import { resume } from "../../app/jobs/resume.ts";
import { revise } from "../../app/jobs/revise.ts";
import { runs } from "../../app/jobs/runs.ts";
import { write } from "../../app/jobs/write.ts";
import { ModelError } from "../../src/errors.ts";
import { BRIDGE, FACTS, NEUTRAL, REWORDED } from "../support/bridge.ts";
import { databaseOfFormat, homeOfFormat } from "../support/old-home.ts";
import { SERVER } from "../support/postgres.ts";
import {
  after,
  changes,
  HONEST,
  honestVerdict,
  idOf,
  instead,
  paragraph,
  planned,
  reworded,
  rulings,
  untitled,
} from "../support/replies.ts";
import { setUp } from "../support/team.ts";

// The fixture was made by release 47abb23.

const STATUSES = {
  finished: "approved",
  keyless: "needs_review",
  unsourced: "unverified",
  "stopped-at-planner": "stopped",
  "stopped-at-researcher": "stopped",
  "stopped-at-writer": "stopped",
  "stopped-at-editor": "stopped",
  "stopped-at-reviewer": "stopped",
  "stopped-at-revision": "stopped",
  "paused-at-plan": "paused",
  "paused-at-draft": "paused",
  "keyless-paused": "paused",
  "stopped-after-feedback": "stopped",
  "stopped-child": "stopped",
  "desk-edited": "needs_review",
  checked: "needs_review",
  "stopped-check": "stopped",
};
const TEXT = [NEUTRAL[0], REWORDED.p1s1, REWORDED.p1s3, REWORDED.p2s1, REWORDED.p2s2];
const GAP = "Who designed it?";
const EDIT = "Trolls collect the toll.";

/** A revision mends a sentence that failed, and meets any request by adding the upkeep. */
function writer(input) {
  if (!input.draft) return HONEST.writer(input);
  const [{ sentence }] = input.problems;
  return changes(
    sentence ? instead(sentence, reworded("p1s3")) : after(idOf(input.draft, REWORDED.p2s2), reworded("p3s2")),
  );
}
const judge = rulings((claim) => (claim.sentence === GAP ? "no_claim" : honestVerdict(claim)));
const TEAM = { ...HONEST, writer, judge };

/** The writer's sentences, without what code prints after them. */
function textsIn({ sentences }) {
  const texts = sentences.map(({ text }) => text);
  return texts.includes("Sources disagree") ? texts.slice(0, texts.indexOf("Sources disagree")) : texts;
}
const rolesIn = (calls) => calls.map(({ role }) => role).sort();
const afterTheText = ({ final_output }) => final_output.match(/^## Sources disagree.*(?=^## Sources$)/ms)?.[0];

function expectRightText(result, texts) {
  expect(result).toMatchObject({ status: "approved", removed: [], warnings: [] });
  expect(textsIn(result)).toEqual(texts);
  for (const { text, evidence } of result.sentences.slice(1, texts.length)) {
    const id = Object.keys(REWORDED).find((each) => REWORDED[each] === text);
    expect(evidence).toMatchObject([{ source: "bridge.md", quote: FACTS[id] }]);
  }
}

const STORES = [
  ["SQLite", true, async () => ({ COPYDESK_HOME: homeOfFormat(5) })],
  ["PostgreSQL", Boolean(SERVER), async () => ({ COPYDESK_DATABASE_URL: await databaseOfFormat(5) })],
];

for (const [store, isAvailable, settings] of STORES)
  describe.runIf(isAvailable)(`runs of format 5 in ${store}`, () => {
    const open = async (script = TEAM) => setUp(script, { env: await settings() });

    test("all are listed, with their steps, events and rounds", async () => {
      const { services } = await open({});
      const listed = (await runs(services, {})).runs;
      expect(Object.fromEntries(listed.map(({ run_id, status }) => [run_id, status]))).toEqual(STATUSES);
      for (const run of Object.keys(STATUSES)) {
        const { steps, events } = await runs(services, { run, events: true, calls: true });
        expect([steps.length > 0, events[0]], run).toEqual([true, { type: "started", run, number: 1 }]);
      }
      const { drafts, calls, result } = await runs(services, { run: "finished", calls: true });
      expectRightText(result, TEXT);
      expect(result).toMatchObject({
        gaps: [{ question: GAP }],
        conflicts: [{ evidence: [{}, { source: "news.md" }] }],
      });
      expect(drafts).toMatchObject([{ by: "writer" }, { by: "editor", review: { approved: true } }]);
      expect(calls).toHaveLength(6);
    });

    test("a finished one gives its result again, and is saved in every format", async () => {
      const { services } = await open({});
      for (const run of ["finished", "keyless", "unsourced", "desk-edited", "checked"]) {
        const { result } = await runs(services, { run });
        expect(await resume(services, { run })).toEqual(result);
        const page = (await render(services, { run, format: "html" })).replaceAll("&#39;", "'");
        const word = await mammoth.extractRawText({ buffer: await render(services, { run, format: "docx" }) });
        const markdown = await render(services, { run, format: "md" });
        for (const { text, evidence } of result.sentences) {
          for (const output of [page, word.value, markdown]) expect(output, run).toContain(text);
          for (const { quote } of evidence) expect(page, run).toContain(quote);
        }
      }
    });

    test("a finished one is revised, keeps its gap and its conflict, and has only the change judged", async () => {
      const { services, calls } = await open();
      const { result: parent } = await runs(services, { run: "finished" });
      const child = await revise(services, { run: "finished", instruction: "Add the upkeep." });
      expectRightText(child, [...TEXT, REWORDED.p3s2]);
      expect(child).toMatchObject({ gaps: parent.gaps, conflicts: parent.conflicts });
      expect(afterTheText(child).replace("[4]", "[3]")).toBe(afterTheText(parent));
      const judged = calls.find(({ role }) => role === "judge").input.sentences.map(({ sentence }) => sentence);
      expect(judged.filter((text) => TEXT.includes(text))).toEqual([]);
    });

    test("a finished one takes a follow-up, which cites the same source and repeats nothing", async () => {
      const { services } = await open({ ...TEAM, writer: () => untitled(paragraph(reworded("p3s2"))) });
      const answer = await write(services, { task: "And the upkeep?", after: "finished" });
      expect(answer).toMatchObject({
        status: "approved",
        parent: "finished",
        sentences: [{ text: REWORDED.p3s2, evidence: [{ source: "bridge.md", quote: FACTS.p3s2 }] }],
      });
    });

    test("a finished one is refreshed: with no call if nothing changed, and without a sentence whose evidence went", async () => {
      const cutting = ({ draft }) => changes(instead(idOf(draft, REWORDED.p2s2)));
      const { services, calls } = await open({ ...TEAM, writer: cutting });
      expect([(await refresh(services, { run: "finished" })).changes, calls]).toEqual([[], []]);
      const sources = [{ ...BRIDGE, text: BRIDGE.text.replace(FACTS.p2s2, "") }];
      const result = await refresh(services, { run: "finished", sources });
      expect(textsIn(result)).toEqual(TEXT.slice(0, 4));
      expect(result.changes).toMatchObject([{ before: REWORDED.p2s2, sources: ["bridge.md"] }]);
    });

    test("an edit that failed at the desk stays flagged in a revision, until the person mends it", async () => {
      const { services } = await open();
      const child = await revise(services, { run: "desk-edited", instruction: "Add the upkeep." });
      expect([child.status, textsIn(child)]).toEqual(["needs_review", [...TEXT, REWORDED.p3s2, EDIT]]);
      expect(child.final_output).toContain(`*Failed the check:* ${EDIT}`);
      const mended = await revise(services, { run: "desk-edited", edits: [{ sentence: "s6", text: REWORDED.p3s2 }] });
      expectRightText(mended, [...TEXT, REWORDED.p3s2]);
    });

    test("a keyless one and one without sources are edited", async () => {
      const { services } = await open({});
      const keyless = await revise(services, { run: "keyless", edits: [{ sentence: FACTS.p1s2, text: "" }] });
      expect(textsIn(keyless)).toEqual(
        textsIn((await runs(services, { run: "keyless" })).result).filter((text) => text !== FACTS.p1s2),
      );
      const unsourced = await revise(services, { run: "unsourced", edits: [{ sentence: "s1", text: "Goodbye." }] });
      expect(unsourced).toMatchObject({ status: "unverified", final_output: "Goodbye.\n" });
    });

    test.each([
      ["stopped-at-planner", ["judge", "reviewer", "writer"], TEXT],
      ["stopped-at-researcher", ["judge", "researcher", "reviewer", "writer"], TEXT],
      ["stopped-at-writer", ["judge", "reviewer", "writer"], TEXT],
      ["stopped-at-editor", ["editor", "judge", "reviewer"], TEXT],
      ["stopped-at-reviewer", ["judge", "reviewer"], TEXT],
      ["stopped-at-revision", ["judge", "reviewer", "writer"], TEXT.slice(0, 4)],
      ["stopped-child", ["judge", "reviewer", "writer"], [...TEXT, REWORDED.p3s2]],
    ])("%s finishes, and repeats no finished step", async (run, roles, texts) => {
      const { services, calls } = await open();
      expectRightText(await resume(services, { run }), texts);
      expect(rolesIn(calls)).toEqual(roles);
    });

    test("one that stops again after its upgrade still finishes", async () => {
      const outage = () => Promise.reject(new ModelError("Down."));
      const { services } = await open({ ...TEAM, researcher: [outage, HONEST.researcher] });
      await expect(resume(services, { run: "stopped-at-researcher" })).rejects.toThrow("Down.");
      expectRightText(await resume(services, { run: "stopped-at-researcher" }), TEXT);
    });

    test.each([
      ["paused-at-plan", { approve: true }, TEXT],
      ["paused-at-draft", { feedback: "Add the upkeep." }, [...TEXT, REWORDED.p3s2]],
      ["stopped-after-feedback", {}, [...TEXT, REWORDED.p3s2]],
    ])("%s goes on to a draft that can be approved", async (run, decision, texts) => {
      const { services } = await open();
      expect(await resume(services, { run, ...decision })).toMatchObject({ status: "paused", awaiting: "draft" });
      expectRightText(await resume(services, { run, approve: true }), texts);
    });

    test.each([
      ["paused-at-draft", "approved"],
      ["keyless-paused", "needs_review"],
    ])("%s still waits, and is then published as it was shown, with no call", async (run, status) => {
      const { services } = await open({});
      const { result: shown } = await runs(services, { run });
      expect(await resume(services, { run })).toEqual(shown);
      // A quotation's span has since been widened to all its sentences.
      const { final_output } = shown;
      const sentences = shown.sentences.map((sentence) => ({
        ...sentence,
        evidence: sentence.evidence.map(({ span: _, ...evidence }) => evidence),
      }));
      expect(await resume(services, { run, approve: true })).toMatchObject({ status, final_output, sentences });
    });

    test("a paused plan takes feedback, and can be rejected", async () => {
      const { services } = await open({ planner: [({ also_asked }) => planned(also_asked)] });
      const run = "paused-at-plan";
      expect(await resume(services, { run, feedback: GAP })).toMatchObject({ awaiting: "plan", outline: [GAP] });
      expect((await resume(services, { run, reject: true })).status).toBe("rejected");
    });

    test("a stopped check finishes", async () => {
      const { services } = await open();
      expect((await resume(services, { run: "stopped-check" })).sentences).toMatchObject([
        { text: REWORDED.p2s1, verdict: "supported", evidence: [{ quote: FACTS.p2s1 }] },
      ]);
    });
  });
