import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { resume, runs } from "../../app/index.ts";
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
    expect(await resume({ run, approve: true })).toMatchObject({ final_output, sentences, conflicts });
    expect(requests).toEqual([]);
  });
});
