// Without the optional runtimes, the default models give way to quotations, and a warning names the cause.
import assert from "node:assert/strict";
import { write } from "copydesk";

const result = await write({ task: "When was Voyager 2 launched?", sources: ["sources"], offline: true });
assert.match(result.final_output, /20 August 1977/);
assert.match(result.warnings.map(({ message }) => message).join("\n"), /onnxruntime-node/);
