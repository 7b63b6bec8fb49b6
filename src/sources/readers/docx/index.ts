import type { Document } from "../../document.ts";
import { type Archive, readArchive } from "../archive.ts";
import { assemble, type Block, commentOf, type Draft } from "../assemble.ts";
import { CellCount } from "../limits.ts";
import { readPictures } from "../ocr/pictures.ts";
import { drawingsIn } from "../office/drawings.ts";
import { doubtedHeaders } from "../office/headers.ts";
import { HiddenText } from "../office/hidden-text.ts";
import { byParagraph, setAside } from "../office/places.ts";
import { mainEntry, relatedText, relationsOf } from "../office/relations.ts";
import { PICTURE } from "../plain.ts";
import { findAll, parseXml, prefixed } from "../xml.ts";
import { pageColour } from "./colours.ts";
import { withoutFalseHeadings } from "./false-headings.ts";
import { noteKey } from "./marks.ts";
import { numberingIn } from "./numbering.ts";
import { blocksIn, bodyBlocks, type Context } from "./story.ts";
import { stylesIn } from "./styles.ts";

const WORD = { what: "a Word file", program: "Word", extension: ".docx", old: ".doc" };

export const readDocx = (bytes: Uint8Array): Promise<Document> => readArchive(bytes, WORD, readStories);

async function readStories(archive: Archive): Promise<Document> {
  const main = (await mainEntry(archive)) || "word/document.xml";
  const relations = await relationsOf(archive, main);
  const related = (type: string): Promise<string> => relatedText(archive, relations, type);
  const count = new CellCount();
  const comments = new Map<string, Block>();
  const xml = await archive.text(main);
  const styles = await related("styles");
  const margins: { type: string; xml: string }[] = [];
  for (const { type, path } of relations) {
    if ((type === "header" || type === "footer") && archive.has(path))
      margins.push({ type, xml: await archive.text(path) });
  }
  const context: Context = {
    styleOf: stylesIn(styles),
    numberOf: numberingIn(await related("numbering")),
    drawings: await drawingsIn(archive, relations, count),
    comments,
    bookmarks: new Map(),
    count,
    hidden: new HiddenText(),
    background: pageColour(
      xml,
      margins.map((margin) => margin.xml),
      styles,
    ),
  };
  // Ids are an entry's own, and only the body's lists are counted.
  const elsewhere: Context = { ...context, drawings: new Map(), comments: new Map(), numberOf: () => undefined };
  for (const comment of findAll(parseXml(await related("comments")), "comment")) {
    const texts = blocksIn(comment, elsewhere).map(({ text }) => text);
    comments.set(prefixed(comment, "id"), commentOf(prefixed(comment, "author"), texts.join("\n")));
  }
  const body = withoutFalseHeadings(bodyBlocks(xml, context));
  if (body.length > 0 && body.every(({ text }) => !text.replaceAll(PICTURE, "").trim())) {
    const pictures = relations.filter(({ type, path }) => type === "image" && archive.has(path));
    return readPictures(
      pictures.map(({ path }, at) => ({ place: `picture ${at + 1}`, bytes: () => archive.bytes(path) })),
    );
  }
  const asides: Draft[][] = [];
  const notePlaces = new Map<string, string>();
  for (const name of ["footnote", "endnote"]) {
    const notes = findAll(parseXml(await related(`${name}s`)), name).filter(
      (note) => !/separator|notice/i.test(prefixed(note, "type")),
    );
    for (const [at, note] of notes.entries()) {
      const place = `${name} ${at + 1}`;
      notePlaces.set(noteKey(name, prefixed(note, "id")), place);
      asides.push(setAside(blocksIn(note, elsewhere), "note", place));
    }
  }
  for (const margin of margins) asides.push(setAside(blocksIn(parseXml(margin.xml), elsewhere), "margin", margin.type));
  const warnings = relations.some(({ type }) => type === "aFChunk")
    ? ["it holds text of another format that was not read; open it in Word and save it again"]
    : [];
  const drafts = byParagraph(body).concat(asides.flat());
  for (const draft of drafts) {
    if (!draft.marks) continue;
    draft.marks = draft.marks.flatMap((mark) => {
      const note = notePlaces.get(context.bookmarks.get(mark.note) ?? mark.note);
      return note ? { ...mark, note } : [];
    });
  }
  return assemble(drafts, { warnings: [...warnings, ...context.hidden.warnings(), ...doubtedHeaders(drafts)] });
}
