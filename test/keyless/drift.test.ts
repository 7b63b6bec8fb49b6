import { expect, test } from "vitest";
import { driftOf, driftOfAnswer, withoutAsides } from "../../src/keyless/writing/drift.ts";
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
  ["doubt", "The fire purportedly started in the mill.", "The big fire started in the mill."],
  [
    "who or what",
    "Perhaps Leeds Mill, on the Aire near Otley, is the largest mill in Yorkshire.",
    "Leeds Mill, near Otley on the Aire, is perhaps the largest mill.",
  ],
  ["bound", "The mill employed nearly 400 people that year.", "That year the mill employed 400 people."],
  ["scope", "The mill is mostly built of local stone.", "Local stone makes up the mill."],
  ["scope", "The guild bought the mills and 12 of their barns.", "The guild purchased the mills and their barns."],
  ["cause", "The mill closed and the town shrank quickly.", "The town shrank quickly because the mill closed."],
  [
    "pronoun",
    "The mill stood by the dam. It burned down in the winter of 1902.",
    "The dam burned down in the winter of 1902.",
  ],
  ["stutter", "The mill sold to New Leeds and to York.", "The mill sold to York, New Leeds, and New Leeds."],
  ["name", "The mill burned down in the winter of 1902.", "The Leeds mill burned down in the winter of 1902."],
  [
    "who or what",
    "Local grain merchants linked future orders to lower prices.",
    "Future orders were linked to lower prices.",
  ],
])("a changed %s is noticed", (kind, note, rewording) => {
  expect(drift(note, rewording)).toContain(kind);
});

test("a word that opens a phrase is no name", () => {
  const note = "After the flood of 1902 the council rebuilt the mill.";
  expect(drift(note, "Following the flood of 1902, the council rebuilt the mill.")).toBeUndefined();
});

test.each([
  ["The mill was exceptionally busy in spring.", "In spring the mill was very busy."],
  ["The flood drove many of the millers away.", "The flood drove numerous millers away."],
  ["Historians suggested that the mill burned down.", "Historians proposed that the mill burned down."],
  ["It is likely that the mill closely matched the plan.", "It is likely that the mill closely resembled the plan."],
  ["Voss ran the mill. She is looked upon kindly by the millers.", "She is viewed kindly by the millers."],
])("a harmless change of wording stands: %s", (note, rewording) => {
  expect(drift(note, rewording)).toBeUndefined();
});

test("a pronoun may move, if it still points back", () => {
  const note = "The mill stood by the dam. It burned down in the winter of 1902.";
  expect(drift(note, "In 1902, it burned down in the winter.")).toBeUndefined();
});

test.each([
  ["; it never opens on Sundays.", "In spring, wheat is ground at the mill.", undefined],
  [", which may come from Leeds.", "In spring, wheat is ground at the mill.", undefined],
  ["; it never opens on Sundays.", "In spring and on Sundays the mill grinds wheat.", "its negation changed"],
  ["; but not if the river is dry.", "In spring, wheat is ground at the mill.", "its negation changed"],
  ["; it never opens on Sundays.", "The mill grinds wheat in spring.", "a copy"],
])("a last clause (%s) may go only whole, and only if it takes nothing back: %s", (ending, rewording, expected) => {
  expect(drift(`The mill grinds wheat in spring${ending}`, rewording)).toBe(expected);
});

const MILL = "The mill moved to Leeds in 1890; an attempt to save the mill by moving it to York did not succeed.";

test.each([
  ["When did the mill move to Leeds?", "The mill moved to Leeds in 1890.", undefined],
  ["When did the mill move to Leeds?", "The mill did move to Leeds.", "it only repeats the question"],
  ["When did the mill move to Leeds?", "In the year 1890.", "it makes no sense without the question"],
  ["When did the mill move to Leeds?", "The Hull mill moved to Leeds in 1890.", "it adds a name"],
  ["Where did the mill move in an attempt to save it?", "The mill moved to Leeds.", "it answers from another clause"],
  ["Where did the mill move in an attempt to save it?", "Moving to York saved the mill.", "its negation changed"],
])("to %s, the answer %s has this drift: %s", (question, answer, expected) => {
  expect(driftOfAnswer(answer, { ...notesOf(MILL)[0], question })).toBe(expected);
});

test("only brackets that tell no fact are kept from the writer", () => {
  expect(withoutAsides("Kenya (/ˈkɛnjə/ ( listen)) joined[citation needed] the bloc (EAC) early (see Trade).")).toBe(
    "Kenya joined the bloc (EAC) early.",
  );
});

test.each([
  ["The court made rules which are not in the treaties.", "The court made the rules.", undefined],
  ["The court which made the rules did not publish them.", "The court made the rules and published them.", "negation"],
  ["No king was crowned, and the court then made the rules.", "The court made the rules.", undefined],
  ["Critics say that the king left, and the court made the rules.", "The court made the rules.", "doubt"],
  ["A rumour said that the court made the rules.", "The court made the rules.", "doubt"],
])("from %s, the answer %s may drop only a clause that it doesn't use", (note, answer, kind) => {
  const found = driftOfAnswer(answer, { ...notesOf(note)[0], question: "Who made the rules?" });
  expect(found).toBe(kind && `its ${kind} changed`);
});

test.each([
  ["Traders obey the rules made by the court.", "The rules made by the court.", "not a sentence"],
  ["Traders know that the court made the rules.", "The court made the rules.", undefined],
])("an answer copied out of %s must be a whole clause", (note, answer, expected) => {
  expect(driftOfAnswer(answer, { ...notesOf(note)[0], question: "Who made the rules?" })).toBe(expected);
});
