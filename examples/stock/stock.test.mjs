import assert from "node:assert/strict";
import { test } from "node:test";
import { boxesToOrder } from "./stock.mjs";

test("a part of a box is ordered whole", () => {
  assert.equal(boxesToOrder({ inStock: 5, target: 30, perBox: 10 }), 3);
});
