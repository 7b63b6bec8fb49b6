// The installed package finds its ONNX graphs and both runtimes. Named models give an error where they can't load.
import assert from "node:assert/strict";
import { check, search, write } from "copydesk";

const shared = { sources: ["sources/launch.md"], offline: true };

const found = await search({ ...shared, query: "Which rocket carried the probes?" });
assert.deepEqual(found.warnings, []);
assert.match(found.passages[0]?.text ?? "", /Titan IIIE/);

const checked = await check({ ...shared, text: "NASA launched the twin Voyager probes in 1977.", judge: "local" });
assert.equal(checked.status, "approved");

const model = "local:HuggingFaceTB/SmolLM2-135M-Instruct";
const written = await write({ ...shared, task: "When was Voyager 2 launched?", model, words: 20, maxRevisions: 0 });
assert.ok(written.usage.output_tokens > 0);
assert.match(written.final_output, /1977/);
