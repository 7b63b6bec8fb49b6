import { expect, test } from "vitest";
import { spelledOut } from "../../src/keyless/writing/initialisms.ts";

test.each([
  ["The EU set a limit.", "A limit was set by the European Union.", "The European Union set a limit."],
  ["The ECJ agreed.", "The European Court of Justice agreed.", "The European Court of Justice agreed."],
  ["European Union law binds EU states.", "European Union law", "European Union law binds European Union states."],
])("%s gets the name that its source has", (wording, source, expected) => {
  expect(spelledOut(wording, source)).toBe(expected);
});

test.each([
  ["the source uses them", "The EU set a limit.", "The European Union (EU) set a limit."],
  ["no name fits", "The UN set a limit.", "The European Union set a limit."],
  ["two names fit", "The EC set a limit.", "The European Council overruled the European Commission."],
  ["the name stands beside them", "The European Union (EU) agreed.", "The European Union agreed."],
])("initials stay where %s", (_, wording, source) => {
  expect(spelledOut(wording, source)).toBe(wording);
});
