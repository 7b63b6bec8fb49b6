import { expect, test } from "vitest";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeZip, textsOf } from "../support/documents.ts";

const BODY = '<h1>Pass</h1><div id="box"><p class="old" data-state="off">Parking is <b>free</b>.</p></div>';
const read = (html: string, name = "a.html") => readDocument(name, Buffer.from(html));
const shownWith = async (css: string): Promise<string[]> => textsOf(await read(`<style>${css}</style>${BODY}`));

test.each([
  ".old{display:none}",
  "#box > p[data-state=off]{DISPLAY: None}",
  "#box{visibility:hidden}",
  ".old{display:none!important} #box .old{display:block}",
  "#box p{display:none} .old{display:block}",
  "@media screen and (min-width:600px){.old{display:none}}",
  "p::before, .old{opacity:0}",
  ".old{font-size:0}",
  ".old{color:#fff}",
  ".old{position:absolute;left:-9999px}",
  ".old{height:0;overflow:hidden}",
  "#box .old{text-decoration:line-through}",
  ".old{display:none} h1{color",
])("text is left out under %s", async (css) => {
  expect(await shownWith(css)).toEqual(["Pass"]);
});

test.each([
  ".old{display:none} #box .old{display:block}",
  "@media print{.old{display:none}}",
  "@media (max-width:600px){.old{display:none}}",
  ".old::after{display:none} .old:hover{display:none}",
  "#box{visibility:hidden} .old{visibility:visible}",
  "#box{font-size:0} .old{font-size:1rem}",
  "#box{background:navy} .old{color:#fff}",
  ".old{opacity:0;animation:fade 1s forwards}",
  "/* .old{display:none} */",
])("text is read under %s", async (css) => {
  expect(await shownWith(css)).toEqual(["Pass", "Parking is free."]);
});

test("a tab that a click opens is read, and so is a page that hides until it has loaded", async () => {
  const page =
    '<style>div{display:none}</style><body><div><h1>Pass</h1><div role="tabpanel">It costs $35.</div></div></body>';
  expect(textsOf(await read(page))).toEqual(["Pass", "It costs $35."]);
});

test("Markdown is read without what its styles hide", async () => {
  const text =
    '<style>.old{display:none}</style>\n\nIt costs <span class="old">$30</span> <span hidden>$32</span> $35.';
  expect(textsOf(await read(text, "a.md"))).toEqual(["It costs $35."]);
});

test("a book's own stylesheets hide and raise its text", async () => {
  const book = makeZip({
    "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
    "book.opf":
      '<package><manifest><item id="a" href="text/a.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>',
    "text/a.xhtml": `<link rel="stylesheet" href="../main.css"/>${BODY}<p>It has 90<span class="s1">2</span> seats.</p>`,
    "main.css": '@import url("more.css"); .old{display:none}',
    "more.css": '@import "main.css"; .s1{vertical-align:super}',
  });
  expect(textsOf(await readDocument("a.epub", book))).toEqual(["Pass", "It has 90² seats."]);
});

test("a page says so when it relies on a linked stylesheet or on a script", async () => {
  const warningsWith = async (head: string): Promise<string[]> => (await read(head + BODY)).warnings;
  expect(await warningsWith('<link rel="stylesheet" href="site.css">')).toEqual([
    expect.stringContaining("not fetched"),
  ]);
  expect(await warningsWith('<script>box.innerHTML = "Closed"</script>')).toEqual([expect.stringContaining("not run")]);
  expect(await warningsWith("<script>count()</script>")).toEqual([]);
});
