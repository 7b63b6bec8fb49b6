import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { cell, changedParts, control, heading, paragraph, run, table, unpack, wordForm } from "../support/forms.ts";
import {
  BOLD,
  charactersOf,
  commentedWords,
  commentsIn,
  deleted,
  elementsOf,
  field,
  footnote,
  inserted,
  link,
  noteMark,
  reformatted,
  resolved,
  sentencesIn,
  textBox,
  trackedWords,
} from "../support/tracked.ts";
import { trackChanges, type WordChange } from "../support/word-changes.ts";

/** Also holds that every change was made, and that rejecting them gives the original. */
async function tracked(original: Uint8Array, ...changes: WordChange[]): Promise<Uint8Array> {
  const { bytes, unplaced } = await trackChanges(original, changes);
  expect(unplaced).toEqual([]);
  expect(charactersOf(resolved(bytes, "reject"))).toEqual(charactersOf(original));
  return bytes;
}

const accepted = (bytes: Uint8Array): Promise<string[]> => sentencesIn(resolved(bytes, "accept"));
const bodyOf = (bytes: Uint8Array): string => unpack(bytes)["word/document.xml"] ?? "";
const formatsOfInsertions = (bytes: Uint8Array): string[] =>
  elementsOf(bytes)
    .filter(({ name, attributes }) => name === "ins" && attributes["w:author"] === "Copydesk")
    .map((insertion) => insertion.findAll("rPr")[0]?.children.join("") ?? "");

