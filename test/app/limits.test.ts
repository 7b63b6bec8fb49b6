import { SimpleChatModel } from "@langchain/core/language_models/chat_models";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { resume, write } from "../../app/index.ts";
import { BRIDGE, FACTS, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

const JOB = { task: TASK, sources: [BRIDGE], model: "compatible:m", offline: true };

beforeEach(() => {
  vi.stubEnv("COPYDESK_HOME", scratch());
  vi.stubEnv("COPYDESK_CACHE", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
});

async function served(intercept) {
  const { url, requests } = await standIn(HONEST, intercept);
  vi.stubEnv("COPYDESK_COMPATIBLE_URL", url);
  return requests;
}

test("at its time limit a run gives up the call under way, and publishes what passed", async () => {
  await served(({ role }) => role === "writer");
  const result = await write({ ...JOB, timeLimit: 3 });
  expect(result).toMatchObject({ status: "needs_review", final_output: expect.stringContaining(FACTS.p1s1) });
  expect(result.warnings).toContainEqual({ code: "budget_spent", message: expect.stringContaining("time") });
});

test.each([1, 900, 2000, 4000])(
  "a budget of %i tokens is never passed, and a text is still given",
  async (tokenBudget) => {
    await served();
    const { usage, final_output } = await write({ ...JOB, tokenBudget });
    expect(usage.input_tokens + usage.output_tokens).toBeLessThanOrEqual(tokenBudget);
    expect(final_output).toContain("1932");
  },
);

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
    const role = Object.entries({
      planner: "Plan a",
      researcher: "Read the",
      writer: "Write the",
      editor: "Edit a",
      judge: "You check",
      reviewer: "Review a",
    });
    const [name] = role.find(([, opening]) => messages[0].text.startsWith(opening));
    return JSON.stringify(HONEST[name](JSON.parse(messages[1].text)));
  }
}

test("any LangChain chat model will do, and is handed in again on resume", async () => {
  const model = new OwnModel({});
  const { run_id: run } = await write({ ...JOB, model, pause: true });
  await expect(resume({ run, approve: true })).rejects.toThrow(/Pass it to resume\(\) again/);
  expect(await resume({ run, model })).toMatchObject({ status: "paused", awaiting: "draft" });
  expect((await resume({ run, approve: true })).status).toBe("approved");
});
