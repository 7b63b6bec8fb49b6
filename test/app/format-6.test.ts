import { describe, expect, test } from "vitest";
import { render } from "../../app/jobs/render.ts";
import { resume } from "../../app/jobs/resume.ts";
import { revise } from "../../app/jobs/revise.ts";
import { runs } from "../../app/jobs/runs.ts";
import { REWORDED } from "../support/bridge.ts";
import { databaseOfFormat, homeOfFormat } from "../support/old-home.ts";
import { SERVER } from "../support/postgres.ts";
import { HONEST } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

// The fixture was made by commit aa5b36b.

const STATUSES = {
  finished: "approved",
  edited: "needs_review",
  "stopped-edit": "stopped",
  paused: "paused",
  checked: "needs_review",
  table: "approved",
};
const EDIT = "Trolls collect the toll.";

const STORES = [
  ["SQLite", true, async () => ({ COPYDESK_HOME: homeOfFormat(6) })],
  ["PostgreSQL", Boolean(SERVER), async () => ({ COPYDESK_DATABASE_URL: await databaseOfFormat(6) })],
];

for (const [store, isAvailable, settings] of STORES)
  describe.runIf(isAvailable)(`runs of format 6 in ${store}`, () => {
    test("all are listed, and the finished ones open whole", async () => {
      const { services } = setUp({}, { env: await settings() });
      const listed = (await runs(services, {})).runs;
      expect(Object.fromEntries(listed.map(({ run_id, status }) => [run_id, status]))).toEqual(STATUSES);
      for (const run of ["finished", "edited", "checked", "table"]) {
        const { result, calls } = await runs(services, { run, calls: true });
        expect(calls.length, run).toBeGreaterThan(0);
        expect(await resume(services, { run })).toEqual(result);
        expect(await render(services, { run, format: "html" })).toContain(
          run === "table" ? "250,000" : "Harbour Bridge",
        );
      }
      const { drafts } = await runs(services, { run: "edited" });
      expect(drafts.map(({ by }) => by)).toEqual(["writer", "person"]);
    });

    test("the unfinished ones go on, and an edit of a finished one has only its change judged", async () => {
      const { services, calls } = setUp(HONEST, { env: await settings() });
      const { result: edited } = await runs(services, { run: "edited" });
      expect((await resume(services, { run: "stopped-edit" })).sentences).toEqual(edited.sentences);
      expect(await resume(services, { run: "paused", approve: true })).toMatchObject({ awaiting: "draft" });
      expect(await resume(services, { run: "paused", approve: true })).toMatchObject({ status: "approved" });

      await runs(services, { run: "finished", delete: true });
      calls.length = 0;
      const child = await revise(services, { run: "edited", edits: [{ sentence: EDIT, text: REWORDED.p1s1 }] });
      expect(child.status).toBe("approved");
      const judged = calls.flatMap(({ input }) => input.sentences ?? []).map(({ sentence }) => sentence);
      expect(judged).toContain(REWORDED.p1s1);
      expect(judged).not.toContain(REWORDED.p2s2);
    });
  });