describe("a replacement", () => {
  test("changes only the words that differ, in their format, under a comment on the sentence", async () => {
    const original = wordForm([
      paragraph("It rained. Costs were ", run("£1,1", BOLD), run("65", BOLD), ". So it goes."),
    ]);
    const bytes = await tracked(original, {
      before: "Costs were £1,165.",
      after: "Costs were £1,065.",
      comment: "Sum.",
    });
    expect(trackedWords(bytes)).toEqual(["-1,1", "-65", "+1,065"]);
    expect(formatsOfInsertions(bytes)).toEqual([BOLD]);
    expect([commentsIn(bytes), commentedWords(bytes)]).toEqual([["Sum."], ["Costs were £1,1651,065."]]);
  });

  test("of a phrase is one change, unless its words have different formats", async () => {
    const change = { before: "CFO James Reid spoke.", after: "COO Maria Lopez spoke." };
    expect(trackedWords(await tracked(wordForm([change.before]), change))).toEqual([
      "-CFO James Reid",
      "+COO Maria Lopez",
    ]);
    const mixed = await tracked(wordForm([paragraph("CFO ", run("James Reid", BOLD), " spoke.")]), change);
    expect(formatsOfInsertions(mixed)).toEqual(["", BOLD, BOLD]);
  });

  test("stays inside a link, and words that are added after one stay outside", async () => {
    const original = wordForm([paragraph("See the ", link("2024 accounts"), ".")]);
    const bytes = await tracked(original, { before: "See the 2024 accounts.", after: "See the 2025 accounts first." });
    expect(bodyOf(bytes)).toMatch(/2025.*accounts.*<\/w:hyperlink><w:ins /);
    expect(formatsOfInsertions(bytes)).toEqual(['<w:u w:val="single"/>', ""]);
  });

  test("in a computed field replaces the field, which would otherwise bring the old figure back", async () => {
    const original = wordForm([paragraph("It cost ", field("£5"), ".")]);
    const bytes = await tracked(original, { before: "It cost £5.", after: "It cost £6." });
    expect(bodyOf(resolved(bytes, "accept"))).not.toMatch(/fldChar|instrText/);
    expect(await accepted(bytes)).toEqual(["It cost £6."]);
  });

  test("keeps a note's mark and a typed citation among the words that go", async () => {
    const mixed =
      '<w:r><w:t>It cost ten</w:t><w:footnoteReference w:id="1"/><w:t xml:space="preserve"> pounds [2] net.</w:t></w:r>';
    const original = wordForm([paragraph(mixed)], { footnotes: footnote(1, "Paid in cash.") });
    const bytes = resolved(
      await tracked(original, { before: "It cost ten pounds net.", after: "It cost £9 gross." }),
      "accept",
    );
    expect(bodyOf(bytes)).toMatch(/footnoteReference.*\[2\]/);
    expect(await sentencesIn(bytes)).toContain("It cost £9 gross.");
  });

  test("reaches a footnote and both copies of a text box, and its comments stand in the body", async () => {
    const original = wordForm([paragraph("Sales rose.", noteMark(1)), paragraph(textBox("We have 12 sites."))], {
      footnotes: footnote(1, "They rose by 4% in May."),
    });
    const bytes = await tracked(
      original,
      { before: "We have 12 sites.", after: "We have 13 sites.", comment: "One opened." },
      { before: "They rose by 4% in May.", after: "They rose by 5% in May.", comment: "Rounded." },
    );
    expect(trackedWords(bytes)).toEqual(["-12", "+13", "-12", "+13", "-4", "+5"]);
    expect(commentsIn(bytes)).toEqual(["“We have 12 sites.”\nOne opened.", "“They rose by 4% in May.”\nRounded."]);
    expect(commentedWords(bytes)).toHaveLength(2);
  });

  test("finds its cell among equal ones by its row and column", async () => {
    const original = wordForm([
      "10",
      table([
        ["Site", "May", "June"],
        ["North", "10", "10"],
        ["South", "10", "10"],
      ]),
    ]);
    const bytes = await tracked(original, { before: "10", after: "11", row: "South", column: "May" });
    expect((await accepted(bytes)).join(" ")).toBe("10 Site May June North 10 10 South 11 10");
  });

  test("finds a sentence that the reader words otherwise, and no entry of the contents or hidden copy", async () => {
    const original = wordForm([
      paragraph(run("It has 40 m2 of ﬂoor.", "<w:vanish/>")),
      paragraph("It  has\u00a040 m", run("2", '<w:vertAlign w:val="superscript"/>'), " of ﬂo\u00ador."),
      table([
        ["Name", "Note"],
        ["Cafe\u0301", cell(paragraph("Opens at 9.") + paragraph("Shuts at 5."))],
      ]),
    ]);
    const changes = [
      { before: "It has 40 m² of floor.", after: "It had 45 m² of roof." },
      { before: "Café", after: "Bar" },
      { before: "Opens at 9. Shuts at 5.", after: "Opens at 8. Shuts at 6." },
    ];
    expect(await accepted(await tracked(original, ...changes))).toEqual(
      expect.arrayContaining(changes.map(({ after }) => after)),
    );
  });
});

describe("insertions and deletions", () => {
  test("a deleted sentence takes its space, its field and its note's mark, and an emptied paragraph goes", async () => {
    const original = wordForm(
      [paragraph("One stays. It cost ", field("£5"), ".", noteMark(1)), "Old news. More of it.", "The end."],
      {
        footnotes: footnote(1, "a.pdf, page 2"),
      },
    );
    const gone = ["It cost £5.", "Old news.", "More of it."].map((before) => ({ before, after: "" }));
    const bytes = resolved(await tracked(original, ...gone), "accept");
    expect(
      charactersOf(bytes)
        .map(([character]) => character)
        .join(""),
    ).toMatch(/^¶One stays\.¶The end\.¶•/);
  });

  test("new sentences follow in order, after a note's mark, and new paragraphs stand alone", async () => {
    const original = wordForm([heading("News"), paragraph("Sales rose.", noteMark(1), " Costs fell.")], {
      footnotes: footnote(1, "a.pdf, page 2"),
    });
    const bytes = await tracked(
      original,
      { before: "", after: "It opens.", follows: "News" },
      { before: "", after: "May was best.", follows: "Sales rose.", comment: "New." },
      { before: "", after: "June was next.", follows: "Sales rose." },
      { before: "", after: "It closes.", follows: "Costs fell.", asParagraph: true },
    );
    expect(
      charactersOf(resolved(bytes, "accept"))
        .map(([character]) => character)
        .join(""),
    ).toMatch(/^¶News¶It opens\.¶Sales rose\.• May was best\. June was next\. Costs fell\.¶It closes\.¶/);
    expect(bodyOf(bytes).match(/Heading1/g)).toHaveLength(1);
    expect(commentedWords(bytes)).toEqual([" May was best."]);
  });

  test("a row can be added or deleted, and an empty cell filled", async () => {
    const original = wordForm([
      table([
        ["Site", "May", "June"],
        ["North", "1", ""],
        ["South", "3", "4"],
        ["East", "5", "6"],
      ]),
    ]);
    const bytes = await tracked(
      original,
      { before: "", after: "2", row: "North", column: "June" },
      ...["South", "3", "4"].map((before) => ({ before, after: "" })),
      { before: "", after: "", follows: "East", cells: ["West", "7", "8"], comment: "New." },
    );
    expect((await accepted(bytes)).join(" ")).toBe("Site May June North 1 2 East 5 6 West 7 8");
    expect(bodyOf(resolved(bytes, "accept")).match(/<w:tr>/g)).toHaveLength(4);
  });
});

