import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resume } from "../../app/jobs/resume.ts";
import { translate } from "../../app/jobs/translate.ts";
import { write } from "../../app/jobs/write.ts";
import { ModelError } from "../../src/errors.ts";
import { brokenTranslationRule } from "../../src/translation/rules.ts";
import { plainOf, segmentsOf } from "../../src/translation/segments.ts";
import { BRIDGE, FACTS, NEUTRAL, REWORDED, TASK } from "../support/bridge.ts";
import { drafted, HONEST, paragraph, reworded, rulings, sentence } from "../support/replies.ts";
import { copydesk, standIn } from "../support/servers.ts";
import { scratch, setUp } from "../support/team.ts";

const GERMAN = {
  [NEUTRAL[0]]: "Eine Brücke und ihr Verkehr",
  [REWORDED.p1s1]: "Nach acht Jahren Bauzeit wurde die Harbour Bridge 1932 eröffnet.",
  [REWORDED.p2s1]: "Täglich nutzen 160.000 Fahrzeuge die acht Spuren der Brücke.",
  [FACTS.p1s3]: "Die Stadt bezahlte die Brücke mit einem Darlehen, das 1988 getilgt wurde.",
  "The Harbour Bridge": "Die Harbour Bridge",
  "The bridge": "Die Brücke",
  "It is {1}very{2} old, as {3}this page{4} says.": "Sie ist {1} sehr {2} alt, wie {3}diese Seite{4} sagt.",
  "The mayor called it {1} and ran {2}.": "Der Bürgermeister nannte sie {1} und startete {2}.",
  "Eight lanes": "Acht Spuren",
  Part: "Teil",
  Cost: "Kosten",
  Arch: "Bogen",
  "2.5 million": "2,5 Millionen",
};
const translating =
  (own = {}) =>
  ({ sentences }) => ({ translations: sentences.map(({ id, text }) => ({ id, text: own[text] ?? GERMAN[text] })) });

const bare = (text) => text.replace(/\{\d\}|“.*”|`.*`|\s/g, "");
const faithful = rulings(({ original, translation }) =>
  Object.entries(GERMAN).some(([from, to]) => bare(from) === bare(original) && bare(to) === bare(translation))
    ? "supported"
    : "unsupported",
);
const judge = (input) => (input.sentences[0].original ? faithful : HONEST.judge)(input);
const model = "compatible:scripted";

const DOCUMENT = `---
title: Kept
---
# The bridge

It is **very** old, as [this page](http://127.0.0.1/a_b) says.[^1] The mayor called it
“a *fine* bridge” and ran \`open()\`. [2]

> Quoted words stay as they are.

* Eight lanes

| Part | Cost |
|---|--:|
| Arch | 2.5 million |

\`\`\`js
// A comment stays.
\`\`\`

## References

1. Annual report of the city

[^1]: report.pdf, page 3
`;

test("a document keeps its structure, links, citations, quotations and code", async () => {
  const { services } = setUp({ translator: translating(), judge });
  const result = await translate(services, { text: DOCUMENT, language: "German", model });
  expect(result.final_output).toBe(
    DOCUMENT.replace("The bridge", "Die Brücke")
      .replace("It is **very** old, as [this page]", "Sie ist **sehr** alt, wie [diese Seite]")
      .replace("says.[^1] The mayor called it\n", "sagt.[^1] Der Bürgermeister nannte sie ")
      .replace("and ran", "und startete")
      .replace("Eight lanes", "Acht Spuren")
      .replace("Part | Cost", "Teil | Kosten")
      .replace("Arch | 2.5 million", "Bogen | 2,5 Millionen")
      .replace("References", "Quellen"),
  );
  expect(result.status).toBe("approved");
  expect(result.sentences[1]).toMatchObject({
    verdict: "supported",
    evidence: [{ location: "line 6", quote: "It is very old, as this page says.[1]" }],
  });
});

async function afterWriting(script, input = {}) {
  const writer = () => drafted(paragraph(reworded("p1s1"), sentence(FACTS.p1s3, "p1s3"), reworded("p2s1")));
  const made = setUp({ ...HONEST, writer, judge, ...script });
  return {
    ...made,
    written: await write(made.services, { task: TASK, sources: [BRIDGE], model, run: "first", ...input }),
  };
}

