import { Parser, type Result } from "tap-parser";
import { z } from "zod";
import { find, findAll, parseXml } from "../../sources/readers/xml.ts";

const TestCase = z.object({
  name: z.string(),
  outcome: z.enum(["passed", "failed", "skipped"]),
  /** A failure of a file, a hook or the whole run. Once it is mended, no result has its name. */
  isOutsideTests: z.boolean().optional(),
});
export type TestCase = z.infer<typeof TestCase>;

const JestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      assertionResults: z.array(
        z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() }),
      ),
    }),
  ),
});

/** One that a killed command left unfinished is no report. */
function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** From runners/vitest-reporter.ts. */
export const casesOfVitest = (text: string): TestCase[] => z.array(TestCase).safeParse(jsonOf(text)).data ?? [];

/** From `jest --json`. */
export function casesOfJest(text: string): TestCase[] {
  return (JestReport.safeParse(jsonOf(text)).data?.testResults ?? []).flatMap((file): TestCase[] => {
    const cases = file.assertionResults.map(
      ({ ancestorTitles, title, status }): TestCase => ({
        name: [file.name, ...ancestorTitles, title].join(" > "),
        outcome: status === "passed" || status === "failed" ? status : "skipped",
      }),
    );
    const isUnexplained = file.status === "failed" && !cases.some(({ outcome }) => outcome === "failed");
    return isUnexplained ? [...cases, { name: file.name, outcome: "failed", isOutsideTests: true }] : cases;
  });
}

export function casesOfTap(output: string): TestCase[] {
  const cases: TestCase[] = [];
  if (!/^(?:TAP version \d+|1\.\.\d+)/m.test(output)) return cases;
  new Parser()
    .on("result", ({ fullname, ok, skip, todo }: Result) =>
      cases.push({ name: fullname, outcome: skip || todo ? "skipped" : ok ? "passed" : "failed" }),
    )
    .end(output);
  return cases;
}

export function casesOfJunit(text: string): TestCase[] {
  const { 1: root, index = 0 } = /<(testsuites?)[\s>]/.exec(text) ?? { 1: "", index: 0 };
  // One that a killed command left unfinished is no report.
  const end = text.lastIndexOf(`</${root}>`);
  const xml = root && end > index ? `${text.slice(index, end)}</${root}>` : "";
  return findAll(parseXml(xml), "testcase").map((test) => ({
    name: [test.attributes.classname, test.attributes.name].filter(Boolean).join(" > "),
    outcome: find(test, "skipped") ? "skipped" : find(test, "failure") || find(test, "error") ? "failed" : "passed",
  }));
}

/**
 * Adds the cases that `known` lacks. A reporter of the user's tells of the same tests under other names, which end with
 * the same title; but it may also be that of another runner in the command.
 */
export function withOtherCases(known: readonly TestCase[], others: readonly TestCase[]): TestCase[] {
  const keyOf = ({ name, outcome }: TestCase): string => `${outcome} ${name.trim().split(/[\s/]/).at(-1)}`;
  const titles = new Map<string, string[]>();
  for (const each of known) {
    const alike = titles.get(keyOf(each)) ?? [];
    alike.push(
      each.name
        .trim()
        .split(/ > |\//)
        .at(-1) ?? "",
    );
    titles.set(keyOf(each), alike);
  }
  const unknown = others.filter((other) => {
    const alike = titles.get(keyOf(other)) ?? [];
    const at = alike.findIndex((title) => other.name.trim().endsWith(title));
    if (at >= 0) alike.splice(at, 1);
    return at < 0;
  });
  return [...known, ...unknown];
}

/** The percentage of lines that ran. */
export function coverageOfLcov(text: string): number | null {
  const hits = Array.from(text.matchAll(/^DA:\d+,(\d+)/gm), ([, count]) => Number(count));
  return hits.length === 0 ? null : Math.round((1000 * hits.filter(Boolean).length) / hits.length) / 10;
}
