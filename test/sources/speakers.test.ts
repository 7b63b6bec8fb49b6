import { expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { textsOf } from "../support/documents.ts";

const turnsIn = async (name, text) => textsOf(await readDocument(name, Buffer.from(text)));
const captions = (...cues) =>
  turnsIn(
    "a.vtt",
    `WEBVTT\n\n${cues.map((cue, at) => `${at + 1}\n00:0${at}.000 --> 00:0${at + 1}.000\n${cue}\n`).join("\n")}`,
  );

const NAMES = ["iPhone 3", "tom reyes", "Tom's phone", "Dr. Alexandra Montgomery-Smith (she/her) | Northwind depot"];

test.each(NAMES)("%s has a turn of their own in a meeting's captions", async (name) => {
  expect(
    await captions(
      "Ada Quill: We should delay",
      "Ada Quill: the launch.",
      "Reyes, Tom (Depot): I will phone the carrier.",
      `${name}: I disagree.`,
    ),
  ).toEqual([
    "Ada Quill: We should delay the launch.",
    "Reyes, Tom (Depot): I will phone the carrier.",
    `${name}: I disagree.`,
  ]);
});

test.each(NAMES.slice(0, 3))("%s has a turn of their own in a text's lines", async (name) => {
  const lines = ["Ada Quill: We should delay", `${name}: I disagree`, "Ada Quill: Why is that?"];
  expect(await turnsIn("a.txt", lines.join("\n"))).toEqual(lines);
});

test("where every cue is named, one without a name is not given to the last speaker", async () => {
  expect(await captions("Ada: We should delay.", "Ada: It is late.", "I disagree.", "Tom: So do I.")).toEqual([
    "Ada: We should delay. It is late.",
    "I disagree.",
    "Tom: So do I.",
  ]);
});

test("a sentence with a colon names no speaker", async () => {
  expect(await captions("Ada: Listen.", "The plan is this: we wait.", "Then we go.")).toEqual([
    "Ada: Listen. The plan is this: we wait. Then we go.",
  ]);
});
