import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { amend } from "../../src/check/amend/amend.ts";
import { blockText, givenBlocks, typedBlocks } from "../../src/check/amend/blocks.ts";
import { isChange } from "../../src/check/amend/plan.ts";
import { bytesOfText, parseGivenText, readSubject } from "../../src/document/given/given-text.ts";
import { trackStatements } from "../../src/office/word/tracked/tracker.ts";
import { splitSentences } from "../../src/text/sentences.ts";
import { control, heading, paragraph, run, table, wordForm } from "../support/forms.ts";
import { BOLD, charactersOf, footnote, noteMark, resolved, trackedWords } from "../support/tracked.ts";

const MARKDOWN = `# Depot report

Costs **rose by 4%** in May. The [new depot](https://example.test) opened. *Staff are glad. Nobody left.*

![A map](map.png)

- Leeds has 12 vans.
- York has 9 vans. It needs more.

| Site | Cost |
| --- | --- |
| Leeds | £412 |
| York | |

The lease ends
in 2029. Rent is fixed.
`;

const PLAIN = [
  "Costs rose by 4% in May. A *star* is a star.",
  "",
  "•\tLeeds has 12 vans.",
  "\to\tTwo are electric.",
  "•\tYork has 9 vans.",
  "",
  "Site\tCost",
  "Leeds\t£412",
  "York\t£388",
  "",
  "The lease ends in 2029.",
].join("\r\n");

const WORD = wordForm([
  heading("Depot report"),
  paragraph("Costs ", run("rose by 4%", BOLD), " in May. The depot opened."),
  paragraph("Staff are glad. Nobody left."),
  table([
    ["Site", "Cost"],
    ["Leeds", "£412"],
    ["York", "£388"],
  ]),
  paragraph("The lease ends in 2029. Rent is fixed."),
]);

const PAGE = `<h1>Depot report</h1><p>Costs rose by 4% in May. The depot opened.</p><ul><li>Leeds has 12 vans.</li></ul>
<table><tr><th>Site</th><th>Cost</th></tr><tr><td>Leeds</td><td>£412</td></tr><tr><td>York</td><td>£388</td></tr></table>`;

async function opened(name, content) {
  const { wordFile, ...original } = await readSubject(name, Buffer.from(content));
  const shown = () => givenBlocks(parseGivenText(original)).map(({ statements: _, ...block }) => block);
  /** `edit` changes the blocks in place. */
  async function typed(edit) {
    const blocks = shown();
    edit(blocks);
    return { blocks, ...(await amend(original, wordFile, blocks)) };
  }
  return { original, shown, typed };
}

const line = (text, kind = "paragraph") => ({ kind, level: undefined, depth: 0, texts: [text] });
const replace = (blocks, words, others) => {
  for (const block of blocks) block.texts = block.texts.map((text) => text.replace(words, others).trim());
};

describe("a pasted text", () => {
  test("has its bullets, their depths and its tabbed rows, and no markup", async () => {
    const { shown } = await opened("a.txt", PLAIN);
    expect(shown().map((block) => `${block.kind} ${block.depth} ${blockText(block)}`)).toEqual([
      "paragraph 0 Costs rose by 4% in May. A *star* is a star.",
      "item 0 Leeds has 12 vans.",
      "item 1 Two are electric.",
      "item 0 York has 9 vans.",
      "row 0 Site | Cost",
      "row 0 Leeds | £412",
      "row 0 York | £388",
      "paragraph 0 The lease ends in 2029.",
    ]);
  });

  test("has no header where its first row has figures, so that they are checked", async () => {
    const { original } = await opened("a.txt", "Leeds\t£412\nYork\t£388");
    expect(parseGivenText(original).statements.map(({ phrase }) => phrase)).toContain("Leeds: £412");
  });
});

