import { expect, test } from "vitest";
import { withoutReferences } from "../../src/verify/numbering.ts";

test("a caption's number by chapter is no figure, and an amount after it still is", () => {
  expect(withoutReferences("Table 2-1. It lists 12 changes.")).toBe("§. It lists 12 changes.");
  expect(withoutReferences("Figure 2-3 million")).toContain("3 million");
});
