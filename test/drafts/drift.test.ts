import { expect, test } from "vitest";
import { driftOf } from "../../src/drafts/drift.ts";
import { notesOf } from "../support/team.ts";

const drift = (note, rewording) => driftOf(rewording, notesOf(note).at(-1));

test("a faithful rewording stands", () => {
  expect(
    drift(
      "The council probably did not commence the repairs in 1902.",
      "In 1902 the council likely did not begin the repairs.",
    ),
  ).toBeUndefined();
});

test.each([
  ["copy", "The council began the repairs in 1902.", "The council began the repairs, in 1902."],
  ["negation", "The council did not begin the repairs in 1902.", "The council began the repairs in 1902."],
  [
    "exception",
    "Except in small boilers, the leak has little effect.",
    "In small boilers, the leak has little effect.",
  ],
  ["doubt", "The fire is thought to have started in the mill.", "The big fire started in the mill."],
  ["bound", "The mill employed nearly 400 people that year.", "That year the mill employed 400 people."],
  ["cause", "The mill closed and the town shrank quickly.", "The town shrank quickly because the mill closed."],
  [
    "pronoun",
    "The mill stood by the dam. It burned down in the winter of 1902.",
    "The dam burned down in the winter of 1902.",
  ],
  ["name", "The mill burned down in the winter of 1902.", "The Leeds mill burned down in the winter of 1902."],
  [
    "who or what",
    "Local grain merchants linked future orders to lower prices.",
    "Future orders were linked to lower prices.",
  ],
])("a changed %s is noticed", (kind, note, rewording) => {
  expect(drift(note, rewording)).toContain(kind);
});
