import { describe, expect, test } from "vitest";
import { cutPassages } from "../../src/sources/passages.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { textsOf } from "../support/documents.ts";

const HTML = "Content-Type: text/html; charset=utf-8\n";
const TOM = "Tom Reyes <tom@example.org>";
const ADA = "Ada Quill <ada@example.org>";
const reply = (body, more = "", subject = "Re: Order") =>
  `From: ${TOM}\nTo: ${ADA}\nSubject: ${subject}\nIn-Reply-To: <1@example.org>\n${more}\n${body}\n`;
const first = (body) => `From: ${ADA}\nTo: ${TOM}\nSubject: Order\nMessage-ID: <1@example.org>\n\n${body}\n`;
const read = (mail) => readDocument("a.eml", Buffer.from(mail));
const bodyTexts = async (mail) => textsOf(await read(mail)).slice(3);
const OUTLOOK = "From: Ada Quill\nSent: Monday, 3 March 2025 09:00\nTo: Tom Reyes\nSubject: Order\n";

async function lastInMailbox(...mails) {
  const mailbox = mails.map((mail) => `From someone Mon Mar  3 09:00:00 2025\n${mail}\n`).join("");
  const { parts } = await readDocument("a.mbox", Buffer.from(mailbox));
  return parts.filter(({ place }) => place.startsWith(`message ${mails.length}, paragraph`)).map(({ text }) => text);
}

describe("a reply", () => {
  test("keeps each question above its short answer, as the asker's", async () => {
    const body =
      "On Mon, 3 Mar 2025, Ada wrote:\n> Can you deliver by 14 March?\n\nNo, we cannot.\n\n> How much is the deposit?\n\n400 euros.";
    expect(await bodyTexts(reply(body))).toEqual([
      "On Mon, 3 Mar 2025, Ada wrote:",
      "Quoted from Ada: Can you deliver by 14 March?",
      "No, we cannot.",
      "Quoted from Ada: How much is the deposit?",
      "400 euros.",
    ]);
  });

  test.each([
    "The price is now 5,200 euros, and my other answers follow:",
    "On 3 March 2025 we agreed terms with Northwind:",
    "My answers follow:",
  ])("keeps the sender's line above a quotation, and takes no author from it: %s", async (line) => {
    expect(await bodyTexts(reply(`${line}\n\n> Is fitting included?\n\nIt is.`))).toEqual([
      line,
      "Quoted: Is fitting included?",
      "It is.",
    ]);
  });

  test.each([
    "On Mon, Mar 3, 2025 at 9:00 AM Ada Quill <ada@example.org>\nwrote:",
    "Am Mo., 3. März 2025 um 09:00 Uhr schrieb Ada Quill <ada@example.org>:",
    "Le 03/03/2025 à 09:00, Ada Quill a écrit :",
    "W dniu 3.03.2025 o 09:00, Ada Quill pisze:",
    "2025年3月3日(月) 9:00 Ada Quill <ada@example.org>:",
    "Ada Quill <ada@example.org> writes:",
  ])("names the author that this line gives: %s", async (line) => {
    expect((await bodyTexts(reply(`Yes.\n\n${line}\n\n> Is it ready?`))).slice(-2)).toEqual([
      "Earlier mail from Ada Quill, quoted by Tom Reyes",
      "Quoted from Ada Quill: Is it ready?",
    ]);
  });

  test("keeps answers that were typed into Outlook's quotation, and says which words are in colour", async () => {
    const header = OUTLOOK.replace(/^(\w+:)(.*)\n/gm, "<b>$1</b>$2<br>").replace("Ada Quill", "Ada\nQuill");
    const body = `<p>My answers are in red.</p><div><p>${header}</p></div><p>When can you deliver? <span style="color:red">[TR] Not before <b>28 April</b>.</span></p><p>The deposit? <font color="#C00000">735 euros.</font></p>`;
    expect(await bodyTexts(reply(body, HTML))).toEqual([
      "My answers are in red.",
      "Earlier mail from Ada Quill, quoted by Tom Reyes, who may have typed answers into it",
      `Quoted from Ada Quill: ${OUTLOOK.trim().replaceAll("\n", "; ")}`,
      "Quoted from Ada Quill: When can you deliver? [in red: [TR] Not before 28 April.]",
      "Quoted from Ada Quill: The deposit? [in red: 735 euros.]",
    ]);
  });

  test.each([
    ["text", "", "On 3 Mar 2025, Ada wrote:\n> On 2 Mar 2025, Bo Lind wrote:\n>> It costs 90.\n> Too dear.\n\nAgreed."],
    [
      "HTML",
      HTML,
      '<div>On 3 Mar 2025, Ada wrote:</div><blockquote class="gmail_quote">On 2 Mar 2025, Bo Lind wrote:<blockquote type="cite">It costs 90.</blockquote>Too dear.</blockquote>Agreed.',
    ],
    [
      "Apple Mail's text",
      "",
      "> On 3 Mar 2025, at 09:00, Ada <ada@example.org> wrote:\n>\n> Look.\n>\n>> On 2 Mar 2025, at 08:00, Bo Lind <bo@example.org> wrote:\n>>\n>> It costs 90.\n> Too dear.\n\nAgreed.",
    ],
  ])("gives nested quotations in %s to their own authors", async (_, type, body) => {
    expect((await bodyTexts(reply(body, type))).slice(-3)).toEqual([
      "Quoted from Bo Lind: It costs 90.",
      "Quoted from Ada: Too dear.",
      "Agreed.",
    ]);
  });

  test.each([
    [
      "Gmail",
      "",
      `---------- Forwarded message ---------\nFrom: ${ADA}\nDate: 3 Mar 2025\nSubject: Order\nTo: ${TOM}\n\n`,
    ],
    ["Outlook in Finnish", "", "Lähettäjä: Ada Quill\nLähetetty: 3.3.2025\nVastaanottaja: Tom Reyes\nAihe: Order\n\n"],
    ["Outlook, below a signature", "", `Phone: 555 0100\n${OUTLOOK}\n`],
    [
      "Yahoo",
      HTML,
      "<div>On Monday, March 3, 2025 at 09:00:12 AM GMT+1, Ada Quill &lt;ada@example.org&gt; wrote:</div>",
    ],
    [
      "Thunderbird",
      HTML,
      "<div>-------- Forwarded Message --------<table><tr><th>Subject: </th><td>Order</td></tr><tr><th>Date: </th><td>Mon, 3 Mar 2025</td></tr><tr><th>From: </th><td>Ada Quill &lt;ada@example.org&gt;</td></tr></table></div>",
    ],
  ])("marks what %s passes on without marks", async (_, type, header) => {
    expect((await bodyTexts(reply(`${header}It costs 90.`, type, "Fwd: Order"))).at(-1)).toBe(
      "Quoted from Ada Quill: It costs 90.",
    );
  });

  test("says whose words they are in every passage of a long quotation", async () => {
    const passages = cutPassages(await read(reply(`Ada wrote:\n> ${"The crates are late. ".repeat(150)}\n\nSorry.`)));
    expect(passages.at(-2).setting).toBe("Quoted from Ada: …");
    expect(passages.at(-2).sentences.at(-1).place).toBe("paragraph 2, quoted from Ada");
  });

  test("keeps the sender's last line apart from a line that opens an unmarked quotation", async () => {
    const body = "Make it 500.<br>On 3 Mar 2025 at 09:00, Ada &lt;ada@example.org&gt; wrote:<p>How many?</p>";
    const texts = await bodyTexts(reply(body, HTML));
    expect([texts[0], texts.at(-1)]).toEqual(["Make it 500.", "Quoted from Ada: How many?"]);
  });

  test("knows a quotation that has terminal colours", async () => {
    expect(await bodyTexts(reply("\u001b[32m> Is it ready?\u001b[0m\n\nYes."))).toEqual([
      "Quoted: Is it ready?",
      "Yes.",
    ]);
  });

  test("takes neither a bound nor a journey for a quotation", async () => {
    const body = ">5 kg costs more.\n\nFrom: Leeds\nTo: York\nDate: 3 May 2025\n\nIt is booked.\n\n> Is it booked?";
    const texts = await bodyTexts(reply(body));
    expect(texts).toEqual(expect.arrayContaining([">5 kg costs more.", "It is booked.", "Quoted: Is it booked?"]));
  });
});

