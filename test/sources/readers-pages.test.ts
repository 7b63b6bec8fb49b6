import { describe, expect, it } from "vitest";
import type { Document } from "../../src/sources/document.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeZip, placed, relations, textsOf } from "../support/documents.ts";

const page = (html: string): Promise<Document> => readDocument("a.html", Buffer.from(html));

describe("HTML", () => {
  it("reads the main text, with its title, date and places", async () => {
    const document = await page(`<title>Report | Site</title>
      <meta property="article:published_time" content="2025-03-03T23:30:00-08:00">
      <header>Site</header><nav>Home</nav><div class="sidebar"><a href="/a">Other</a></div>
      <h1>Report</h1><p>Output rose.<sup><a href="#n1">[1]</a></sup></p><script>no()</script>
      <h2>Sites<a href="#sites">¶</a></h2><p hidden>No.</p><p style="display: none">No.</p>
      <site-table><table><tr><th>Site<th>Old<th>Output<tr><td>North<td hidden>9<td>12</table></site-table>
      <footer>Contact</footer>`);
    expect(document).toMatchObject({ title: "Report", date: "2025-03-03" });
    expect(placed(document)).toEqual([
      "heading | Report",
      "paragraph 1 | Output rose.",
      "heading | Sites",
      "paragraph 1 | Site: North; Output: 12",
    ]);
  });

  it.each([
    "<head><title>T</title>One.<p>Two.",
    "<main></main><p>One.<p>Two.",
    "<main><p>One.</p><aside>Two.</aside></main>",
    '<div class="has-sidebar"><p>One.<p>Two.</div>',
    '<form><table role="presentation"><tr><td>One.<td>Two.</table></form>',
    '<body style="display:none"><p>One.<p class="hidden md:block">Two.',
  ])("loses nothing of %s", async (html) => {
    expect(textsOf(await page(html))).toEqual(["One.", "Two."]);
  });

  it("doesn't take an event's time for the page's date", async () => {
    expect((await page('<p>It opened on <time datetime="2019-05-01">1 May 2019</time>.')).date).toBeNull();
  });
});

describe("PPTX", () => {
  const body = (text: string): string => `<p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody>`;
  const shape = (text: string, type = "body"): string =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr>${body(text)}</p:sp>`;
  const row = (...cells: string[]): string =>
    `<a:tr>${cells.map((text) => `<a:tc>${body(text)}</a:tc>`).join("")}</a:tr>`;

  it("reads slides in the order shown, with groups, tables and notes", async () => {
    const order = [2, 1, 0].map((id) => `<p:sldId id="25${id}" r:id="r${id}"/>`).join("");
    const deck = makeZip({
      "_rels/.rels": relations(["officeDocument", "ppt/presentation.xml"]),
      "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${order}</p:sldIdLst></p:presentation>`,
      "ppt/_rels/presentation.xml.rels": relations(["slide", "a.xml"], ["slide", "b.xml"], ["slide", "c.xml"]),
      "ppt/a.xml": `<p:sld>${shape("Sites", "title")}<a:tbl><a:tblPr firstRow="1"/>${row("Site", "State")}${row("North", "Open")}</a:tbl></p:sld>`,
      "ppt/b.xml": `<p:sld show="0">${shape("Hidden.")}</p:sld>`,
      "ppt/c.xml": `<p:sld><p:grpSp>${shape("Grouped.")}</p:grpSp>${shape("Report", "ctrTitle")}</p:sld>`,
      "ppt/_rels/c.xml.rels": relations(["notesSlide", "notes.xml"]),
      "ppt/notes.xml": `<p:notes>${shape("Say this.")}${shape("1", "sldNum")}</p:notes>`,
    });
    expect(placed(await readDocument("a.pptx", deck))).toEqual([
      "slide 1 | Report",
      "slide 1 | Grouped.",
      "slide 1, notes | Say this.",
      "slide 3 | Sites",
      "slide 3 | Site: North; State: Open",
    ]);
  });
});

describe("EPUB", () => {
  const item = (id: string, href: string): string =>
    `<item id="${id}" href="${href}" media-type="application/xhtml+xml"/>`;
  const book = (encrypted: string): Promise<Document> =>
    readDocument(
      "a.epub",
      makeZip({
        "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
        "META-INF/encryption.xml": `<encryption><CipherReference URI="${encrypted}"/></encryption>`,
        "book/content.opf": `<package><metadata><dc:title>Sites</dc:title><dc:date>2021-04-05</dc:date></metadata>
        <manifest>${item("a", "a.xhtml")}${item("b", "b%201.xhtml")}<item id="n" href="nav.xhtml" properties="nav"/></manifest>
        <spine><itemref idref="b"/><itemref idref="a"/></spine></package>`,
        "book/nav.xhtml": '<nav><a href="b%201.xhtml#top">North</a></nav>',
        "book/a.xhtml": "<html><head><script/></head><body><h1>South</h1><p>It shut.</p></body></html>",
        "book/b 1.xhtml": "<html><body><p>It opened.</p></body></html>",
      }),
    );

  it("follows the spine, and names a chapter without a heading from the contents", async () => {
    const document = await book("book/font.otf");
    expect(document).toMatchObject({ title: "Sites", date: "2021-04-05" });
    expect(placed(document)).toEqual([
      "heading | North",
      "paragraph 1 | It opened.",
      "heading | South",
      "paragraph 1 | It shut.",
    ]);
  });

  it("names DRM as the cause", async () => {
    await expect(book("book/a.xhtml")).rejects.toThrow(/DRM/);
  });
});
