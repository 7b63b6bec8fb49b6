import { copyFileSync } from "node:fs";
import { join } from "node:path";
import mammoth from "mammoth";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { render, resume, revise, runs } from "../../app/index.ts";
import { FACTS, REWORDED } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

beforeEach(() => {
  vi.stubEnv("COPYDESK_HOME", scratch());
  vi.stubEnv("COPYDESK_CACHE", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
});

async function served() {
  const { url, requests } = await standIn(HONEST);
  vi.stubEnv("COPYDESK_COMPATIBLE_URL", url);
  return requests;
}

describe("a home of format 1", () => {
  beforeEach(() => copyFileSync("test/fixtures/format-1/runs.sqlite", join(process.env.COPYDESK_HOME, "runs.sqlite")));

  test("lists its runs, with their whole histories", async () => {
    expect((await runs()).runs.map(({ run_id, status }) => `${run_id} ${status}`)).toEqual([
      "checked needs_review",
      "stopped stopped",
      "paused paused",
      "finished approved",
    ]);
    const history = await runs({ run: "finished", calls: true });
    expect([history.steps.length, history.drafts.length, history.calls.length]).toEqual([8, 2, 7]);
    expect(history.result.sentences[1]).toMatchObject({ text: REWORDED.p1s1, evidence: [{ quote: FACTS.p1s1 }] });
    expect((await resume({ run: "checked" })).sentences).toMatchObject([{ verdict: "contradicted", line: 1 }]);
  });

  test("goes on with a paused run and a stopped one", async () => {
    const requests = await served();
    expect((await resume({ run: "paused", approve: true })).status).toBe("approved");
    expect((await resume({ run: "stopped" })).status).toBe("approved");
    expect(requests.map(({ role }) => role).sort()).toEqual(["editor", "judge", "reviewer"]);
  });
});

// Made by release 1b656be.
describe("a home of format 2", () => {
  beforeEach(() => copyFileSync("test/fixtures/format-2/runs.sqlite", join(process.env.COPYDESK_HOME, "runs.sqlite")));

  test("lists its runs, and gives a finished one's result and history", async () => {
    expect((await runs()).runs.map(({ run_id, status }) => `${run_id} ${status}`)).toEqual([
      "paused-keyless paused",
      "paused-draft paused",
      "paused-plan paused",
      "stopped-in-editing stopped",
      "stopped-in-research stopped",
      "finished approved",
    ]);
    const history = await runs({ run: "finished", calls: true });
    expect([history.steps.length, history.drafts.length, history.calls.length]).toEqual([8, 2, 7]);
    expect(await resume({ run: "finished" })).toEqual(history.result);
  });

  test.each(["stopped-in-research", "stopped-in-editing"])("finishes the run %s", async (run) => {
    await served();
    expect(await resume({ run })).toMatchObject({
      status: "approved",
      final_output: expect.stringContaining(REWORDED.p2s2),
    });
  });

  test("researches a paused plan, and pauses again on its draft", async () => {
    await served();
    expect(await resume({ run: "paused-plan" })).toMatchObject({ awaiting: "plan" });
    expect(await resume({ run: "paused-plan", approve: true })).toMatchObject({ awaiting: "draft" });
    expect((await resume({ run: "paused-plan", approve: true })).status).toBe("approved");
  });

  test.each(["paused-draft", "paused-keyless"])("publishes %s as it was shown, with no call", async (run) => {
    const requests = await served();
    const { final_output, sentences, conflicts } = (await runs({ run })).result;
    expect(final_output).toContain("> *Sources disagree:* The bridge carries 150,000");
    const published = await resume({ run, approve: true });
    expect(published).toMatchObject({ sentences, conflicts });
    expect(published.final_output.split("## Sources")[0]).toBe(final_output.split("## Sources")[0]);
    expect(requests).toEqual([]);
  });
});

// Format 3's was made by 3e2fd06. Its text has steps, and a table whose rows were checked whole.
describe.each([1, 2, 3])("a finished run of format %i", (format) => {
  beforeEach(() =>
    copyFileSync(`test/fixtures/format-${format}/runs.sqlite`, join(process.env.COPYDESK_HOME, "runs.sqlite")),
  );

  test("renders in every format", async () => {
    const run = "finished";
    const word = await mammoth.extractRawText({ buffer: await render({ run, format: "docx" }) });
    const outputs = [word.value, await render({ run, format: "md" }), await render({ run, format: "html" })];
    for (const { text } of (await runs({ run })).result.sentences)
      for (const output of outputs) expect(output.replaceAll("&#39;", "'")).toContain(text.split(" | ").at(-1));
  });

  test("can be revised, by its sentences' words where they have no ids", async () => {
    await served();
    const texts = (await runs({ run: "finished" })).result.sentences.map(({ text }) => text);
    const child = await revise({ run: "finished", edits: [{ sentence: REWORDED.p1s3, text: REWORDED.p3s2 }] });
    expect(child.sentences.map(({ text }) => text)).toEqual(
      texts.map((text) => (text === REWORDED.p1s3 ? REWORDED.p3s2 : text)),
    );
    expect(child.status).toBe("approved");
  });
});

test("a paused draft of format 3 is published with its table, and with no call", async () => {
  copyFileSync("test/fixtures/format-3/runs.sqlite", join(process.env.COPYDESK_HOME, "runs.sqlite"));
  const requests = await served();
  const { status, final_output } = await resume({ run: "paused-draft", approve: true });
  expect([status, requests]).toEqual(["approved", []]);
  expect(final_output).toContain("| One coat | 30,000 litres [3] |");
});
