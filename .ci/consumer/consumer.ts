// Uses each entry point of the installed package. An expected error that goes missing means a type has become `any`.
import assert from "node:assert/strict";
import { check, type WriteResult, write } from "copydesk";
import { team } from "copydesk/graphs";
import { supportedSentences } from "copydesk/langsmith";

const input = { task: "When was Voyager 2 launched?", sources: ["sources"] };

const written: WriteResult = await write({ ...input, model: "none" });
assert.match(written.final_output, /20 August 1977/);
// @ts-expect-error: no such status
assert.ok(written.status !== "published");
// @ts-expect-error: no such option
await assert.rejects(write({ ...input, colour: "red" }), /no option "colour"/);

const text = "Voyager 1 followed on 5 September 1977. Voyager 2 was launched on 2 August 1977.";
const checked = await check({ text, sources: ["sources"], model: "none" });
assert.equal(checked.status, "needs_review");

const state = await team.invoke(input, { context: { model: "none" } });
assert.match(state.final_output, /20 August 1977/);
// @ts-expect-error: no such key
assert.equal(state.article, undefined);

const { score } = await supportedSentences({ model: "none" })({ inputs: input, outputs: checked });
assert.equal(score, 0.5);
