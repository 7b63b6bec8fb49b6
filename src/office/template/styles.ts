import { formatNamed, settingOf } from "../../sources/readers/docx/styles.ts";
import { prefixed } from "../../sources/readers/xml.ts";
import type { OfficePackage } from "../package.ts";
import { setWordAttribute, wordElement } from "../word/elements.ts";
import type { XmlElement } from "../xml.ts";
import { inStyleOf } from "./fill-blocks.ts";
import { ensurePart } from "./notes.ts";
import { addDefinition, addList, definitionOf } from "./numbering.ts";
import { bodyOf, isNumbered, paragraphFormats, paragraphText, relatedXml, styleIdOf } from "./paragraphs.ts";

/** The value that the most weight is behind. */
function commonest<T>(
  items: readonly T[],
  valueFor: (item: T) => string,
  weight: (item: T) => number,
): string | undefined {
  const totals = new Map<string, number>();
  for (const item of items) totals.set(valueFor(item), (totals.get(valueFor(item)) ?? 0) + weight(item));
  return [...totals].sort(([, a], [, b]) => b - a)[0]?.[0];
}

const bareName = (name: string): string => name.toLowerCase().replaceAll(" ", "");

export function setStyle(paragraph: XmlElement, id: string): void {
  if (id) setWordAttribute(paragraph.ensure("pPr").ensure("pStyle"), "val", id);
  else paragraph.child("pPr")?.child("pStyle")?.remove();
}

/** Such a table only lays out a page. */
function isBorderless(table: XmlElement): boolean {
  const borders = table.child("tblPr")?.child("tblBorders")?.children;
  return borders?.every((border) => ["none", "nil"].includes(prefixed(border, "val"))) ?? false;
}

function nameAsTitle(style: XmlElement): void {
  const name = style.child("name");
  if (name && prefixed(style, "styleId") === "Heading1") setWordAttribute(name, "val", "Title");
}

/** Sets text that Copydesk has rendered in a template's own styles. Make it before the template's text is taken out. */
export class TemplateStyles {
  /** The id of each style by its name, which is English in every language. */
  readonly #byName = new Map<string, string>();
  /** By our own ids: the styles that the template uses for the same thing. */
  readonly #preferred = new Map<string, string>();
  /** By its style, a heading of the template's, which may have numbering or formats of its own. */
  readonly #headings = new Map<string, XmlElement>();
  readonly #body: string;
  readonly #table: XmlElement | undefined;
  readonly #lists = new Map<string, string>();

  constructor(
    private readonly template: OfficePackage,
    private readonly rendered: OfficePackage,
  ) {
    for (const style of relatedXml(template, "styles")?.findAll("style") ?? [])
      this.#byName.set(bareName(settingOf(style, "name")), prefixed(style, "styleId"));
    const formatOf = paragraphFormats(template);
    const paragraphs = bodyOf(template).children.filter((each) => each.name === "p" && paragraphText(each).trim());
    const prose = paragraphs.filter((each) => {
      const format = formatOf(each);
      return !format.level && !format.isContents && !isNumbered(format);
    });
    this.#body = commonest(prose, styleIdOf, (each) => paragraphText(each).length) ?? "";

    function isHeadingByStyle(paragraph: XmlElement, level: number): boolean {
      const format = formatOf(paragraph);
      return format.level === level && !format.isTitle && !paragraph.child("pPr")?.child("outlineLvl");
    }
    // Our first level is the title.
    for (let level = 1; level <= 5; level++) {
      const headings = paragraphs.filter((each) => isHeadingByStyle(each, level));
      const style = commonest(headings, styleIdOf, () => 1) || this.#byName.get(`heading${level}`);
      if (!style) continue;
      this.#preferred.set(`Heading${level + 1}`, style);
      // Those of the front matter come first, and are often set apart.
      const usual = headings.filter((each) => styleIdOf(each) === style);
      const model = usual[Math.floor(usual.length / 2)];
      if (model) this.#headings.set(style, model);
    }
    const title = this.#byName.get("title");
    if (title) this.#preferred.set("Heading1", title);
    // Our title must not become the template's first numbered heading.
    else for (const style of relatedXml(rendered, "styles")?.children ?? []) nameAsTitle(style);

    const tables = bodyOf(template)
      .findAll("tbl")
      .filter((table) => table.findAll("tr").length > 1 && !isBorderless(table));
    const styleOfTable = (table: XmlElement): string => settingOf(table.child("tblPr"), "tblStyle");
    const usual = commonest(tables.filter(styleOfTable), styleOfTable, () => 1);
    this.#table = tables.find((table) => styleOfTable(table) === usual)?.child("tblPr");
  }

