import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { render } from "../../app/jobs/render.ts";
import { write } from "../../app/jobs/write.ts";
import { ABSENCE, FINDS_AN_ABSENCE, SEVEN_SOURCES } from "../support/absence.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

describe.each([
  ["one source", [BRIDGE], "bridge.md, read whole to confirm the absence"],
  ["many sources", SEVEN_SOURCES, "all 7 sources, read whole to confirm the absence"],
])("an absence from %s", (_, sources, reference) => {
  async function written() {
    const { services } = setUp({ ...HONEST, ...FINDS_AN_ABSENCE });
    const result = await write(services, { task: TASK, sources, model: "compatible:scripted" });
    expect(result.status).toBe("approved");
    return { result, as: (format, options) => render(services, { run: result.run_id, format, ...options }) };
  }

  test("has a reference in Markdown that says why it names no place, and no mark in a clean copy", async () => {
    const { result, as } = await written();
    expect(result.final_output).toContain(`${ABSENCE} [2]`);
    expect(result.final_output).toMatch(new RegExp(`^2\\. .*${reference}$`, "m"));
    expect(await as("md")).toMatch(new RegExp(`^\\[\\^2\\]: .*${reference}$`, "m"));
    expect(await as("md", { citations: "none" })).toContain(`${ABSENCE} Each day`);
  });

  test("has that footnote in Word, with no empty quotation", async () => {
    const parts = unzipSync(await (await written()).as("docx"));
    const footnotes = strFromU8(parts["word/footnotes.xml"]).replace(/<[^>]+>/g, "");
    expect(footnotes).toContain(`${reference}.`);
    expect(footnotes).not.toContain("“”");
  });

  test("is explained on its card of the evidence page, with no empty quotation", async () => {
    const page = await (await written()).as("html");
    const [card] = /<li class="card not_stated".*?<\/li>/s.exec(page);
    for (const words of ["Absence confirmed", "nothing to quote", "read whole"]) expect(card).toContain(words);
    expect(card).not.toContain("<blockquote");
    expect(page).toContain("3 sentences · 1 source<");
  });
});
