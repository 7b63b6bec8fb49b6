import { expect, test } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { RequestTooLarge } from "../../src/errors.ts";
import { BRIDGE, REWORDED, TASK } from "../support/bridge.ts";
import { footbridges, WITH_EDITING } from "../support/long-way.ts";
import { found, HONEST, planned, point } from "../support/replies.ts";
import { runTeam, setUp } from "../support/team.ts";

/** One reply for each role. It waits for every call of its wave, so the run hangs if any two of a wave are in sequence. */
function inWaves(replies, waves) {
  const script = {};
  for (const wave of waves) {
    let arrived = 0;
    let release = () => {};
    const together = new Promise((done) => {
      release = done;
    });
    for (const role of wave) {
      const reply = async (input) => {
        arrived++;
        if (arrived === wave.length) release();
        await together;
        return replies[role](input);
      };
      script[role] = [reply];
    }
  }
  return script;
}

test.each([
  ["a first pass is three", WITH_EDITING, [["writer"], ["editor"], ["reviewer", "judge"]]],
  ["a short answer is two", HONEST, [["writer"], ["reviewer", "judge"]]],
])("on short sources %s calls one after another", async (_, replies, waves) => {
  const { result, calls } = await runTeam(inWaves(replies, waves));
  expect(result.status).toBe("approved");
  const waveOfEachCall = calls.map(({ role }) => waves.findIndex((wave) => wave.includes(role)));
  expect(waveOfEachCall).toEqual(waves.flatMap((wave, at) => wave.map(() => at)));
});

test("sources that turn out too long for the account are read in parts instead", async () => {
  const LIMIT = 6000;
  const { services, calls } = setUp({
    ...HONEST,
    planner: [planned(["What is the bridge?"], { needs_all: true })],
    researcher: ({ sources }) => found(sources.p1s1 ? [point(1, "p1", "p2")] : []),
  });
  const model = await services.models.chat();
  const refused = [];
  services.models.chat = async () => ({
    ...model,
    async complete(request) {
      if (JSON.stringify(request.messages).length / 4 <= LIMIT) return model.complete(request);
      refused.push(request.role);
      throw new RequestTooLarge("Request too large.", LIMIT);
    },
  });
  const result = await write(services, { task: TASK, sources: [BRIDGE, ...footbridges(150)], model: "compatible:m" });

  expect(refused).toEqual(["writer"]);
  expect(calls.filter(({ role }) => role === "researcher").length).toBeGreaterThan(1);
  expect(result).toMatchObject({
    status: "approved",
    final_output: expect.stringContaining(REWORDED.p2s2),
    warnings: [{ code: "reading_budget_shrunk" }],
    read: { sources: 151, of: 151, share: 1 },
  });
});

test("the progress of the planner and the researcher reaches the run's stream", async () => {
  const events = [];
  await write(setUp(HONEST).services, {
    task: TASK,
    sources: [BRIDGE, ...footbridges(150)],
    model: "compatible:m",
    readTokens: 2000,
    onEvent: (event) => events.push(event),
  });
  const roles = events.filter(({ type }) => type === "working").map(({ role }) => role);
  expect(roles).toEqual(["router", "planner", "researcher", "writer", "reviewer", "publisher"]);
});
