import { expect, test } from "vitest";
import { strayFigures } from "../../src/verify/figures.ts";

const strays = (claim, source) => strayFigures(claim, source).map(({ text }) => text);

test.each([
  ["It holds 1 million litres.", "It holds 10⁶ litres."],
  ["It holds 3 million cells.", "It holds 3 × 10^6 cells."],
  ["The dose is 0.001.", "The dose is 10⁻³."],
  ["There were 10 cases.", "There were 10⁴ cases."],
  ["The tenant pays 33%.", "The tenant pays 1/3."],
  ["It took 2.5 hours.", "It took 2½ hours."],
  ["It cut CO2.", "It cut CO₂."],
  ["Take 75 micrograms.", "Take 75 μg."],
  ["Take 75 µg.", "Take 75 mcg."],
  ["The flat has 90 m².", "The flat has 90 m²."],
])("“%s” has the figures of “%s”", (claim, source) => expect(strays(claim, source)).toEqual([]));

test.each([
  ["It holds 10⁹ litres.", "It holds 10⁶ litres."],
  ["Take 75 mg.", "Take 75 μg."],
  ["The flat is 90 m long.", "The flat has 90 m²."],
  ["The tenant pays 13%.", "The tenant pays 1/3."],
])("“%s” has a figure that “%s” lacks", (claim, source) => expect(strays(claim, source)).toHaveLength(1));

test("half a million is 500,000, and not a million", () => {
  expect(
    strays("It had 500,000 visitors, and 750,000 hits.", "Half a million came, for three quarters of a million hits."),
  ).toEqual([]);
  expect(strays("It had 1 million visitors.", "It had half a million visitors.")).toEqual(["1 million"]);
  expect(strays("It had a quarter of a million visitors.", "It had 1,000,000 visitors.")).toHaveLength(1);
});
