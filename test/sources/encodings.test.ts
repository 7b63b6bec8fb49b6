import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { fetchPage } from "../../src/sources/web/page.ts";
import { textsOf } from "../support/documents.ts";

const read = (name, text, encoding = "utf8") => readDocument(name, iconv.encode(text, encoding));
const lastText = async (...file) => textsOf(await read(...file)).at(-1);

test.each([
  ["windows-1250", '<meta charset="windows-1250">', "Opłata za żeglugę w Świnoujściu wynosi 450 zł."],
  ["iso-8859-15", '<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-15">', "It costs 45 €."],
  ["iso-8859-2", '<?xml version="1.0" encoding="ISO-8859-2"?>', "Ask Śliwa."],
])("a page that declares %s is read in it", async (encoding, declaration, text) => {
  expect(await lastText("a.html", `${declaration}<p>${text}</p>`, encoding)).toBe(text);
});

test.each([
  ["utf8", "windows-1250"],
  ["windows-1252", "utf-8"],
])("a page that was saved again as %s is not read in the %s that it declares", async (encoding, declared) => {
  const text = "Die Bäckerei Müller liefert für 12 € nach Köln.";
  expect(await lastText("a.html", `<meta charset="${declared}"><p>${text}</p>`, encoding)).toBe(text);
});

test("a page is read in the charset that its server gives", async () => {
  const served = { contentType: "text/html; charset=ISO-8859-15", bytes: iconv.encode("<p>It costs 45 €.", "latin9") };
  const { bytes } = await fetchPage(async (url) => ({ url, ...served }), "http://127.0.0.1/a", {});
  expect(textsOf(await readDocument("a.html", bytes))).toEqual(["It costs 45 €."]);
});

test.each([
  ["cp1250", "Jméno;Město;Částka\nJiří Dvořák;Přerov;1200\nLuděk Černý;Třebíč;860\nŠárka Němcová;Děčín;430\n"],
  ["cp1250", "Imię;Miasto;Kwota\nŁukasz Żak;Łódź;120\nMałgorzata Wiśniewska;Gdańsk;80\n"],
  ["cp1250", "Név;Város\nKőrösi Ernő;Győr\nSzűcs Éva;Pécs\n"],
  ["cp1252", "Name;City\nJosé Muñoz;Málaga\nZoë;Besançon\n"],
  ["cp1252", "id,name\n1,Hélène\n2,Ibáñez\n3,Bjørn\n"],
  ["cp1252", "Dose;Store\n½ tablet of 75 µg;20 °C in 3 m³\n"],
  ["cp1251", "Имя;Город\nИван;Москва\n"],
  ["cp932", "名前,都市\n田中,東京\n"],
])("a short table in %s reads as in UTF-8 (%#)", async (encoding, text) => {
  expect((await read("a.csv", text, encoding)).parts).toEqual((await read("a.csv", text)).parts);
});

test("a file whose encoding can't be told gets a warning, and another doesn't", async () => {
  const { warnings } = await read("a.csv", "id,name\n1,Hélène\n2,Ibáñez\n3,Bjørn\n", "cp1252");
  expect(warnings).toEqual([expect.stringMatching(/read as Windows-1252, but may be Windows-1250/)]);
  expect((await read("a.txt", "Die Bäckerei Müller liefert nach Köln.", "cp1252")).warnings).toEqual([]);
});

test.each(["cp1252", "utf16"])("a mail in %s that names no charset is read as written", async (encoding) => {
  const text = "Die Bäckerei Müller liefert für 12 € nach Köln.";
  const texts = textsOf(await read("a.eml", `From: a@example.org\nSubject: Grüße\n\n${text}\n`, encoding));
  expect([texts[0], texts.at(-1)]).toEqual(["Grüße", text]);
});

test.each([
  ["a.txt", "utf8"],
  ["a.log", "utf8"],
  ["a.md", "utf8"],
  ["a.txt", "cp1252"],
])("%s in %s is read without its many terminal codes", async (name, encoding) => {
  const link = "\u001b]8;;file:///a b\u001b\\café\u001b]8;;\u001b\\";
  const text = `\u001b[1;32m12\u001b[0m tests of the ${link} passed in \u001b[38:5:208m4\b40\b0\u001b(B\u001b[m s.\u001b[K\n`;
  expect(await lastText(name, text, encoding)).toBe("12 tests of the café passed in 40 s.");
});

test.each([
  ["windows-1252", "It costs 12 € – “net”."],
  ["utf-8", "It costs 12 € – “net”."],
])("a mail in Windows-1252 that declares %s keeps its signs", async (charset, text) => {
  const mail = `From: a@example.org\nContent-Type: text/plain; charset=${charset}\n\n${text}\n`;
  expect(await lastText("a.eml", mail, "cp1252")).toBe(text);
});

test.each([
  ["ISO-2022-JP", Buffer.from("\u001b$B2q5D$O?eMKF|$G$9!#\u001b(B")],
  ["UTF-16 without its mark", Buffer.from("The rent is 900 euros.", "utf16le")],
])("a text in %s is refused with the remedy, and not garbled", async (_, bytes) => {
  await expect(readDocument("a.txt", bytes)).rejects.toThrow(/save it as UTF-8/);
});