describe("typing in a checked document", () => {
  test("changes only those characters of a Markdown file", async () => {
    const { subject } = await (await opened("a.md", MARKDOWN)).typed((blocks) => {
      replace(blocks, "4%", "5%");
      replace(blocks, "The new depot opened. Staff are glad. ", "");
      replace(blocks, "Rent is fixed.", "Rent is fixed. It is 2*3 pounds.");
      blocks[6].texts[1] = "£388";
      blocks.splice(2, 1);
      blocks.splice(3, 0, line("Hull has none.", "item"), line("1. That is all."));
    });
    expect(subject.text).toBe(
      MARKDOWN.replace("4%", "5%")
        .replace("The [new depot](https://example.test) opened. *Staff are glad. ", "@")
        .replace("@Nobody", "*Nobody")
        .replace("- Leeds has 12 vans.\n", "")
        .replace("more.", "more.\n- Hull has none.\n\n1\\. That is all.")
        .replace("| York | |", "| York | £388 |")
        .replace("fixed.", "fixed. It is 2\\*3 pounds."),
    );
  });

  test("keeps a text file's encoding, line ends and bullets", async () => {
    const bytes = Buffer.from(`\ufeff${PLAIN}`, "utf16le");
    const { subject } = await (await opened("a.txt", bytes)).typed((blocks) => {
      replace(blocks, "£388", "£390");
      blocks.splice(4, 0, line("Hull has none.", "item"));
    });
    const expected = PLAIN.replace("£388", "£390").replace("9 vans.", "9 vans.\r\n•\tHull has none.");
    expect(bytesOfText(subject)).toEqual(Buffer.from(`\ufeff${expected}`, "utf16le"));
  });

  test("is tracked in a Word file, with new paragraphs before its first and after a table", async () => {
    const { original, typed } = await opened("a.docx", WORD);
    const { amendments } = await typed((blocks) => {
      replace(blocks, "4%", "5%");
      blocks.splice(6, 0, line("That is the table."));
      blocks.unshift(line("One comes first."), line("Two comes next."));
    });
    const { bytes } = await trackStatements(WORD, original, amendments.filter(isChange));
    expect(trackedWords(bytes)).toEqual(["+One comes first.", "+Two comes next.", "-4", "+5", "+That is the table."]);
  });

  test("splits a paragraph where it stands, so that its sentences keep their links and their looks", async () => {
    const split = (blocks) => blocks.splice(1, 1, ...blocks[1].texts[0].split(/(?<=May\.) /).map((text) => line(text)));
    expect((await (await opened("a.md", MARKDOWN)).typed(split)).subject.text).toBe(
      MARKDOWN.replace("May. ", "May.\n\n"),
    );
    const { original, typed } = await opened("a.docx", WORD);
    const { amendments, subject } = await typed((blocks) => {
      split(blocks);
      replace(blocks, "opened", "shut");
    });
    const { bytes } = await trackStatements(WORD, original, amendments.filter(isChange));
    expect([trackedWords(bytes), subject.parts[2].text]).toEqual([["-opened", "+shut"], "The depot shut."]);
  });

  test("is refused, by its words, where the document can't take it", async () => {
    const bound = control('<w:dataBinding w:xpath="/a"/>', run("Rent is £5."));
    const file = wordForm([paragraph("Costs rose. Vans are old.", noteMark(1)), paragraph(bound)], {
      footnotes: footnote(1, "fleet.xlsx, row 2"),
    });
    const word = await opened("a.docx", file);
    await expect(word.typed((blocks) => replace(blocks, "£5", "£6"))).rejects.toThrow(/“Rent is £5\.”.*can't track/);
    await expect(
      word.typed((blocks) => blocks.splice(0, 2, line("Costs rose."), line("Rent is £5. Vans are old."))),
    ).rejects.toThrow(/would lose its footnote/);
    await expect(word.typed((blocks) => blocks.push(line("Fleet", "heading")))).rejects.toThrow(/no other line/);
    await expect(word.typed((blocks) => blocks.splice(0))).rejects.toThrow(/Nothing would be left/);
    const markdown = await opened("a.md", MARKDOWN);
    await expect(markdown.typed((blocks) => blocks[5].texts.push("More"))).rejects.toThrow(/columns can't be changed/);
    await expect(markdown.typed((blocks) => replace(blocks, "May.", "May [7]."))).rejects.toThrow(/would not read/);
    expect(() => typedBlocks([{ kind: "paragraph", texts: [[{ text: "Loud", strong: true }]] }])).toThrow(/“Loud”/);
  });
});

const SENTENCES = ["Hull has 3 vans.", "R&D costs <£5 (or_so).", "Nothing else changed.", "Is that so?"];

/** Each gets the blocks, one of them, a number and a new sentence. */
const EDITS = {
  reword(_, block, number) {
    const at = number % block.texts.length;
    const words = block.texts[at].split(" ");
    words[number % words.length] = words[number % words.length].replace(/[\p{L}\d]+|^$/u, `Word${number}`);
    block.texts[at] = words.join(" ");
  },
  addSentence(_, block, number, sentence) {
    if (block.kind !== "paragraph" && block.kind !== "item") return;
    const sentences = splitSentences(block.texts[0]).map(({ text }) => text);
    block.texts = [sentences.toSpliced(number % (sentences.length + 1), 0, sentence).join(" ")];
  },
  deleteSentence(_, block, number) {
    const sentences = splitSentences(block.texts[0]).map(({ text }) => text);
    if (sentences.length > 1) block.texts = [sentences.toSpliced(number % sentences.length, 1).join(" ")];
  },
  addBlock(blocks, block, number, sentence) {
    if (block.kind === "row") blocks.splice(blocks.indexOf(block) + 1, 0, { ...block, texts: ["Hull", `£${number}`] });
    else if (block.kind === "item") blocks.splice(blocks.indexOf(block) + 1, 0, { ...block, texts: [sentence] });
    else blocks.splice(blocks.indexOf(block) + (number % 2), 0, line(sentence));
  },
  split(blocks, block) {
    const [first, ...rest] = splitSentences(block.texts[0]).map(({ text }) => text);
    if (rest.length === 0 || block.kind === "row" || /^Staff|glad\.$/.test(first)) return;
    blocks.splice(blocks.indexOf(block), 1, { ...block, texts: [first] }, { ...block, texts: [rest.join(" ")] });
  },
  deleteParagraph(blocks, block) {
    if (block.kind === "paragraph") blocks.splice(blocks.indexOf(block), 1);
  },
};

test.each([
  ["a.md", MARKDOWN],
  ["a.txt", PLAIN],
  ["a.docx", WORD],
  ["a.html", PAGE],
])("after any ordinary typing, %s reads as the screen does", async (name, content) => {
  const { original, typed } = await opened(name, content);
  const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(40), fc.nat(40), fc.constantFrom(...SENTENCES));
  const readsAsTyped = fc.asyncProperty(fc.array(edit, { maxLength: 6 }), async (edits) => {
    const { blocks, subject, amendments } = await typed((all) => {
      for (const [kind, at, number, sentence] of edits) EDITS[kind](all, all[at % all.length], number, sentence);
    });
    expect(givenBlocks(parseGivenText(subject)).map(blockText)).toEqual(blocks.map(blockText));
    if (name !== "a.docx") return;
    const { bytes } = await trackStatements(WORD, original, amendments.filter(isChange));
    expect(charactersOf(resolved(bytes, "reject"))).toEqual(charactersOf(WORD));
  });
  await fc.assert(readsAsTyped, { numRuns: 60, seed: 32 });
});
