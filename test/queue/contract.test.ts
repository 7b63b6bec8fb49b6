import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { openQueue, worker } from "../../app/jobs/queue.ts";
import { runs } from "../../app/jobs/runs.ts";
import { InputError, ModelError } from "../../src/errors.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { newDatabase, SERVER } from "../support/postgres.ts";
import { HONEST } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";

const soon = { timeout: 20_000 };
const ask = (receiver_id, input, more) => ({ receiver_id, message_type: "AGENT_REQUEST", payload: { input }, ...more });
const proposal = (more, options) => ({
  receiver_id: "team",
  message_type: "IDEA_PROPOSAL",
  payload: { topic: TASK, options: { sources: [BRIDGE], model: "compatible:scripted", ...options } },
  ...more,
});

for (const transport of ["in process", "PostgreSQL"]) {
  /** A sender's queue. With PostgreSQL a worker answers, which has a home of its own and may read no file. */
  async function start({ handler = (text) => text.toUpperCase(), script = HONEST, concurrency = 4 } = {}) {
    const handled = [];
    const shouter = { input: z.string(), handler: (input, context) => handled.push(input) && handler(input, context) };
    const agents = new Map([["shouter", shouter]]);
    const env = transport === "PostgreSQL" ? { COPYDESK_DATABASE_URL: await newDatabase() } : {};
    const sender = setUp(script, { env });
    let { calls } = sender;
    if (env.COPYDESK_DATABASE_URL) {
      const far = setUp(script, { env: { ...env, COPYDESK_ROOTS: scratch() }, served: true });
      const stop = new AbortController();
      const working = worker(far.services, agents, { signal: stop.signal, concurrency, grace: 0 });
      onTestFinished(() => stop.abort() ?? working);
      calls = far.calls;
    }
    async function open() {
      const queue = await openQueue(sender.services, agents, { concurrency });
      let closing = null;
      const close = () => (closing ??= queue.close());
      onTestFinished(close);
      return { ...queue, close, request: async (message) => queue.reply((await queue.send(message)).session_id) };
    }
    return { queue: await open(), open, handled, calls, services: sender.services };
  }

  describe.skipIf(transport === "PostgreSQL" && !SERVER)(`the queue, ${transport}`, () => {
    test("a proposal is answered with a draft, from sources that only the sender can read", async () => {
      const { queue, services } = await start();
      const file = join(scratch(), "bridge.md");
      writeFileSync(file, BRIDGE.text);
      const reply = await queue.request(proposal({ sender_id: "ideator", session_id: "s1" }, { sources: [file] }));
      expect(reply).toMatchObject({
        ...{ version: 1, sender_id: "team", receiver_id: "ideator", session_id: "s1", message_type: "DRAFT_RESPONSE" },
        payload: { topic: TASK, draft: expect.stringContaining(REWORDED.p1s1), result: { status: "approved" } },
      });
      const history = await runs(services, { run: reply.payload.result.run_id });
      expect(history.drafts.map(({ by }) => by)).toEqual(["writer"]);
      await runs(services, { run: history.run_id, delete: true });
      await expect(queue.reply("s1")).rejects.toThrow(/No request/);
    });

    test("the checker answers a request for a review", async () => {
      const { queue } = await start();
      const payload = { text: `${FACTS.p2s1} ${INVENTION}`, sources: [BRIDGE], model: "none" };
      const reply = await queue.request({ receiver_id: "checker", message_type: "REVIEW_REQUEST", payload });
      expect(reply.message_type).toBe("REVIEW_RESPONSE");
      expect(reply.payload.result.sentences.map(({ verdict }) => verdict)).toEqual(["supported", "unsupported"]);
    });

    test("replies that come in another order reach their own sessions, within the limit on concurrency", async () => {
      let [now, most] = [0, 0];
      async function handler(text) {
        most = Math.max(most, ++now);
        await expect.poll(() => most, soon).toBe(3);
        await new Promise((done) => setTimeout(done, 20 * (9 - text.length)));
        now--;
        return text.length;
      }
      const { queue } = await start({ handler, concurrency: 3 });
      const texts = Array.from({ length: 8 }, (_, at) => "\0".repeat(at + 1));
      const replies = await Promise.all(texts.map((text) => queue.request(ask("shouter", text))));
      expect(replies.map(({ payload }) => payload.output)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
      expect(most).toBe(3);
    });

    test("a repeated message is set aside and acted on once, even when both come at once", async () => {
      const { queue, handled } = await start();
      const message = ask("shouter", "hi", { message_id: "m:1", session_id: "7" });
      const receipts = await Promise.all([queue.send(message), queue.send(message)]);
      const reply = await queue.reply("7");
      receipts.push(await queue.send(message), await queue.send(reply));
      expect(receipts.map(({ set_aside }) => set_aside).sort()).toEqual([null, "repeated", "repeated", "repeated"]);
      expect([handled, reply.payload]).toEqual([["hi"], { output: "HI" }]);
      expect((await queue.setAside()).at(-1)).toMatchObject({ reason: "repeated", message });
    });

    test("a reply that nobody waits for is stale, and changes nothing", async () => {
      const { queue } = await start();
      const first = await queue.request(ask("shouter", "hi"));
      for (const session_id of [first.session_id, "never"])
        expect(
          await queue.send({ ...first, session_id, message_id: `late-${session_id}`, payload: { output: "no" } }),
        ).toMatchObject({ set_aside: "stale" });
      expect(await queue.reply(first.session_id)).toEqual(first);
      expect((await queue.setAside()).map(({ detail }) => detail)).toEqual([
        "No request was sent in its session.",
        "Its session has its reply already.",
      ]);
    });

    test("an invalid or unknown message is an error, and is kept with its reason", async () => {
      const { queue, handled } = await start();
      for (const [message, reason, detail] of [
        [ask("nobody", "hi"), "unknown", /known ones are ideator, team, checker, translator, shouter/],
        [ask("shouter", "hi", { message_type: "GOSSIP" }), "unknown", /no message type "GOSSIP"/],
        [ask("shouter", "hi", { version: 2 }), "unknown", /version is 2/],
        [ask("shouter", 5), "invalid", /expected string/],
        [proposal({ payload: {} }), "invalid", /payload.topic/],
        [proposal({ receiver_id: "shouter" }), "invalid", /Only the team/],
        [proposal({}, { out: "x.md" }), "invalid", /out/],
        [proposal({}, { sources: ["missing.md"] }), "invalid", /missing.md/],
      ]) {
        await expect(queue.send(message)).rejects.toThrow(detail);
        expect(await queue.setAside(1)).toMatchObject([{ reason, detail: expect.stringMatching(detail), message }]);
      }
      expect(handled).toEqual([]);
    });

    test("a fault is tried again, and an agent's refusal is not", async () => {
      let faults = 1;
      const handler = (text) => {
        if (text === "bad") throw new InputError("No.");
        if (faults-- > 0) throw new Error("Hiccup.");
        return text;
      };
      const { queue, handled } = await start({ handler });
      expect((await queue.request(ask("shouter", "good"))).payload).toEqual({ output: "good" });
      expect(await queue.request(ask("shouter", "bad"))).toMatchObject({
        message_type: "AGENT_ERROR",
        payload: { error: "No." },
      });
      expect(handled).toEqual(["good", "good", "bad"]);
    });

    test("a run that keeps failing ends as DRAFT_ERROR, and sent again it goes on where it stopped", async () => {
      let isDown = true;
      const writer = () => (isDown ? Promise.reject(new ModelError("The model is down.")) : HONEST.writer({}));
      const { queue, calls } = await start({ script: { ...HONEST, writer } });
      expect(await queue.request(proposal({ session_id: "s" }, EVERY_ROLE))).toMatchObject({
        message_type: "DRAFT_ERROR",
        payload: { topic: TASK, error: expect.stringContaining("The model is down.") },
      });
      isDown = false;
      expect((await queue.request(proposal({ session_id: "s" }, EVERY_ROLE))).message_type).toBe("DRAFT_RESPONSE");
      const count = (name) => calls.filter(({ role }) => role === name).length;
      expect([count("planner"), count("writer")]).toEqual([1, 4]);
    });

    test("a broadcast reaches each subscriber of its channel, whole and in order", async () => {
      const { queue } = await start();
      const heard = { a: [], b: [], other: [], progress: [] };
      const leave = await queue.subscribe("news", (data) => heard.a.push(data));
      await queue.subscribe("news", (data) => heard.b.push(data));
      await queue.subscribe("other", (data) => heard.other.push(data));
      await queue.subscribe("progress", (data) => heard.progress.push(data));
      const long = "😀\0".repeat(9000);
      await Promise.all([queue.publish("news", long), queue.publish("news", { n: 2 })]);
      await expect.poll(() => heard.a, soon).toEqual([long, { n: 2 }]);
      leave();
      await queue.publish("news", 3);
      await queue.request(proposal({ session_id: "s" }));
      await expect
        .poll(() => heard.progress.at(-1), soon)
        .toMatchObject({ session_id: "s", agent: "team", event: { role: "publisher" } });
      expect([heard.a.length, heard.b, heard.other]).toEqual([2, [long, { n: 2 }, 3], []]);
    });

    test("a sender can leave, and collect the reply later", async () => {
      let isHeld = true;
      const handler = (text, { signal }) =>
        expect
          .poll(() => isHeld && !signal.aborted, soon)
          .toBe(false)
          .then(() => text);
      const { queue, open, handled } = await start({ handler });
      const { session_id } = await queue.send(ask("shouter", "later"));
      await expect.poll(() => handled, soon).toHaveLength(1);
      await expect(queue.reply(session_id, { signal: AbortSignal.timeout(20) })).rejects.toThrow(/timeout/);
      await queue.close();
      isHeld = false;
      expect((await (await open()).reply(session_id)).payload).toEqual({ output: "later" });
    });

    test("a stored request of version 1 is answered, and one of a later version is set aside", async () => {
      const { queue, services } = await start();
      for (const version of [1, 2]) {
        const stored = `{"version":${version},"sender_id":"user","receiver_id":"team","message_id":"m${version}","session_id":"s${version}","message_type":"IDEA_PROPOSAL","payload":{"topic":"A limerick","options":{"route":"direct","model":"compatible:scripted"}}}`;
        await services.database.query(
          "INSERT INTO requests (message_id, session_id, request) VALUES (?, ?, ?)",
          `m${version}`,
          `s${version}`,
          stored,
        );
      }
      expect((await queue.reply("s1")).payload.result.status).toBe("unverified");
      expect((await queue.reply("s2")).payload.error).toMatch(/version is 2/);
      expect(await queue.setAside()).toMatchObject([{ reason: "unknown", message: { message_id: "m2" } }]);
    });
  });
}
