import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { docOf, typedIn } from "../../app/desk/pages/editor/convert.ts";
import { scratch } from "../support/team.ts";
import { deskWith } from "./support.ts";

test.each([1, 2, 3])(
  "the runs of stored format %i open at the desk, and a finished text can be edited",
  async (format) => {
    const home = scratch();
    cpSync(`test/fixtures/format-${format}`, home, { recursive: true });
    const desk = await deskWith({}, {}, { env: { COPYDESK_HOME: home } });
    const entries = await (await desk.ask("/runs")).json();
    const views = await Promise.all(entries.map(async ({ id }) => (await desk.ask(`/runs/${id}`)).json()));
    expect(views.map(({ state }) => state)).toEqual(entries.map(({ state }) => state));

    const { id, blocks } = views.find(
      ({ job, state }) => job === "write" && ["approved", "needs_review"].includes(state),
    );
    const typed = [...typedIn(docOf(blocks)), { kind: "paragraph", texts: [[{ text: "Wizards agree." }]] }];
    const child = await (await desk.ask(`/runs/${id}/typed`, "POST", { typed, name: crypto.randomUUID() })).json();
    const own = (all) =>
      all.flatMap(({ fixed, sentences }) => (fixed ? [] : sentences.map(({ text, failed }) => [text, failed])));
    expect(own(child.blocks)).toEqual([...own(blocks), ["Wizards agree.", true]]);
  },
);