test("a change that has no place is given back, and leaves the text alone", async () => {
  const original = wordForm([paragraph("The year is ", control('<w:dataBinding w:xpath="/a"/>', run("2024")), ".")]);
  const changes = [
    { before: "The year is 2024.", after: "The year is 2025." },
    { before: "No such sentence.", after: "Nor this." },
    { before: "", after: "Nowhere." },
  ];
  const { bytes, unplaced } = await trackChanges(original, changes);
  expect([unplaced, trackedWords(bytes)]).toEqual([changes, []]);
  await expect(trackChanges(Buffer.from("no zip"), changes)).rejects.toThrow(InputError);
});

test("in any document, rejecting gives the original, accepting gives the new text, and nothing else changes", async () => {
  const word = fc.constantFrom(
    "cost",
    "rose",
    "the",
    "£1,200",
    "12%",
    "café",
    "R&D",
    "<w:t>",
    "2*3*4",
    "$&",
    "日本",
    "😀",
  );
  const words = fc.array(word, { minLength: 1, maxLength: 6 }).map((each) => each.join(" "));
  const sentence = fc.tuple(fc.constantFrom("Sales", "Costs"), words).map(([first, rest]) => `${first} ${rest} today.`);
  const edited = fc.record({
    before: sentence,
    after: fc.option(fc.oneof(sentence, fc.constant("")), { freq: 4 }),
    cuts: fc.array(fc.tuple(fc.integer({ min: 1, max: 9 }), fc.nat(7)), { maxLength: 6 }),
  });
  const sentences = (count: number) => fc.array(edited, { minLength: count, maxLength: count });

  await fc.assert(
    fc.asyncProperty(sentences(7), async (all) => {
      let id = 10;
      const markups = [
        run,
        (text: string) => run(text, BOLD),
        link,
        field,
        (text: string) => `<w:fldSimple w:instr="REF a">${run(text)}</w:fldSimple>`,
        (text: string) => inserted(++id, text),
        (text: string) => deleted(++id, "gone ") + run(text),
        (text: string) => reformatted(++id, text),
      ];
      const [a = "", b = "", c = "", d = "", e = "", , g = ""] = all.map(({ before, cuts }) => {
        const rest = [...before];
        const pieces = cuts.map(([length, kind]) =>
          rest.length > 0 ? markups[kind]?.(rest.splice(0, length).join("")) : "",
        );
        return pieces.join("") + run(rest.join(""));
      });
      const theirs = [
        '<w:commentRangeStart w:id="0"/>',
        '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>',
      ];
      const original = wordForm(
        [
          paragraph(a, noteMark(1), " ", theirs[0] ?? "", b, theirs[1] ?? "", " ", c),
          table([["Row", paragraph(d), paragraph(e)]]),
          paragraph(textBox(all[5]?.before ?? "")),
        ],
        {
          footnotes: footnote(1, g),
          comments: `<w:comment w:id="0" w:author="Ann">${paragraph("Sure?")}</w:comment>`,
        },
      );
      const changes = all.flatMap(({ before, after }, at) => {
        const occurrence = all.slice(0, at).filter((other) => other.before === before).length;
        return after === null ? [] : { before, after, occurrence, comment: `No. ${at}` };
      });
      const bytes = await tracked(original, ...changes);

      const expected = all.map(({ before, after }) => after ?? before).filter(Boolean);
      expect((await accepted(bytes)).filter((text) => text !== "Row")).toEqual(expected);
      expect(commentsIn(bytes)).toEqual(["Sure?", ...changes.map(({ comment }) => expect.stringContaining(comment))]);
      const mayChange = [
        "word/comments.xml",
        "word/document.xml",
        ...(all[6]?.after === null ? [] : ["word/footnotes.xml"]),
      ];
      expect(mayChange).toEqual(expect.arrayContaining(changedParts(original, bytes)));
      const ids = elementsOf(bytes).flatMap(({ attributes }) => (attributes["w:author"] ? attributes["w:id"] : []));
      expect(new Set(ids).size).toBe(ids.length);
      expect(elementsOf(bytes).filter((each) => each.name === "ins" && each.ancestors("ins").length > 0)).toEqual([]);
    }),
    { seed: 30, numRuns: 60 },
  );
});

