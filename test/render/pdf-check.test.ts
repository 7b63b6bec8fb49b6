import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { write } from "../../app/jobs/write.ts";
import { withFootnotesLinked } from "../../src/document/given/pdf-footnotes.ts";
import { isReference } from "../../src/document/given/shapes.ts";
import { BRIDGE, NEUTRAL, REWORDED, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";

test("a saved PDF passes the check again, with its footnotes read as citations", async () => {
  const { services } = setUp(HONEST);
  const out = join(scratch(), "report.pdf");
  const common = { sources: [BRIDGE], model: "compatible:scripted" };
  await write(services, { ...common, task: TASK, out });
  const { status, sentences } = await check(services, { ...common, files: [out] });
  const { p1s1, p1s3, p2s1, p2s2 } = REWORDED;
  expect(sentences.map(({ text }) => text)).toEqual([NEUTRAL[0], p1s1, p1s3, p2s1, p2s2]);
  expect(status).toBe("approved");
});

test("a power, and a footnote that states something, stay in a PDF's text", () => {
  const texts = [
    "It has 5 m² of deck.¹ It is grey.²",
    "1 The deck was widened by four metres in 1950.",
    "2 a.md, line 3.",
  ];
  const parts = withFootnotesLinked(texts.map((text) => ({ kind: "paragraph", text, place: "page 1" })));
  expect(parts.map(({ text }) => text)).toEqual(["It has 5 m² of deck.¹ It is grey.", texts[1], "a.md, line 3."]);
  expect(parts[0].marks).toEqual([{ note: "footnote 2", at: 33 }]);
});

test("a reference to two documents, with a working, is one though a heading in it has a number", () => {
  expect(isReference("a.md, 5. Liability and Insurance, row 9. b.xlsx, row 9. — 400 + 550 = 950")).toBe(true);
});
