import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { changes, found, instead, planned, rulings } from "../support/replies.ts";
import { button, soon } from "./support.ts";

export async function upload(desk, collection, name, content) {
  const response = await fetch(`${desk.origin}/api/collections/${collection}?name=${encodeURIComponent(name)}`, {
    method: "PUT",
    headers: { authorization: `Bearer ${desk.token()}` },
    body: content,
  });
  expect(response.status).toBe(200);
}

/** Makes a collection of files, which are given by name, and gives its id. */
export async function collectionOf(desk, name, files) {
  const { id } = await (await desk.ask("/collections", "POST", { name })).json();
  for (const [file, content] of Object.entries(files)) await upload(desk, id, file, content);
  return id;
}

/** Waits for a run that the desk has started. */
export async function finished(desk, response) {
  const { id } = await response.json();
  await expect.poll(async () => (await (await desk.ask(`/runs/${id}`)).json()).state, soon).not.toBe("running");
  return id;
}

export const writtenFrom = async (desk, collection, task) =>
  finished(desk, await desk.ask("/runs", "POST", { task, collection }));

export async function downloadBy(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), buffer: readFileSync(await file.path()) };
}

export async function handOn(page, name) {
  await button(page, "Hand on…").click();
  return downloadBy(page, name);
}

export const FLOOD = "A flood shut the Bristol depot from 12 to 16 October.";
const pounds = (amount) => `£${Number(amount).toLocaleString("en", { minimumFractionDigits: 2 })}`;

/** A team that reports the sales of examples/sales by region, for October unless it is asked for November. */
export function salesTeam() {
  const earlierRows = new Set();
  /** The rows of the newest query, each as its region and its cited amount. */
  function newRows(sources) {
    const rows = Object.entries(sources).filter(([id, text]) => text.startsWith("region: ") && !earlierRows.has(id));
    for (const [id] of rows) earlierRows.add(id);
    return rows.map(([id, text]) => [/: (\w+)/.exec(text)[1], `${pounds(text.split(": ").at(-1))} [${id}]`]);
  }
  function report(sources) {
    const flood = Object.keys(sources).find((id) => sources[id].includes("flood"));
    const rows = newRows(sources).map((cells) => `| ${cells.join(" | ")} |`);
    const chart = '<chart type="bar" values="Sales">Sales by region</chart>';
    return `# Sales report: October\n\n| Region | Sales |\n|---|---|\n${rows.join("\n")}\n\n${chart}\n\n${FLOOD} [${flood}]`;
  }
  function november(draft, sources) {
    const idBefore = (words) => new RegExp(`<(s\\d+)> ${words}`).exec(draft)[1];
    const cells = newRows(sources).map(([region, cell]) =>
      instead(new RegExp(`${region} \\| <(s\\d+)>`).exec(draft)[1], cell),
    );
    return changes(instead(idBefore("Sales report"), "Sales report: November"), ...cells, instead(idBefore("A flood")));
  }
  return {
    planner: () => planned(["What were the sales by region?"]),
    researcher(input) {
      const month = JSON.stringify(input).includes("for November") ? "11" : "10";
      const period = `date >= '2026-${month}-01' AND date < '2026-${Number(month) + 1}-01'`;
      const sql = `SELECT region, sum(net_gbp) AS sales FROM orders WHERE status = 'Invoiced' AND ${period} GROUP BY region`;
      return found([], { sql: [{ section: 1, about: "By region", sql }] });
    },
    writer: ({ draft, sources }) => (draft ? november(draft, sources) : report(sources)),
    judge: rulings(({ sentence }) => {
      if (sentence === FLOOD || /^£[\d,.]+$/.test(sentence)) return "supported";
      return /^(Sales.{0,18}|Region|North|South|East|West)$/.test(sentence) ? "no_claim" : "unsupported";
    }),
  };
}