test("a run's translation keeps its evidence", async () => {
  const { services, written } = await afterWriting({ translator: translating() });
  const out = join(scratch(), "de.md");
  const result = await translate(services, { from: "first", language: "de", model, out });
  expect(result.status).toBe("approved");
  expect(result.final_output).toContain(
    `${GERMAN[REWORDED.p1s1]} [1] ${GERMAN[FACTS.p1s3]} [1] ${GERMAN[REWORDED.p2s1]} [2]\n\n## Quellen`,
  );
  expect(result.sentences.map(({ evidence }) => evidence)).toEqual(written.sentences.map(({ evidence }) => evidence));
  expect(readFileSync(out, "utf8")).toContain("Brücke.[^2]");
});

test("a run's quotations stay in the original", async () => {
  const { services } = await afterWriting(
    { translator: translating({ Building: "Bau", Traffic: "Verkehr", Upkeep: "Pflege" }) },
    { model: "none" },
  );
  const { final_output } = await translate(services, { from: "first", language: "de", model });
  expect(final_output).toMatch(/^# Die Harbour Bridge\n/);
  expect(final_output).toContain(`> ${FACTS.p1s1} [1] ${FACTS.p1s2} [1] ${FACTS.p1s3} [1]`);
});

test("a translation is no more approved than the run that it translates", async () => {
  const { services } = await afterWriting(
    { translator: translating(), writer: () => drafted(paragraph(sentence(REWORDED.p1s1))) },
    { sources: [], route: "direct" },
  );
  const result = await translate(services, { run: "first", language: "de", model });
  expect(result.status).toBe("unverified");
  expect(result.final_output).toBe(`# ${GERMAN[NEUTRAL[0]]}\n\n${GERMAN[REWORDED.p1s1]}\n`);
});

test("a changed figure goes back to the translator, whatever the judge would say", async () => {
  const wrong = translating({ [REWORDED.p2s1]: "Täglich nutzen 16.000 Fahrzeuge die acht Spuren der Brücke." });
  const { services, calls } = setUp({ translator: [wrong, translating()], judge });
  const result = await translate(services, { text: `${REWORDED.p1s1} ${REWORDED.p2s1}`, language: "de", model });
  expect(calls.filter(({ role }) => role === "translator")[1].input.sentences).toMatchObject([
    { problem: expect.stringContaining("16000") },
  ]);
  expect(result).toMatchObject({ status: "approved", revisions: 1, final_output: expect.stringContaining("160.000") });
});

test("a translation that keeps failing is not published: its original stays, marked unchecked", async () => {
  const wrong = "Nach acht Jahren Bauzeit wurde die Harbour Bridge 1932 abgerissen.";
  const { services } = await afterWriting({ translator: translating({ [REWORDED.p1s1]: wrong }) });
  const result = await translate(services, { from: "first", language: "de", model });
  expect(result.status).toBe("needs_review");
  expect(result.final_output).toContain(`*Ungeprüft:* ${REWORDED.p1s1}`);
  expect(result.final_output).not.toContain("abgerissen");
  expect(result.removed).toMatchObject([{ text: wrong }]);
});

test.each([
  [
    "a judge that passes everything",
    { judge: rulings(() => "supported") },
    {},
    "compatible:scripted",
    "judge_disqualified",
  ],
  ["rules alone", {}, { judge: "rules" }, "compatible:scripted", undefined],
  [
    "an embedded model",
    { translator: () => ({ translation: GERMAN[REWORDED.p2s1] }) },
    {},
    "local:tiny",
    "language_unsupported",
  ],
])("with %s the sentences are unchecked and the result is not approved", async (_, script, options, name, code) => {
  const { services } = setUp({ translator: translating(), ...script }, { name });
  const result = await translate(services, { text: REWORDED.p2s1, language: "de", model: name, ...options });
  expect(result).toMatchObject({
    status: "needs_review",
    sentences: [{ text: GERMAN[REWORDED.p2s1], verdict: "unchecked" }],
  });
  expect(result.warnings[0]?.code).toBe(code);
});

test("markup in a translation stays text", async () => {
  const { services } = setUp({ translator: translating({ Arch: "<img src=x> | *Bogen* [a](b)", Part: "# Teil" }) });
  const result = await translate(services, { text: "Part\n\n| Arch |\n|-|\n", language: "de", model, judge: "rules" });
  expect(result.final_output).toBe("\\# Teil\n\n| \\<img src=x> \\| \\*Bogen\\* \\[a]\\(b) |\n|-|\n");
});

test("a translation that met an outage resumes without paying again", async () => {
  const outage = () => Promise.reject(new ModelError("Down."));
  const { services } = setUp({ translator: [translating()], judge: [outage, judge] });
  await expect(translate(services, { text: REWORDED.p1s1, language: "de", model, run: "de" })).rejects.toThrow(
    /resume de/,
  );
  expect((await resume(services, { run: "de" })).status).toBe("approved");
});

test.each([
  ["It cost $2.2 billion.", "de", "Es kostete 2,2 Milliarden Dollar.", undefined],
  ["It cost $2.2 billion.", "de", "Es kostete 2,2 Billionen Dollar.", /figure/],
  ["It cost $2.2 billion.", "ja", "22億ドルかかった。", undefined],
  ["It is 1,500 km long.", "de", "Sie ist 1,500 km lang.", /figure 1.5,/],
  ["It began on October 6, 1973.", "de", "Es begann am 6. November 1973.", /date/],
  ["It began on October 6, 1973.", "pl", "Zaczęło się 6 października 1973 roku.", undefined],
  ["It took eight years.", "ja", "8年かかった。", undefined],
  ["It has 3 lanes.", "de", "Sie hat drei Spuren.", undefined],
  ["It has 3 lanes.", "de", "Sie hat 4 Spuren.", /figure 4/],
  ["It has 300 lanes.", "de", "Sie hat viele Spuren.", /300 is missing/],
  ["In the 21st century.", "es", "En el siglo XXI.", undefined],
  ["Run `a` now.", "de", "Jetzt starten.", /\{1\} must occur exactly once/],
  ["NASA called it that.", "de", "NASA called it that.", /not in German/],
  ["It is old.", "de", "Sie ist alt, siehe http://127.0.0.1/x.", /link/],
  [
    "The bridge was opened after many years of work.",
    "de",
    "The bridge was opened after many years of work.",
    /not in German/,
  ],
])("rules on %j in %s as %j", async (original, language, translation, fault) => {
  const broken = await brokenTranslationRule(segmentsOf([original], plainOf)[0], translation, "en", language);
  if (fault) expect(broken).toMatch(fault);
  else expect(broken).toBeUndefined();
});

test("the command translates stdin and a text file, and names what is wrong with its input", async () => {
  const { url } = await standIn({ translator: translating(), judge });
  const options = { env: { COPYDESK_COMPATIBLE_URL: url, COPYDESK_MODEL: "compatible:any" }, cwd: scratch() };
  const piped = copydesk(["translate", "-", "--language", "de"], options);
  piped.child.stdin.end(`${REWORDED.p1s1}\n`);
  expect(await piped).toMatchObject({ code: 0, stdout: `${GERMAN[REWORDED.p1s1]}\n` });

  writeFileSync(join(options.cwd, "a.txt"), `${REWORDED.p1s1.replace(", ", ",\r\n")}\r\n\r\n- Eight lanes\r\n`);
  expect((await copydesk(["translate", "a.txt", "--language", "de"], options)).stdout).toBe(
    `${GERMAN[REWORDED.p1s1]}\r\n\r\n- Acht Spuren\r\n`,
  );
  for (const [args, message] of [
    [["nope", "--language", "de"], /no file or run named "nope"/],
    [["a.txt", "--language", "Elvish"], /not a known language/],
    [["a.txt", "--language", "de", "--model", "none"], /needs a model/],
  ])
    expect(await copydesk(["translate", ...args], options)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
});

test("a translated file is saved as it is in Markdown, and beside its original on the evidence page", async () => {
  const { services } = setUp({ translator: translating(), judge });
  const out = ["de.md", "de.html", "de.docx"].map((name) => join(scratch(), name));
  const { final_output } = await translate(services, { text: DOCUMENT, language: "de", model, out });
  expect(readFileSync(out[0], "utf8")).toBe(final_output);
  expect(readFileSync(out[1], "utf8")).toMatch(/lang="de".*Acht Spuren.*Eight lanes/s);
  expect(readFileSync(out[2]).subarray(0, 2).toString()).toBe("PK");
});

test("served, it reads no stored run and no file outside the roots", async () => {
  const { services } = setUp({}, { served: true, env: { COPYDESK_ROOTS: scratch() } });
  const file = join(scratch(), "private.md");
  writeFileSync(file, "Private.");
  await expect(translate(services, { from: "first", language: "de", model })).rejects.toThrow(/can't read stored runs/);
  await expect(translate(services, { file, language: "de", model })).rejects.toThrow(/COPYDESK_ROOTS/);
});
