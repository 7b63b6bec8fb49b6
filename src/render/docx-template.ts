import { END, openFieldTexts, type TemplatePlace } from "../document/template/parts.ts";
import { OfficePackage, WORD } from "../office/package.ts";
import { mainPageSetup, textWidthOf } from "../office/template/pages.ts";
import { bodyOf } from "../office/template/paragraphs.ts";
import { type LocatedPart, locateParts, openTemplate } from "../office/template/read.ts";
import { type PlacedSection, writeIntoTemplate } from "../office/template/write.ts";
import { type Article, type PublishedSentence, publishedLeaves, type Setting } from "./article.ts";
import { renderDocx } from "./docx.ts";
import type { PageRun } from "./docx-pages.ts";
import type { Piece, Section } from "./layout.ts";

/** The pieces that a section opens with. */
function openingPieces(section: Section): Piece[] {
  if (section.kind === "list") return section.items[0]?.pieces ?? [];
  if (section.kind === "table") return section.rows[0] ?? [];
  return section.kind === "code" ? [] : section.pieces;
}

function kindOf(section: Section): PlacedSection["kind"] {
  if (section.kind === "list" && section.items.every(({ inside }) => inside.length === 0)) return "flat list";
  return section.kind === "paragraph" ? "paragraph" : "other";
}

/** Each section's place in the template. What has none, such as code's own words, follows what is before it. */
function placesOf(sections: readonly Section[], article: Article): TemplatePlace[] {
  const places = new Map<PublishedSentence | undefined, TemplatePlace | undefined>(
    article.flatMap((block) => publishedLeaves([block]).map((leaf) => [leaf, block.place] as const)),
  );
  const own = sections.map((section) =>
    places.get(section.kind === "code" ? section.sentence : openingPieces(section)[0]?.sentence),
  );
  const last = own.findLastIndex(Boolean);
  return own.map((place, at) => {
    const before = at > last && sections[at]?.kind === "paragraph" ? undefined : own.slice(0, at).findLast(Boolean);
    return place ?? { part: before?.part ?? END, follows: true };
  });
}

/** Word allows no footnote in a header, a footer or a text box. */
const takesFootnotes = ({ element }: LocatedPart): boolean =>
  element.ancestors("body").length > 0 && element.ancestors("txbxContent").length === 0;

/** The line's first words go into the cell of its label, so a flag on it must follow it. */
function putFlagAfter(piece: Piece): void {
  const flag = piece.before.find(({ kind }) => kind === "label");
  if (!flag) return;
  piece.before = [];
  piece.after.push({ kind: "text", text: " " }, { ...flag, text: `(${flag.text.replace(/:$/, "")})` });
}

/** Renders a text into the user's own Word file. `renderDocx` sets it, and its paragraphs are then moved over. */
export async function renderIntoTemplate(template: Uint8Array, article: Article, setting: Setting): Promise<Buffer> {
  const file = await openTemplate(template, (opened) => opened);
  const located = article.some(({ place }) => place) ? locateParts(file).located : [];
  const setup = { properties: {}, textWidth: textWidthOf(mainPageSetup(bodyOf(file))) };
  const withoutFootnotes = new Set(located.filter((each) => !takesFootnotes(each)).map(({ part }) => part.id));
  const besideLabels = new Set(located.filter(({ labelCell }) => labelCell).map(({ part }) => part.id));
  const placed: PlacedSection[] = [];

  function paginate(sections: readonly Section[]): PageRun[] {
    const places = placesOf(sections, article);
    for (const [at, section] of sections.entries()) {
      const place = places[at] ?? { part: END };
      placed.push({ kind: kindOf(section), place });
      if (besideLabels.has(place.part) && !place.follows) openingPieces(section).slice(0, 1).forEach(putFlagAfter);
      if (withoutFootnotes.has(place.part)) for (const piece of openingPieces(section)) piece.citation = null;
    }
    return sections.map((section) => ({ setup, sections: [section] }));
  }
  const bytes = await renderDocx(article, setting, undefined, paginate);
  writeIntoTemplate(file, located, {
    rendered: await OfficePackage.open(bytes, WORD, (opened) => opened),
    sections: placed,
    title: article.find(({ kind }) => kind === "title")?.sentences[0]?.text ?? "",
    openFields: new Set(openFieldTexts(located.map(({ part }) => part))),
  });
  return Buffer.from(file.save());
}
