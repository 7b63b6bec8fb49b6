import { Parser, type Result } from "tap-parser";
import { find, findAll, parseXml } from "../../sources/readers/xml.ts";

export interface TestCase {
  name: string;
  outcome: "passed" | "failed" | "skipped";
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

/** The percentage of lines that ran. */
export function coverageOfLcov(text: string): number | null {
  const hits = Array.from(text.matchAll(/^DA:\d+,(\d+)/gm), ([, count]) => Number(count));
  return hits.length === 0 ? null : Math.round((1000 * hits.filter(Boolean).length) / hits.length) / 10;
}
