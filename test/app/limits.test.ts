import { SimpleChatModel } from "@langchain/core/language_models/chat_models";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { resume, write } from "../../app/index.ts";
import { BRIDGE, REWORDED, TASK } from "../support/bridge.ts";
import { FIVE_SENTENCES, WITH_EDITING } from "../support/long-way.ts";
import { sendJson, standIn } from "../support/servers.ts";
import { inputOf, scratch, textOfReply } from "../support/team.ts";

const JOB = { task: TASK, sources: [BRIDGE], model: "compatible:m", offline: true };

beforeEach(() => {
  vi.stubEnv("COPYDESK_HOME", scratch());
  vi.stubEnv("COPYDESK_CACHE", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
});

async function served(intercept) {
  const { url, requests } = await standIn(WITH_EDITING, intercept);
  vi.stubEnv("COPYDESK_COMPATIBLE_URL", url);
  return requests;
}

test("at its time limit a run gives up the call under way, and publishes what passed", async () => {
  // The time is up when the editor has been asked, however long it took to get there.
  const deadlines = [];
  vi.spyOn(AbortSignal, "timeout").mockImplementation(() => {
    deadlines.push(new AbortController());
    return deadlines.at(-1).signal;
  });
  onTestFinished(() => void vi.restoreAllMocks());
  await served(({ role }) => {
    if (role === "editor") deadlines.at(-1).abort();
    return role === "editor";
  });
  const result = await write({ ...JOB, timeLimit: 3600 });
  expect(result).toMatchObject({ status: "needs_review", final_output: expect.stringContaining(REWORDED.p1s1) });
  expect(result.warnings).toContainEqual({ code: "budget_spent", message: expect.stringContaining("time") });
});

test.each([1, 900, 2000, 4000])("a budget of %i tokens is never passed", async (tokenBudget) => {
  await served();
  const { usage } = await write({ ...JOB, tokenBudget });
  expect(usage.input_tokens + usage.output_tokens).toBeLessThanOrEqual(tokenBudget);
});

test("a budget too small for a draft is named as the cause, and the sources are not", async () => {
  await served();
  const result = await write({ ...JOB, tokenBudget: 900 });
  expect(result).toMatchObject({ status: "needs_review", final_output: "", gaps: [] });
  expect(result.summary).toContain("budget");
});

test("a draft that spends all but the check's share of the budget is checked and published, and never approved", async () => {
  const requests = await served(({ role }, response) => {
    if (role !== "writer") return false;
    const choice = { index: 0, finish_reason: "stop", message: { role: "assistant", content: FIVE_SENTENCES } };
    sendJson(response, {
      choices: [choice],
      usage: { prompt_tokens: 29_000, completion_tokens: 900, total_tokens: 29_900 },
    });
    return true;
  });
  const result = await write({ ...JOB, tokenBudget: 40_000 });
  expect(requests.map(({ role }) => role)).toEqual(["writer", "judge"]);
  expect(result).toMatchObject({ status: "needs_review", final_output: expect.stringContaining(REWORDED.p3s2) });
  expect(result.warnings.map(({ code }) => code)).toContain("budget_spent");
});

test("a role can have a model of its own", async () => {
  const requests = await served();
  await write({ ...JOB, models: { researcher: "compatible:cheap", reviewer: "compatible:other" } });
  const used = Object.fromEntries(requests.map(({ role, body }) => [role, body.model]));
  expect(used).toEqual({ planner: "m", researcher: "cheap", writer: "m", editor: "m", judge: "m", reviewer: "other" });
  await expect(write({ ...JOB, models: { poet: "compatible:x" } })).rejects.toThrow(/only the roles/);
});

class OwnModel extends SimpleChatModel {
  _llmType() {
    return "own";
  }
  async _call(messages) {
    const given = messages.map((message) => ({
      role: message.type === "human" ? "user" : message.type,
      content: message.text,
    }));
    const [, role] = /^Reply as the (\w+),/m.exec(given.map(({ content }) => content).join("\n"));
    return textOfReply(WITH_EDITING[role](inputOf(given)));
  }
}

test("any LangChain chat model will do, and is handed in again on resume", async () => {
  const model = new OwnModel({});
  const { run_id: run } = await write({ ...JOB, model, pause: true });
  await expect(resume({ run, approve: true })).rejects.toThrow(/Pass it to resume\(\) again/);
  expect(await resume({ run, model })).toMatchObject({ status: "paused", awaiting: "draft" });
  expect((await resume({ run, approve: true })).status).toBe("approved");
});
