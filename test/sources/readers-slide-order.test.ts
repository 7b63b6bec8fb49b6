import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeZip, relations, textsOf } from "../support/documents.ts";

/** In points. */
type Placed = [text: string, x: number, y: number, width?: number, height?: number];

const place = (x: number, y: number, width: number, height: number, [corner, size] = ["off", "ext"]): string =>
  `<a:${corner} x="${x * 12700}" y="${y * 12700}"/><a:${size} cx="${width * 12700}" cy="${height * 12700}"/>`;
const body = (text: string): string => `<p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody>`;
const shape = ([text, x, y, width = 150, height = 40]: Placed): string =>
  `<p:sp><p:spPr><a:xfrm>${place(x, y, width, height)}</a:xfrm></p:spPr>${body(text)}</p:sp>`;

async function readPptx(shapes: string, layout = ""): Promise<string[]> {
  const file = makeZip({
    "_rels/.rels": relations(["officeDocument", "deck.xml"]),
    "deck.xml": '<p:presentation><p:sldIdLst><p:sldId r:id="r0"/></p:sldIdLst></p:presentation>',
    "_rels/deck.xml.rels": relations(["slide", "slide.xml"]),
    "slide.xml": `<p:sld><p:spTree>${shapes}</p:spTree></p:sld>`,
    "_rels/slide.xml.rels": relations(["slideLayout", "layout.xml"]),
    "layout.xml": `<p:sldLayout>${layout}</p:sldLayout>`,
  });
  return textsOf(await readDocument("a.pptx", file));
}

async function readOdp(shapes: Placed[]): Promise<string[]> {
  const frames = shapes.map(
    ([text, x, y, width = 150, height = 40]) =>
      `<draw:frame svg:x="${x / 72}in" svg:y="${y}pt" svg:width="${width}pt" svg:height="${height}pt"><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`,
  );
  const file = makeZip({
    "META-INF/manifest.xml": "<manifest/>",
    "content.xml": `<draw:page>${frames.join("")}</draw:page>`,
  });
  return textsOf(await readDocument("a.odp", file));
}

/** Each in the order in which it is read. */
const LAYOUTS: Record<string, Placed[]> = {
  "values under their labels, between two wide lines": [
    ["The quarter in short", 0, 50, 600],
    ["Churn", 0, 100],
    ["4%", 0, 200],
    ["Margin", 160, 100],
    ["31%", 160, 200],
    ["All figures are unaudited.", 0, 250, 600],
  ],
  "values far to the right of their labels": [
    ["Churn", 0, 100],
    ["4%", 500, 97],
    ["Sales", 0, 145],
    ["$1.2M", 500, 148],
  ],
  "words to the right of their labels": [
    ["Owner", 0, 100],
    ["Dana", 400, 100],
    ["Status", 0, 150],
    ["Late", 400, 150],
    ["Site", 0, 200],
    ["Leeds", 400, 200],
  ],
  "two columns of prose under their headings": [
    ["Gains", 0, 100, 300],
    ["The northern depot opened on time and under its budget.", 0, 150, 300, 200],
    ["Losses", 310, 100, 300],
    ["The southern depot lost its largest customer in the spring.", 310, 150, 300, 200],
  ],
  "a value on the card that bears its label": [
    ["Churn", 0, 100, 200, 200],
    ["4%", 25, 180],
    ["Margin", 220, 100, 200, 200],
    ["31%", 245, 180],
  ],
};

describe.each(Object.entries(LAYOUTS))("a slide with %s", (_, shapes) => {
  const expected = shapes.map(([text]) => text);

  test("is read as it shows in PowerPoint, however it is stacked", async () => {
    expect(await readPptx(shapes.toReversed().map(shape).join(""))).toEqual(expected);
  });

  test("is read as it shows in OpenDocument", async () => {
    expect(await readOdp(shapes.toReversed())).toEqual(expected);
  });
});

test("a placeholder stands where its layout has it, and a group's member where the group puts it", async () => {
  const mark = '<p:nvSpPr><p:ph idx="1"/></p:nvSpPr>';
  const scale = place(0, 300, 150, 40) + place(0, 0, 150, 40, ["chOff", "chExt"]);
  const group = `<p:grpSp><p:grpSpPr><a:xfrm>${scale}</a:xfrm></p:grpSpPr>${shape(["Third", 0, 0])}</p:grpSp>`;
  const layout = shape(["", 0, 200]).replace("<p:sp>", `<p:sp>${mark}`);
  const shapes = `${group}<p:sp>${mark}${body("Second")}</p:sp>${shape(["First", 0, 100])}`;
  expect(await readPptx(shapes, layout)).toEqual(["First", "Second", "Third"]);
});

test("a slide keeps its equations and its symbols", async () => {
  const part = (name: string, text: string): string => `<m:${name}><m:r><m:t>${text}</m:t></m:r></m:${name}>`;
  const equation = `<a14:m><m:oMath><m:f>${part("num", "𝑥")}${part("den", "3")}</m:f></m:oMath></a14:m>`;
  const tick = '<a:r><a:rPr><a:sym typeface="Wingdings"/></a:rPr><a:t> paid \uf0fc</a:t></a:r>';
  expect(await readPptx(`<p:sp><p:txBody><a:p>${equation}${tick}</a:p></p:txBody></p:sp>`)).toEqual(["x/3 paid ✓"]);
});
