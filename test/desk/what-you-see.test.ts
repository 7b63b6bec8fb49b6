import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { labelsFor } from "../../src/text/labels.ts";
import { CHROMIUM } from "../render/browser.ts";
import { unpack } from "../support/forms.ts";
import { drafted, paragraph, reworded, table } from "../support/replies.ts";
import { editorIn, FROM_GOOGLE_DOCS, FROM_WORD, openingWith, paste } from "./editing.ts";
import { inChromium, runIn, saved, withoutPause } from "./support.ts";

const { failed } = labelsFor("");
const KEYS =
  "Enter Enter Shift+Enter Backspace Backspace Delete Tab Shift+Tab Control+b Control+i Control+e Control+z Control+y Control+x Control+c Control+v Control+Alt+1 Control+Alt+3 Control+Shift+7 Control+Shift+8".split(
    " ",
  );
const WORDS = [
  "Gulls nest. ",
  "x",
  " ",
  "\n## Later",
  "\n- ",
  "\n3. ",
  "5 * 3 * 2",
  "**bold** ",
  "a|b",
  "<i>&amp;",
  "1.5",
  "[1]",
  "_",
  "-",
  "東京。",
  "\\",
];
const PASTES = [
  { html: FROM_WORD },
  { html: FROM_GOOGLE_DOCS },
  {
    html: '<table><tr><td colspan="2">Wide</td></tr><tr><td rowspan="2">Tall</td><td>1</td></tr><tr><td>2</td></tr></table>',
  },
  { html: '<ol start="4"><li>Four<blockquote>Said</blockquote></li><li><h3>Five</h3></li></ol><pre>a  *b*\n c</pre>' },
  { html: "<b>bo<i>th</i></b><i> sloped</i>, <code>a_b</code> <a href='https://example.org'>link</a>" },
  { text: "• a\n2) b\n5) c\nx\ty\n1\t" },
  { text: "One *line*.\n\n# Two\tlines" },
];

const share = fc.integer({ min: 0, max: 999 });
const step = fc.oneof(
  fc.record({ caret: share }),
  fc.record({ caret: share, reach: fc.integer({ min: 1, max: 150 }) }),
  { weight: 3, arbitrary: fc.record({ key: fc.constantFrom(...KEYS) }) },
  { weight: 2, arbitrary: fc.record({ words: fc.constantFrom(...WORDS) }) },
  fc.record({ pasted: fc.constantFrom(...PASTES) }),
);

/** Puts the caret so many thousandths into the text, and selects `reach` characters from there. */
function placeCaret(element, { caret, reach = 0 }) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const places = [];
  while (walker.nextNode())
    for (let at = 0; at <= walker.currentNode.length; at++) places.push([walker.currentNode, at]);
  const start = Math.floor((places.length * caret) / 1000);
  getSelection().setBaseAndExtent(...places[start], ...places[Math.min(start + reach, places.length - 1)]);
  document.dispatchEvent(new Event("selectionchange"));
}

/** Each line of some HTML: its kind, its place in a list or a table, and its words. Bold letters get a *, and italic ones a /. */
function linesIn(editor, { html, label }) {
  const root = html ? new DOMParser().parseFromString(html, "text/html").body : editor;
  const lines = new Map();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: parent, data } = walker.currentNode;
    const words = data.replace(new RegExp(`^\\(?${label}[:)]?$`), "").replace(/\s/g, "");
    if (!words) continue;
    const line = parent.closest("td, th") ?? parent.closest("p, li, pre, blockquote, h1, h2, h3, h4, h5, h6");
    const marks = `${parent.closest("strong") ? "*" : ""}${parent.closest("em") ? "/" : ""}`;
    lines.set(line, (lines.get(line) ?? "") + words.replace(/[\p{L}\d]/gu, `$&${marks}`));
  }
  function kindOf(line) {
    if (line.matches("td, th")) return `${line.localName} ${line.cellIndex}`;
    const item = line.matches("li") ? line : line.matches("li > :first-child") && line.parentElement;
    if (item) return item.parentElement.localName;
    return line.localName.replace(/h[2-6]/, "heading");
  }
  return [...lines].map(([line, words]) => ({ kind: kindOf(line), words }));
}

const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&quot;": '"' };
const withoutEmphasis = (words) => words.replace(/[\s*/]/g, "");

describe.skipIf(!CHROMIUM)("what is seen at the desk", () => {
  const opened = openingWith(inChromium());
  const writer = () =>
    drafted(
      paragraph(reworded("p1s1"), reworded("p1s3")),
      `1. ${reworded("p2s1")}`,
      table(["Daily use", "Daily use"], [reworded("p2s2"), reworded("p3s2")]),
    );

  test("after any edits and pastes, the download says what the screen says", async () => {
    const { page, desk } = await opened({ writer });
    const download = (format) => desk.ask(`/runs/${runIn(page)}/file?format=${format}&citations=none`);

    async function take({ caret, reach, key, words, pasted }) {
      await editorIn(page).focus();
      if (caret !== undefined) await editorIn(page).evaluate(placeCaret, { caret, reach });
      if (key) await page.keyboard.press(key);
      if (words) await page.keyboard.type(words);
      if (pasted) await paste(page, pasted);
      // The editor finishes some keys on a short timer.
      await page.clock.runFor(60);
    }
    async function compare(beforeSaving) {
      const screen = await editorIn(page).evaluate(linesIn, { label: failed });
      expect(screen).toEqual(beforeSaving);
      const html = new MarkdownIt().render(await (await download("md")).text());
      expect(await editorIn(page).evaluate(linesIn, { html, label: failed })).toEqual(screen);

      const xml = unpack(Buffer.from(await (await download("docx")).arrayBuffer()))["word/document.xml"];
      const inWord = xml.replace(/<[^>]*>/g, "").replace(/&\w+;/g, (entity) => ENTITIES[entity]);
      const unlabelled = inWord.replace(new RegExp(`\\(${failed}\\)|${failed}:?`, "g"), "");
      expect(withoutEmphasis(unlabelled)).toBe(withoutEmphasis(screen.map(({ words }) => words).join("")));
      expect(await page.locator(".sentence.unchecked").allInnerTexts()).toEqual([]);
    }

    const sittings = fc.array(fc.array(step, { minLength: 8, maxLength: 14 }), { minLength: 2, maxLength: 2 });
    await fc.assert(
      fc.asyncProperty(sittings, async (all) => {
        await page.goto(`${desk.origin}/#/history`);
        await page.goto(`${desk.origin}/#/runs/${await desk.written()}`);
        for (const steps of all) {
          await withoutPause(page, async () => {
            for (const each of [{ caret: 500 }, ...steps]) await take(each);
          });
          const typed = await editorIn(page).evaluate(linesIn, { label: failed });
          await page.clock.fastForward(2000);
          await saved(desk, page);
          await compare(typed);
        }
      }),
      { seed: Number(process.env.SEED ?? 32), numRuns: Number(process.env.RUNS ?? 5), endOnFailure: true },
    );
  });
});
