import { runs } from "../../app/jobs/runs.ts";
import { deskWith, runIn } from "./support.ts";

export const editorIn = (page) => page.getByRole("textbox", { name: "The text" });

/** Gives the function that writes a text, and opens it in the editor. */
export const openingWith =
  (open) =>
  async (script = {}, options = {}, more = {}) => {
    const desk = await deskWith(script, options);
    const first = await desk.written(more);
    desk.calls.length = 0;
    const page = await open(desk, `runs/${first}`);
    await editorIn(page).waitFor();
    const resultOf = async (id = runIn(page)) => (await runs(desk.services, { run: id })).result;
    return {
      desk,
      page,
      first,
      resultOf,
      texts: async (id) => (await resultOf(id)).sentences.map(({ text }) => text),
      markdown: async () => (await desk.ask(`/runs/${runIn(page)}/file?format=md&citations=none`)).text(),
    };
  };

/** As another program would fill the clipboard. The browser's own clipboard would tidy the HTML. */
export const paste = (page, { html, text = "" }) =>
  editorIn(page).evaluate(
    (element, { html, text }) => {
      const clipboardData = new DataTransfer();
      if (html) clipboardData.setData("text/html", html);
      clipboardData.setData("text/plain", text);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    },
    { html, text },
  );

/** Selects from the start of some words to the end of others. */
export async function selectBetween(page, first, last) {
  await editorIn(page).focus();
  await editorIn(page).evaluate(
    (element, [first, last]) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const texts = [];
      while (walker.nextNode()) texts.push(walker.currentNode);
      const [from, to] = [first, last].map((words) => texts.find(({ data }) => data.includes(words)));
      getSelection().setBaseAndExtent(from, from.data.indexOf(first), to, to.data.indexOf(last) + last.length);
      document.dispatchEvent(new Event("selectionchange"));
    },
    [first, last],
  );
}

const wordItem = (marker, level, words) =>
  `<p class=MsoListParagraphCxSpMiddle style='text-indent:-18.0pt;mso-list:l${marker === "·" ? 0 : 1} level${level} lfo1'><![if !supportLists]><span
style='font-family:Symbol'><span style='mso-list:Ignore'>${marker}<span style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp;
</span></span></span><![endif]>${words}<o:p></o:p></p>`;

export const FROM_WORD = `<html xmlns:o="urn:schemas-microsoft-com:office:office"><head><style>p.MsoNormal {margin:0cm;}</style></head>
<body lang=EN-GB><!--StartFragment--><h2>Costs<o:p></o:p></h2>
<p class=MsoNormal>It took <b><i>10<sup>6</sup></i></b> rivets and some CO<sub>2</sub>.<o:p></o:p></p>
<p class=MsoNormal><o:p>&nbsp;</o:p></p>
${wordItem("·", 1, "Steel")}${wordItem("·", 2, "<i>Rivets</i>")}${wordItem("·", 1, "Paint")}
<p class=MsoNormal>Then:<br>two steps.</p>
${wordItem("1.", 1, "Scrape")}${wordItem("2.", 1, "Coat")}
<!--EndFragment--></body></html>`;

const docsSpan = (words, style = "font-weight:400") => `<span style="font-size:11pt;${style};">${words}</span>`;

export const FROM_GOOGLE_DOCS = `<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1">
<h2 dir="ltr">${docsSpan("Upkeep")}</h2>
<p dir="ltr">${docsSpan("Some ")}${docsSpan("10", "font-weight:700")}${docsSpan(docsSpan("4", "vertical-align:super"))}${docsSpan(" litres", "font-style:italic")}</p><br>
<ul><li dir="ltr"><p role="presentation">${docsSpan("Arch")}</p></li><ul><li><p>${docsSpan("Top")}</p></li></ul></ul>
<table><tbody><tr><td><p>${docsSpan("Part")}</p></td><td><p>${docsSpan("Coats")}</p></td></tr>
<tr><td><p>${docsSpan("Deck")}</p><p>${docsSpan("and rails")}</p></td><td><p>${docsSpan("3")}</p></td></tr></tbody></table></b>`;
