import { describe, expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { runs } from "../../app/jobs/runs.ts";
import { write } from "../../app/jobs/write.ts";
import { blankPicture, picturedPdf } from "../support/pictures.ts";
import { answer, provider } from "../support/providers.ts";
import { HONEST, YES } from "../support/replies.ts";

const FILLER = Array.from(
  { length: 6 },
  () => "The tenant keeps the premises clean and in good repair throughout the term.",
);
const MISREAD = "The monthly rent is 1,950 euros.";
const SHOWN = "The monthly rent is 1,450 euros.";
const lease = async () => ({ name: "lease.pdf", bytes: await picturedPdf([MISREAD, ...FILLER], { invisible: true }) });

/** Judges a text by the words that were read, and a page by what it shows. */
const judgeOf =
  (shown) =>
  ({ pages, sentences, sources }) => ({
    verdicts: sentences.map(({ id, sentence }) => {
      if (pages)
        return {
          id,
          page_says: shown,
          reason: `The page says: ${shown}`,
          verdict: sentence === shown ? "shown" : "contradicted",
        };
      const rests_on = Object.keys(sources).filter((each) => sources[each] === sentence);
      if (rests_on.length > 0) return { id, reason: "So it reads.", verdict: "supported", rests_on };
      return { id, reason: "The source says otherwise.", verdict: "contradicted", rests_on: ["p1s1"] };
    }),
  });

const PNG = /^iVBOR[\w+/=]{500,}$/;
const PNG_URL = /^data:image\/png;base64,iVBOR[\w+/=]{500,}$/;
const asImageUrl = ({ messages }) =>
  expect(messages.at(-1).content[1]).toEqual({
    type: "image_url",
    image_url: { url: expect.stringMatching(PNG_URL) },
  });

const PICTURE_IN = {
  "openai:": ({ input }) =>
    expect(input.at(-1).content[1]).toMatchObject({ type: "input_image", image_url: expect.stringMatching(PNG_URL) }),
  "anthropic:": ({ messages }) =>
    expect(messages[0].content[1]).toEqual({
      type: "image",
      source: { type: "base64", media_type: "image/png", data: expect.stringMatching(PNG) },
    }),
  "gemini:": asImageUrl,
  "openrouter:": asImageUrl,
  "azure:mine": asImageUrl,
  "compatible:mine": asImageUrl,
  "ollama:mine": ({ messages }) =>
    expect(messages.flatMap(({ images = [] }) => images)).toEqual([expect.stringMatching(PNG)]),
};

const hasPicture = ({ body }) => JSON.stringify(body).includes("iVBOR");

async function checked(
  text,
  model,
  { env = {}, capabilities = ["vision"], intercept = () => false, shown = SHOWN } = {},
) {
  const server = (call, response) =>
    call.path === "/api/show" ? answer(response, { capabilities }) : intercept(call, response);
  const { services, requests } = await provider(server, env, { judge: judgeOf(shown) });
  const result = await check(services, { text, sources: [await lease()], model });
  return { result, services, withPictures: requests.filter(hasPicture) };
}

describe("the page has the last word", () => {
  test.each(Object.keys(PICTURE_IN))(
    "%s is shown the page, and a figure that only the text layer has fails",
    async (model) => {
      const env = model.startsWith("compatible") ? { COPYDESK_PICTURES: "on" } : {};
      const { result, withPictures } = await checked(MISREAD, model, { env });
      expect(withPictures).toHaveLength(1);
      PICTURE_IN[model](withPictures[0].body);
      expect(result.status).toBe("needs_review");
      expect(result.sentences[0]).toMatchObject({
        verdict: "contradicted",
        evidence: [{ quote: SHOWN, location: "page 1, read by a model from the picture" }],
      });
    },
  );

  test("a figure that the page shows passes, though it was misread", async () => {
    const { result } = await checked(SHOWN, "openai:");
    expect(result).toMatchObject({
      status: "approved",
      sentences: [{ verdict: "supported", evidence: [{ quote: SHOWN }] }],
    });
  });

  test("so does a name", async () => {
    const [read, shown] = ["The tenant is Ada Miller.", "The tenant is Ada Müller."];
    const { services } = await provider(undefined, {}, { judge: judgeOf(shown) });
    const sources = [{ name: "lease.pdf", bytes: await picturedPdf([read, ...FILLER], { invisible: true }) }];
    expect((await check(services, { text: shown, sources, model: "openai:" })).status).toBe("approved");
  });

  test("a judge can't pass a figure that its own reading of the page lacks", async () => {
    const agrees = (input) => ({
      verdicts: judgeOf(SHOWN)(input).verdicts.map((each) => (input.pages ? { ...each, verdict: "shown" } : each)),
    });
    const { services } = await provider(undefined, {}, { judge: agrees });
    const result = await check(services, {
      text: "The monthly rent is 990 euros.",
      sources: [await lease()],
      model: "openai:",
    });
    expect(result.sentences[0].verdict).toBe("contradicted");
  });

  test.each([
    ["compatible:mine", {}],
    ["ollama:mine", { capabilities: ["completion"] }],
    ["openai:", { env: { COPYDESK_PICTURES: "off" } }],
  ])("%s gets no picture with %j, and judges the text alone", async (model, options) => {
    const { result, withPictures } = await checked(MISREAD, model, options);
    expect([withPictures.length, result.status]).toEqual([0, "approved"]);
  });

  test("a model that refuses the picture works without, and the run says so", async () => {
    const refusal = { error: { message: "No endpoints found that support image input" } };
    const intercept = (call, response) => hasPicture(call) && answer(response, refusal, 404);
    const { result } = await checked(MISREAD, "openrouter:text-only", { intercept });
    expect(result.sentences[0].verdict).toBe("supported");
    expect(result.warnings.map(({ code }) => code)).toContain("pictures_refused");
  });

  test("no picture is sent for a sentence without a figure, or kept in the call log", async () => {
    expect((await checked(FILLER[0], "openai:")).withPictures).toEqual([]);
    const { services, result } = await checked(MISREAD, "openai:");
    expect(JSON.stringify(await services.store.calls(result.run_id))).not.toContain("iVBOR");
  });
});

describe("a model reads what OCR can't", () => {
  const READING = "Die Miete beträgt 1450 Euro.";
  const roles = (reading, shown = READING) => ({
    ...HONEST,
    researcher: () => reading,
    writer: ({ draft, sources }) =>
      draft ? { edits: [] } : `${READING} [${Object.keys(sources).find((id) => sources[id] === READING)}]`,
    judge: judgeOf(shown),
    reviewer: () => YES,
  });
  const scan = { name: "miete.png", bytes: blankPicture() };
  const ask = (services, sources, model = "openai:") =>
    write(services, { task: "Wie hoch ist die Miete?", sources, model });

  test("a scan is read from its picture, the evidence says so, and the judge sees that picture", async () => {
    const { services, requests } = await provider(undefined, {}, roles(READING));
    const result = await ask(services, [scan]);
    expect(result).toMatchObject({ status: "approved", warnings: [] });
    expect(result.sentences[0].evidence).toMatchObject([
      { source: "miete.png", location: "read by a model from the picture" },
    ]);
    expect(requests.filter(hasPicture).map(({ role }) => role)).toEqual(["researcher", "judge"]);

    await ask(services, [scan]);
    expect(requests.filter(({ role }) => role === "researcher")).toHaveLength(1);
  });

  test("what the reading made up is not published", async () => {
    const { services } = await provider(undefined, {}, roles(READING, "Die Miete beträgt 990 Euro."));
    expect((await ask(services, [scan])).final_output).not.toContain("1450");
  });

  test("a chart's reading joins the text of its page, and its warning goes", async () => {
    const { services } = await provider(undefined, {}, roles(READING));
    const report = { name: "report.pdf", bytes: await picturedPdf(FILLER, { share: 0.3 }) };
    const result = await ask(services, [report]);
    expect(result.sentences[0].evidence[0].location).toBe("page 1, read by a model from the picture");
    expect(result.warnings).toEqual([]);
  });

  test("a model that takes no pictures is told that nothing could be read", async () => {
    const { services, requests } = await provider(undefined, {}, roles(READING));
    await expect(ask(services, [scan], "compatible:mine")).rejects.toThrow(
      "No source could be read. miete.png: scanned",
    );
    expect(requests).toEqual([]);
  });

  test("deleting the run deletes the picture and its reading", async () => {
    const { services } = await provider(undefined, {}, roles(READING));
    await ask(services, [{ name: "other.md", text: READING }]);
    const { run_id } = await ask(services, [{ name: "miete.png", bytes: blankPicture("#eed") }]);
    await runs(services, { run: run_id, delete: true });
    const keys = await services.database.query("SELECT key FROM texts");
    expect(keys.filter(({ key }) => /\.(?:bytes|picture|read)\b/.test(key))).toEqual([]);
  });
});
