import { expect, test } from "vitest";
import { teamNodes } from "../../graphs/roles.ts";
import { REWORDED } from "../support/bridge.ts";
import { block, paragraph, reworded, sentence } from "../support/replies.ts";
import { setUp, stateOf, textsOf } from "../support/team.ts";

const blocks = [
  block("title", sentence("A bridge")),
  paragraph(reworded("p1s1"), reworded("p1s3")),
  paragraph(reworded("p2s1"), reworded("p2s1")),
];
const keep = (id) => ({ from: [id], text: null });
const edited = (...sentences) => ({ blocks: [{ kind: "paragraph", sentences }] });

async function edit(script, state) {
  const { services, calls } = setUp(script);
  const update = await teamNodes(services).editor(stateOf({ blocks, ...state }), {});
  return { ...update, calls, blocks: update.drafts[0].blocks };
}

test("it reorders, merges and cuts, and code carries the citations over", async () => {
  const merged = "The bridge opened in 1932, and its loan was settled in 1988.";
  const update = await edit(
    { editor: [edited(keep("s4"), { from: ["s2", "s3"], text: merged })] },
    { audience: "tourists", words: 30 },
  );
  expect(update.blocks[1].sentences).toEqual([
    { id: "s4", text: REWORDED.p2s1, notes: ["p2s1"] },
    { id: "s6", text: merged, notes: ["p1s1", "p1s3"] },
  ]);
  expect(update.calls[0].input).toMatchObject({ audience: "tourists", words_asked: 30 });
});

test("its transitions are kept only where a chat judge can pass them", async () => {
  const reply = edited(keep("s2"), keep("s3"), { from: [], text: "There is more." }, keep("s4"));
  expect(textsOf((await edit({ editor: [reply] })).blocks)).toContain("There is more.");
  expect(textsOf((await edit({ editor: [reply] }, { run: { judge: "local" } })).blocks)).not.toContain(
    "There is more.",
  );
});

test("an edit that names an unknown sentence, or loses most of the text, gives way to the plain one", async () => {
  const update = await edit({ editor: [edited(keep("s2"), keep("s99")), edited(keep("s3"))] });
  expect(textsOf(update.blocks)).toEqual(["A bridge", REWORDED.p1s1, REWORDED.p1s3, REWORDED.p2s1]);
  expect(update.notices[0].message).toContain("most of the text");
});

test("in small steps it drops repeats and joins short paragraphs, with no call and no warning", async () => {
  const update = await edit({}, { run: { steps: "small" } });
  expect(update.blocks.map(({ sentences }) => sentences.length)).toEqual([1, 3]);
  expect(update.notices).toEqual([]);
});
