import { burn } from "@kenjiuno/msgreader/lib/Burner.js";
import { describe, expect, test } from "vitest";
import { cutPassages } from "../../src/sources/passages.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { textsOf } from "../support/documents.ts";

const read = (name, text) => readDocument(name, Buffer.from(text));
const head = (subject, more = "") =>
  `From: Depot <depot@example.org>\nDate: Mon, 2 Mar 2026 23:30:00 -0800\nSubject: ${subject}\n${more}`;
const sentencesOf = (document) =>
  cutPassages(document).flatMap(({ sentences }) => sentences.map(({ text, place }) => `${place}: ${text}`));

describe("mail", () => {
  test("has its sender, the sender's date and its attachments, but for one of keys", async () => {
    const attached = (name, text) =>
      `--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\n\n${text}\n`;
    const document = await read(
      "a.eml",
      `${head("Stock", 'Content-Type: multipart/mixed; boundary="b"\n')}\n--b\n\nThe count is attached.\n${attached("stock.csv", "Item,Count,Bay\nRope,12,C")}${attached("credentials.json", '{"key":"hunter2"}')}--b--\n`,
    );
    expect(document).toMatchObject({ title: "Stock", date: "2026-03-02" });
    expect(textsOf(document)).toContain("Mail from Depot, 2026-03-02");
    expect(document.parts.at(-1)).toMatchObject({
      text: "Item: Rope; Count: 12; Bay: C",
      place: "attachment stock.csv, row 2",
    });
    expect(document.warnings).toEqual([expect.stringMatching(/credentials.json: not read/)]);
  });

  test.each([
    ["marks", "", "Friday suits us.\n\nOn 1 March 2026, Sales wrote:\n> Delivery is on Monday.\n"],
    [
      "an old header",
      "",
      "Friday suits us.\n\nFrom: Sales\nSent: 1 March 2026\nTo: Depot\nSubject: Date\n\nDelivery is on Monday.\n",
    ],
    [
      "HTML",
      "Content-Type: text/html\n",
      '<p>Friday suits us.</p><blockquote type="cite">Delivery is on Monday.</blockquote>',
    ],
  ])("marks what a reply quotes with %s", async (_, type, body) => {
    const document = await read("a.eml", `${head("Re: Date", type)}\n${body}`);
    expect(textsOf(document)).toContain("Friday suits us.");
    expect(textsOf(document).at(-1)).toMatch(/^Quoted(?: from Sales)?: Delivery is on Monday.$/);
    expect(document.warnings).toEqual([]);
  });

  test.each(["a.eml", "a.mbox"])("%s reads the same with carriage returns alone", async (name) => {
    const text = `${name === "a.mbox" ? "From depot Mon Mar  2 09:00:00 2026\n" : ""}${head("Date")}\nFriday suits us.\n`;
    const document = await read(name, text.replaceAll("\n", "\r"));
    expect(document).toEqual(await read(name, text));
    expect(textsOf(document).at(-1)).toBe("Friday suits us.");
  });

  test("a mailbox gives each statement once, under its own message", async () => {
    const separator = "From depot Mon Mar  2 09:00:00 2026\n";
    const document = await read(
      "a.mbox",
      `${separator}${head("Date", "Message-ID: <1@example.org>\n")}\nDelivery is on Monday.\n\n${separator}${head("Re: Date", "In-Reply-To: <1@example.org>\n")}\n> Delivery is on Monday.\n\nFriday suits us.\n`,
    );
    expect(document.parts.filter(({ kind }) => kind === "paragraph")).toMatchObject([
      { text: "Delivery is on Monday.", place: "message 1, paragraph 1" },
      { text: "Friday suits us.", place: "message 2, paragraph 1" },
    ]);
    expect(document.warnings).toEqual([]);
  });

  test("reads an Outlook file", async () => {
    const fields = Object.entries({ "0037": "Stock", "0C1A": "Depot", 1000: "The café gets twelve crates." });
    const streams = fields.map(([tag, text]) => {
      const bytes = new Uint8Array(Buffer.from(text, "utf16le"));
      return { name: `__substg1.0_${tag}001F`, type: 2, length: bytes.length, binaryProvider: () => bytes };
    });
    const root = { name: "Root Entry", type: 5, length: 0, children: [1, 2, 3] };
    expect(textsOf(await readDocument("a.msg", burn([root, ...streams])))).toEqual([
      "Stock",
      "Mail from Depot",
      "From: Depot",
      "The café gets twelve crates.",
    ]);
    await expect(read("a.msg", "Just some text")).rejects.toThrow(/mail/);
  });
});

test.each([
  [
    "a.vtt",
    "WEBVTT\n\nNOTE unsaid\n\n00:01.000 --> 00:03.000\n<v Chair>The roof costs\n\n00:03.000 --> 00:04.000\n<v Chair>36,000 euros.\n\n00:04.000 --> 00:06.000\n<v Chair>Any views?\n\n01:02:03.000 --> 01:02:05.000\n<v Clerk>None.\n",
  ],
  [
    "a.srt",
    "1\r\n00:00:01,000 --> 00:00:03,000\r\nChair: The roof costs\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\n<i>36,000 euros.</i>\r\n\r\n3\r\n00:00:04,000 --> 00:00:06,000\r\nAny views?\r\n\r\n4\r\n01:02:03,000 --> 01:02:05,000\r\nClerk: None.\r\n",
  ],
])("%s gives whole sentences, with speaker and time", async (name, text) => {
  expect(sentencesOf(await read(name, text))).toEqual([
    "00:00:01: Chair: The roof costs 36,000 euros.",
    "00:00:04: Any views?",
    "01:02:03: Clerk: None.",
  ]);
});

test("code is cited by line, and a long line is never cut", async () => {
  const long = `const LIST = [${'"a. B", '.repeat(300)}];`;
  expect(sentencesOf(await read("pool.ts", `// Waits. Then stops.\n\n${long}\n  stop();\n`))).toEqual([
    "line 1: // Waits. Then stops.",
    `line 3: ${long}`,
    "line 4:   stop();",
  ]);
});
