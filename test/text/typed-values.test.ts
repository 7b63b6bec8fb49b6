import { expect, test } from "vitest";
import { typedValue } from "../../src/text/typed-values.ts";

test.each(["1 March 2027", "March 1, 2027", "2027-03-01", "1st March 2027", "1. März 2027"])("%s is a date", (text) => {
  expect(typedValue(text)).toEqual({ value: "2027-03-01", kind: "date" });
});

test.each([
  ["1,200", 1200, undefined],
  ["-3.5", -3.5, undefined],
  ["(618)", -618, undefined],
  ["1.1 million", 1_100_000, undefined],
  ["12.5%", 12.5, "%"],
  ["(4%)", -4, "%"],
  ["£250,000", 250_000, "£"],
  ["EUR 500,000", 500_000, "EUR"],
  ["500,000\u00a0EUR", 500_000, "EUR"],
  ["$2.5 million", 2_500_000, "$"],
  ["US$3bn", 3e9, "US$"],
  ["($618)", -618, "$"],
  ["90 days", 90, "days"],
  ["1 month", 1, "months"],
])("%s is the number %d", (text, value, unit) => {
  expect(typedValue(text)).toEqual({ value, unit, kind: "number" });
});

test.each([
  "EUR 500,000 per claim",
  "007",
  "+44 20 7946 0958",
  "+442079460958",
  "2025550143",
  "4111111111111111",
  "03/04/2027",
  "31 February 2027",
  "March 2027",
  "by 1 March 2027",
  "2 days after 1 March 2027",
  "1 March 2027 at 17:00",
  "30 business days",
  "ISO 9001",
  "1,20",
  "5m",
  "a; b",
  "",
])("“%s” stays text", (text) => {
  expect(typedValue(text)).toEqual({ value: text, kind: "text" });
});

test("a column's type is the only one that is tried", () => {
  expect(typedValue("1,200", "text").kind).toBe("text");
  expect(typedValue("90 days", "date").kind).toBe("text");
  expect(typedValue("90 days", "duration").value).toBe(90);
  expect(typedValue("Ada; Grace", "list")).toEqual({ value: ["Ada", "Grace"], kind: "list" });
});