test("a colleague's comment gives up an id that a footnote has, and a second check repeats no comment", async () => {
  const commented =
    '<w:commentRangeStart w:id="1"/><w:r><w:t>It rained.</w:t></w:r><w:commentRangeEnd w:id="1"/><w:r><w:commentReference w:id="1"/></w:r>';
  const original = wordForm([paragraph(commented), paragraph("It was cold.", noteMark(1))], {
    comments: `<w:comment w:id="1" w:author="Ada">${paragraph("Really?")}</w:comment>`,
    footnotes: footnote(1, "So they say."),
  });
  const change = { before: "It was cold.", after: "It was cold.", comment: "Not supported." };
  const once = (await trackChanges(original, [change])).bytes;
  expect(bodyOf(once)).not.toMatch(/comment\w+ w:id="1"/);
  expect(commentsIn(once)).toHaveLength(commentsIn(original).length + 1);
  expect(commentsIn((await trackChanges(once, [change])).bytes)).toEqual(commentsIn(once));
});

describe("paragraphs that a colleague has joined", () => {
  const joining = (text: string): string =>
    `<w:p><w:pPr><w:rPr><w:del w:id="90" w:author="Ann" w:date="2026-01-01T00:00:00Z"/></w:rPr></w:pPr>${run(text)}</w:p>`;
  const JOINED = [joining("It rained. The roof cost "), paragraph("£500 in May. It leaks."), paragraph("We left.")];

  test("are read as one, in the body and in a cell, but never across a table", async () => {
    expect(await sentencesIn(wordForm(JOINED))).toContain("The roof cost £500 in May.");
    const inCell = `<w:tbl><w:tr><w:tc>${joining("12")}${paragraph("5 vans")}</w:tc></w:tr></w:tbl>`;
    expect(await sentencesIn(wordForm([joining("Before."), inCell, joining("After.")]))).toEqual([
      "Before.",
      "125 vans",
      "After.",
    ]);
  });

  test("take a correction on both sides of the join", async () => {
    const bytes = await tracked(wordForm(JOINED), {
      before: "The roof cost £500 in May.",
      after: "The floor cost £600 in May.",
    });
    expect(await accepted(bytes)).toEqual(["It rained.", "The floor cost £600 in May.", "It leaks.", "We left."]);
  });

  test("don't run into the next when the words after the join are deleted", async () => {
    const original = wordForm([joining("It rained. "), paragraph("It leaks."), paragraph("We left.")]);
    const bytes = await tracked(original, { before: "It leaks.", after: "" });
    expect(await accepted(bytes)).toEqual(["It rained.", "We left."]);
    expect(bodyOf(bytes).match(/<w:rPr><w:del /g)).toHaveLength(1);
  });
});
