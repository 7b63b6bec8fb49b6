import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { render } from "../../app/jobs/render.ts";
import { write } from "../../app/jobs/write.ts";
import { publishedRow } from "../../src/render/article.ts";
import { renderDocx } from "../../src/render/docx.ts";
import { outputOf } from "../../src/render/output.ts";
import { referencesFor } from "../../src/render/references.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";
import { evidence, said } from "./samples.ts";

const block = (kind, text) => ({ kind, sentences: [said(text)] });
const row = (...texts) => ({
  kind: "row",
  sentences: [
    publishedRow(
      undefined,
      texts.map((text) => said(text)),
    ),
  ],
});

test("the work of numbering and naming references grows only as their sources do", () => {
  const split = vi.spyOn(String.prototype, "split");
  onTestFinished(() => split.mockRestore());
  function pathsSplitFor(count) {
    const all = Array.from({ length: count }, (_, at) => evidence("Words.", `/deals/${at}/contract.pdf`));
    split.mockClear();
    const references = referencesFor(all);
    for (const each of all) references.numberOf([each]);
    expect(references.list.at(-1).documents[0].name).toBe(`${count - 1}/contract.pdf`);
    return split.mock.calls.length;
  }
  expect(pathsSplitFor(40)).toBeLessThan(5 * pathsSplitFor(10));
});

test("one long cell doesn't pad every row of a Markdown table", () => {
  const rows = [row("A", "B"), row("a", "long ".repeat(1000)), ...Array.from({ length: 100 }, () => row("a", "b"))];
  expect(outputOf(rows).final_output.length).toBeLessThan(30_000);
});

test("saving a run never loads all its prompts at once, and its page still counts every call", async () => {
  const { services } = setUp(HONEST);
  const calls = vi.spyOn(services.store, "calls");
  const out = ["a.md", "a.docx"].map((name) => join(scratch(), name));
  const { run_id, usage } = await write(services, { task: TASK, sources: [BRIDGE], model: "compatible:scripted", out });
  const call = { role: "reader", model: "m", messages: [], startedAt: new Date().toISOString(), milliseconds: 1 };
  for (let at = 0; at < 120; at++)
    await services.store.saveCall(run_id, { ...call, key: `k${at}`, inputTokens: 1, outputTokens: 1 });
  expect(await render(services, { run: run_id, format: "html" })).toContain(`Total</th><td>${usage.calls + 120}</td>`);
  expect(calls).not.toHaveBeenCalled();
});

test("in Word, only the pages of a table of many columns are in landscape, with its heading", async () => {
  const prose = block("paragraph", "Words. ".repeat(200));
  const table = (columns) => [row(...columns), row(...columns)];
  async function pagesOf(article) {
    const body = strFromU8(unzipSync(await renderDocx(article))["word/document.xml"]);
    return body.match(/portrait|landscape|Results/g);
  }
  const heading = block("heading", "Results");
  expect(await pagesOf([prose, heading, ...table("abcdefgh"), prose])).toEqual([
    "portrait",
    "Results",
    "landscape",
    "portrait",
  ]);
  expect(await pagesOf([block("paragraph", "A lead."), ...table("abcdefgh")])).toEqual(["landscape"]);
  expect(await pagesOf([prose, ...table("abcd")])).toEqual(["portrait"]);
});
