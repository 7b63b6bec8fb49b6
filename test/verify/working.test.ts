import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { render } from "../../app/jobs/render.ts";
import { write } from "../../app/jobs/write.ts";
import { leafFindings } from "../../src/result.ts";
import { HONEST, searchedBy, table, untitled } from "../support/replies.ts";
import { setUp } from "../support/team.ts";
import { ACCOUNTS, at, NOTES } from "./accounts.ts";

test("the working is shown in every format, and `check` passes the published text again", async () => {
  const [SUM, CHANGE] = ["North and South have 200 staff.", "+4 points"];
  const formulas = { [SUM]: [`${at("120")} + ${at("80", "80 staff")}`], [CHANGE]: [`${at("41%")} - ${at("37%")}`] };
  const own = (text) => `${text} [= ${formulas[text][0]}]`;
  const writer = () => untitled(own(SUM), table(["Measure", "Change"], ["Margin", own(CHANGE)]));
  // In a check it is the judge that proposes the formula, here from what the footnote says.
  const judge = ({ sentences, sources }) => ({
    verdicts: sentences.map((claim) => {
      const text = [SUM, CHANGE].find((each) => claim.sentence.endsWith(each));
      const isLabel = ["Measure", "Change", "Margin"].includes(claim.sentence);
      const proposes = claim.its_footnote_says && searchedBy(claim, sources).length > 0;
      const holds = text || NOTES.some((note) => note.text === claim.sentence);
      return {
        id: claim.id,
        reason: "So.",
        verdict: isLabel ? "no_claim" : holds ? "supported" : "unsupported",
        formulas: proposes ? formulas[text] : [],
      };
    }),
  });
  const { services } = setUp({ ...HONEST, writer, judge });
  const common = { sources: [{ name: "accounts.md", text: ACCOUNTS }], model: "compatible:m" };
  const result = await write(services, { task: "Sum up", ...common });
  expect(result).toMatchObject({ status: "approved", removed: [] });
  expect(result.sentences[0].calculation).toMatchObject({
    working: "120 + 80 = 200",
    operands: [
      { text: "120", quote: "North has 120 staff." },
      { text: "80", location: expect.stringContaining("Sites, line") },
    ],
  });
  const [run, markdown] = [result.run_id, await render(services, { run: result.run_id, format: "md" })];
  const word = strFromU8(unzipSync(await render(services, { run, format: "docx" }))["word/footnotes.xml"]);
  for (const output of [result.final_output, markdown, word, await render(services, { run, format: "html" })])
    expect(output).toContain("41% − 37% = 4");
  for (const text of [markdown, result.final_output]) {
    const { status, sentences } = await check(services, { text, ...common });
    expect([status, leafFindings(sentences).flatMap(({ calculation }) => calculation?.working ?? [])]).toEqual([
      "approved",
      ["120 + 80 = 200", "41% − 37% = 4"],
    ]);
  }
});