  /** The template's style for one of ours. One that it lacks is added, in the template's own font. */
  #styleFor(id: string): string {
    const own = relatedXml(this.rendered, "styles")?.children.findLast((each) => prefixed(each, "styleId") === id);
    const name = bareName(settingOf(own, "name"));
    const known = this.#preferred.get(id) ?? this.#byName.get(name);
    if (known || !own) return known ?? "";
    const copy = own.clone();
    const styles = this.template.xml(ensurePart(this.template, "styles"));
    const added = styles.children.some((each) => prefixed(each, "styleId") === id) ? `Copydesk${id}` : id;
    setWordAttribute(copy, "styleId", added);
    for (const link of copy.children.filter((each) => ["next", "link"].includes(each.name))) link.remove();
    const base = copy.child("basedOn");
    const baseId = base && this.#styleFor(prefixed(base, "val"));
    if (base && baseId) setWordAttribute(base, "val", baseId);
    else base?.remove();
    if (!formatNamed(name).level) copy.child("rPr")?.child("color")?.remove();
    styles.append(copy);
    this.#byName.set(name, added);
    return added;
  }

  /** A list of the template's own kind where it has a style for one, and otherwise of ours. Each counts from its start. */
  #setList(paragraph: XmlElement, numbering: XmlElement): void {
    const id = settingOf(numbering, "numId");
    const level = Number(settingOf(numbering, "ilvl"));
    const ours = definitionOf(relatedXml(this.rendered, "numbering"), id);
    const ourLevel = ours?.findAll("lvl")[level];
    if (!ours || !ourLevel) return;
    const list = this.template.xml(ensurePart(this.template, "numbering"));
    const kind = settingOf(ourLevel, "numFmt") === "bullet" ? "listbullet" : "listnumber";
    const styleId = this.#byName.get(level === 0 ? kind : `${kind}${level + 1}`);
    const style = relatedXml(this.template, "styles")?.children.find((each) => prefixed(each, "styleId") === styleId);
    const styled = style?.child("pPr")?.child("numPr");
    const theirs = definitionOf(list, settingOf(styled, "numId"));
    const ilvl = theirs ? Number(settingOf(styled, "ilvl")) : level;
    if (!this.#lists.has(id))
      this.#lists.set(
        id,
        addList(list, theirs ?? addDefinition(list, ours), ilvl, settingOf(ourLevel, "start") || "1"),
      );
    setStyle(paragraph, theirs && styleId ? styleId : this.#body);
    setWordAttribute(numbering.ensure("ilvl"), "val", ilvl);
    setWordAttribute(numbering.ensure("numId"), "val", this.#lists.get(id));
  }

  #setHeading(paragraph: XmlElement, model: XmlElement): void {
    const { children } = inStyleOf(model, paragraph, undefined);
    paragraph.children = [];
    paragraph.append(...children);
  }

  #setTable(settings: XmlElement): void {
    const style = this.#table?.child("tblStyle");
    if (!style) return;
    settings.insertAt(0, [style.clone()]);
    const borders = this.#table?.child("tblBorders");
    if (borders) settings.child("tblBorders")?.before(borders.clone());
    const definition = relatedXml(this.template, "styles")?.children.find(
      (each) => prefixed(each, "styleId") === prefixed(style, "val"),
    );
    if (borders || definition?.findAll("tblBorders").length)
      settings.children.findLast(({ name }) => name === "tblBorders")?.remove();
    settings.child("tblLook")?.remove();
    settings.append(wordElement(settings, "tblLook", { val: "0420", firstRow: 1, noVBand: 1 }));
  }

  apply(root: XmlElement): void {
    const all = root.descendants();
    for (const element of all) {
      if (element.name === "tblPr") this.#setTable(element);
      if (element.name !== "pStyle" && element.name !== "rStyle") continue;
      const id = this.#styleFor(prefixed(element, "val"));
      if (id) setWordAttribute(element, "val", id);
      else element.remove();
    }
    for (const paragraph of all.filter(({ name }) => name === "p")) {
      const numbering = paragraph.child("pPr")?.child("numPr");
      const model = this.#headings.get(styleIdOf(paragraph));
      if (model) this.#setHeading(paragraph, model);
      else if (numbering) this.#setList(paragraph, numbering);
      else if (!styleIdOf(paragraph) && paragraph.parent?.name === "body") setStyle(paragraph, this.#body);
    }
  }
}