describe("a mailbox", () => {
  const asked = first("Can you deliver by 14 March?\n\nHow much is the deposit?");

  test("repeats a question that is answered below it", async () => {
    expect(
      await lastInMailbox(asked, reply("> Can you deliver by 14 March?\n\nNo.\n\n> How much is the deposit?\n\n400.")),
    ).toEqual(["Quoted: Can you deliver by 14 March?", "No.", "Quoted: How much is the deposit?", "400."]);
  });

  test("points to an earlier message in place of quoting it again", async () => {
    const body = "I will ask.\n\nAda wrote:\n> Can you deliver\n> by 14 March?\n>\n> How much is the deposit?";
    expect((await lastInMailbox(asked, reply(body))).at(-1)).toBe("Quoted from Ada: [see message 1]");
  });

  test("keeps Outlook's quotation only if something was typed into it", async () => {
    const body = `See below.\n\n${OUTLOOK}\nCan you deliver by 14 March?\n\nHow much is the deposit?`;
    expect(await lastInMailbox(asked, reply(body))).toEqual(["See below."]);
    expect((await lastInMailbox(asked, reply(`${body} TR: 735 euros.`))).at(-1)).toContain("deposit? TR: 735 euros.");
  });

  test("keeps a quotation of a mail that it lacks, even if somebody else wrote the same", async () => {
    expect((await lastInMailbox(first("I agree."), reply("On 3 Mar 2025, Bo Lind wrote:\n> I agree."))).at(-1)).toBe(
      "Quoted from Bo Lind: I agree.",
    );
  });
});
