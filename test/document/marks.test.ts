import { expect, test } from "vitest";
import { readEmphasis } from "../../src/document/emphasis.ts";
import { liftMarks, locateMarks, putMarksBack } from "../../src/document/marks.ts";

test.each([
  ["[p1s1]", ["p1s1"]],
  ["[ p1s1, p12s3; p4 ]", ["p1s1", "p12s3", "p4"]],
  ["(p1s1, p2s2)", ["p1s1", "p2s2"]],
  ["[p1s1-p1s3]", ["p1s1", "p1s2", "p1s3"]],
  ["[p1s1–3]", ["p1s1", "p1s2", "p1s3"]],
  ["[p1s1-p2s2]", ["p1s1", "p2s2"]],
  ["[p2-p4]", ["p2", "p3", "p4"]],
])("%s cites %j", (written, notes) => {
  expect(liftMarks(`It opened ${written}.`).marks).toMatchObject([{ notes }]);
});

test("a range can't cite without end", () => {
  expect(liftMarks("[p1s1-999999999]").marks[0].notes).toHaveLength(20);
});

test("a formula cites its operands, but not the request", () => {
  const formula = "p2s1('8') * p0s1('2') * 3";
  expect(liftMarks(`[p1s1, = ${formula}]`).marks).toMatchObject([{ formula, notes: ["p1s1", "p2s1"] }]);
});

test.each(["[1]", "[sic]", "(p12)", "p1s1", "{{name}}"])("%s is no mark", (text) => {
  expect(liftMarks(text)).toEqual({ text, marks: [] });
});

test("marks can be put back as they were written", () => {
  const written = "a[p1] = {{s2}} + b [= 1 * 2]";
  const { text, marks } = liftMarks(written);
  expect(putMarksBack(text, marks)).toBe(written);
});

test("a mark is located in the line without it, whose emphasis stays on its words", () => {
  const { text, marks } = liftMarks("Old [p1s1] and **busy [p2s1]** too.");
  expect(locateMarks(readEmphasis(text.replaceAll("  ", " ")), marks)).toMatchObject({
    line: { text: "Old and busy too.", emphasis: [{ start: 8, end: 12 }] },
    placed: [{ at: 3 }, { at: 12 }],
  });
});

test("a model can't forge a mark's placeholder", () => {
  expect(liftMarks("Wizards \ue0000\ue001").text).toBe("Wizards 0");
});
