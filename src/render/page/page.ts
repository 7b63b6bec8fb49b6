import { isHeading } from "../../document/draft.ts";
import { WriteResult } from "../../result.ts";
import { shortName, withoutFolders } from "../../sources/names.ts";
import { labelsFor } from "../../text/labels.ts";
import type { PublishedSentence } from "../article.ts";
import { hasAnswers, publishedLeaves } from "../article.ts";
import { layoutOf, MANY_COLUMNS, referencesIn } from "../layout.ts";
import type { PageRecord, RunRecord } from "../record.ts";
import type { CitedDocument, References } from "../references.ts";
import { counted, STATUSES } from "../words.ts";
import { inlined } from "./assets.ts";
import { badge } from "./badges.ts";
import { chartDrawerFor, type DrawChart } from "./charts.ts";
import { card, sourceName } from "./evidence.ts";
import { findingsOf, type Part } from "./findings.ts";
import { type Content, type Html, html } from "./html.ts";
import { panelOf } from "./panel.ts";
import { roundsOf } from "./rounds.ts";
import { type CardIds, textOf } from "./text.ts";
import { costOf, timelineOf } from "./timeline.ts";

const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

const hasCard = ({ text, by, evidence, original, finding, answer }: PublishedSentence): boolean =>
  text !== "" &&
  (by !== null || evidence.length > 0 || original !== undefined || finding !== undefined || answer !== undefined);

function headOf({ result, job, createdAt }: RunRecord, findings: readonly Part[]): Html {
  const links = findings.flatMap(({ id, noun = "", entries }) =>
    entries.length > 0 ? html` <a href="#${id}">${counted(entries.length, noun)}</a>` : [],
  );
  return html`<header>
    <p class="masthead"><b>Copydesk</b> <span>${job} · <bdi>${result.run_id}</bdi>${result.parent && html`, from <bdi>${result.parent}</bdi>`} · ${DATE.format(new Date(createdAt))}</span></p>
    <div class="status ${result.status}">
      <p>${badge(result.status, STATUSES[result.status])}</p>
      <p class="summary">${result.summary}${links}</p>
    </div>
  </header>`;
}

/** The text, or the checked documents, or else the task and what waits. Adds what it cites to `references`. */
function articleOf(record: RunRecord, ids: CardIds, references: References, draw: DrawChart): Content {
  const { result, article = [], documents, language, writtenIn } = record;
  if (documents) {
    return [
      html`<h1 class="unseen" lang="en">Check report</h1>`,
      documents.map(
        (each) =>
          html`<section class="document"><h2 class="file"><bdi>${shortName(
            each.file,
            documents.map(({ file }) => file),
          )}</bdi></h2>
            ${textOf(layoutOf(each.article, { language }, references).sections, ids, draw, 2)}</section>`,
      ),
      html`<p class="small" lang="en">This is the text as it was read. What was skipped is not shown here.</p>`,
    ];
  }
  const title = withoutFolders(record.title);
  // A text that has no title, such as an email, is given none: its task stands above it as a note.
  const task = !article.some(({ kind }) => kind === "title") && html`<h1 class="task" dir="auto">${title}</h1>`;
  if (article.length > 0)
    return [task, textOf(layoutOf(article, { language, writtenIn }, references).sections, ids, draw)];
  const heading = html`<h1 class="level-1" dir="auto">${title}</h1>`;
  const outline = WriteResult.safeParse(result).data?.outline ?? [];
  if (outline.length === 0) return [heading, html`<p class="absent" lang="en">No text was published.</p>`];
  return html`${heading}<p class="absent" lang="en">Nothing is written yet. This is the plan.</p>
    <ol dir="auto">${outline.map((part) => html`<li>${part}</li>`)}</ol>`;
}

const cited = ({ source, about, name, places }: CitedDocument): Html =>
  html`<p>${about && html`<bdi>${about}</bdi>, `}${sourceName(source, name)} <bdi class="place">${places}</bdi></p>`;

function sourcesOf({ list }: References, language: string | undefined): Content {
  const items = list.map(
    ({ documents, working }) =>
      html`<li>${documents.map(cited)}${working && html` <span class="working">${working.replaceAll("`", "")}</span>`}</li>`,
  );
  return (
    items.length > 0 &&
    html`<section class="sources"><h2 class="eyebrow" dir="auto">${labelsFor(language).sources}</h2><ol>${items}</ol></section>`
  );
}

const section = ({ id, name, about }: Omit<Part, "entries">, content: Content): Html =>
  html`<section class="part" id="${id}"><div class="lead"><h2>${name}</h2><p>${about}</p></div>${content}</section>`;

const listed = ({ entries, ...part }: Part): Content =>
  entries.length > 0 &&
  section(part, html`<div>${entries.map((entry) => html`<div class="entry">${entry}</div>`)}</div>`);

/** The evidence page: one file, which asks for no other and can run no script but its own. */
export async function renderPage(record: PageRecord): Promise<string> {
  const { result, article = [], documents, language, writtenIn, steps, calls, drafts } = record;
  const [style, script] = await Promise.all([
    inlined("base.css", "article.css", "evidence.css", "card.css", "phone.css", "parts.css", "print.css", "broad.css"),
    inlined("page.js"),
  ]);
  const whole = documents?.flatMap((each) => each.article) ?? article;
  const sentences = publishedLeaves(whole);
  const ids: CardIds = new Map(sentences.filter(hasCard).map((sentence, at) => [sentence, `e${at + 1}`]));
  const headings = new Set(publishedLeaves(whole.filter((block) => isHeading(block) || block.kind === "chart")));
  const references = referencesIn(whole);
  const text = articleOf(record, ids, references, await chartDrawerFor(whole));
  const cards = [...ids].map(([sentence, id]) => card(sentence, id, references, writtenIn));
  const isBroad =
    hasAnswers(whole) || whole.some(({ sentences }) => (sentences[0]?.cells?.length ?? 0) >= MANY_COLUMNS);
  const findings = findingsOf(result);
  const title = article.find(({ kind }) => kind === "title")?.sentences[0]?.text ?? withoutFolders(record.title);
  const evidence = { id: "evidence", name: "Evidence", about: "Each sentence, its verdict and what it rests on." };

  return html`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${style.hash}; script-src ${script.hash}; img-src data:; base-uri 'none'; form-action 'none'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="x-dns-prefetch-control" content="off">
    <link rel="icon" href="data:,">
    <title>${title}</title>
    <style>${style}</style>
    </head>
    <body${isBroad && html` class="broad"`}>
    ${headOf(record, findings)}
    <main>
      <div class="spread">
        <article lang="${writtenIn}">${text}${sourcesOf(references, language)}</article>
        ${ids.size > 0 && panelOf(ids, headings)}
      </div>
      ${findings.map(listed)}
      ${cards.length > 0 && section(evidence, html`<ol class="cards">${cards}</ol>`)}
      ${[roundsOf(drafts), timelineOf(steps, calls), costOf(calls)].map(listed)}
    </main>
    <footer>${cards.length > 0 && "A judge can pass a wrong sentence, and a source can be wrong. "}Made with Copydesk.</footer>
    <script type="module">${script}</script>
    </body>
    </html>
  `.markup;
}
