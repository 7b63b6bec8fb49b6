import { expect, test } from "vitest";
import { scoreFindings } from "../../bench/planted.ts";

const TEXT = "# Fees\n\nThe fee is $5. It is due in May.\n\n| Alder | 90 days |\n";

function judged(text: string, verdict: string) {
  const start = TEXT.indexOf(text);
  return { text, start, end: start + text.length, verdict, reason: "", failed: verdict === "contradicted" };
}

const planted = (quote: string) => [{ kind: "replaced_term", quote, truth: "" }];

test("an error is found only if its own sentence fails, and headings are not true sentences", () => {
  const heading = judged("Fees", "no_claim");
  const due = judged("It is due in May.", "contradicted");
  const missed = scoreFindings(TEXT, planted("$5"), [heading, judged("The fee is $5.", "supported"), due]);
  expect(missed.errors).toMatchObject([{ found: false }]);
  expect(missed.trueSentences).toEqual([due]);
  const found = scoreFindings(TEXT, planted("$5"), [judged("The fee is $5.", "contradicted")]);
  expect(found.errors).toMatchObject([{ found: true }]);
});

test("a row counts by its cells if it has them, and otherwise as a whole", () => {
  const row = judged("Alder | 90 days", "contradicted");
  const name = judged("Alder", "contradicted");
  const byCell = scoreFindings(TEXT, planted("90 days"), [{ ...row, cells: [name, judged("90 days", "supported")] }]);
  expect(byCell).toMatchObject({ errors: [{ found: false }], trueSentences: [name] });
  expect(scoreFindings(TEXT, planted("90 days"), [row])).toMatchObject({
    errors: [{ found: true }],
    trueSentences: [],
  });
});

test("a quote that is not in its text exactly once is refused", () => {
  const findings = [judged("The fee is $5.", "contradicted")];
  expect(() => scoreFindings(TEXT, planted("$6"), findings)).toThrow("must occur once");
  expect(() => scoreFindings(TEXT, planted(" is "), findings)).toThrow("must occur once");
});
