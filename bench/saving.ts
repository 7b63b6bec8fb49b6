import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countWords } from "../src/text/words.ts";
import { timeCommand } from "./command.ts";
import type { ReadPrompt } from "./prompts.ts";
import { reworded, startStandIn } from "./stand-in.ts";

const WORDS = 3000;
const TARGET_SECONDS = 2;
const ROUNDS = 5;
const FACTS = { inProse: 150, inTable: 30, ofAParagraph: 5 };

const factAbout = (depot: number): string =>
  `Depot ${depot} shipped ${1000 + 37 * depot} parcels in the third quarter and kept ${20 + depot} vans on the road throughout.`;

/** Each fact has a heading of its own in the source, and so a footnote of its own in the report. */
const source = (): string =>
  Array.from({ length: FACTS.inProse + FACTS.inTable }, (_, at) => `## Site ${at + 1}\n\n${factAbout(at + 1)}`).join(
    "\n\n",
  );

function report({ shown }: ReadPrompt): string {
  const cited = shown.filter(([, text]) => text.startsWith("Depot")).map(([id, text]) => `${reworded(text)} [${id}]`);
  const paragraphs = Array.from({ length: FACTS.inProse / FACTS.ofAParagraph }, (_, at) =>
    cited.slice(at * FACTS.ofAParagraph, (at + 1) * FACTS.ofAParagraph).join(" "),
  );
  const cells = cited.slice(FACTS.inProse);
  const rows = Array.from({ length: cells.length / 2 }, (_, at) => `| ${cells[2 * at]} | ${cells[2 * at + 1]} |`);
  return ["# A briefing", ...paragraphs, ["| North | South |", "|---|---|", ...rows].join("\n")].join("\n\n");
}

function verdicts({ input, shown }: ReadPrompt): object {
  const verdictOn = ({ id, sentence }: ReadPrompt["input"]["sentences"][number]): object => {
    const [from] = shown.find(([, text]) => [text, reworded(text)].includes(sentence)) ?? [];
    if (from) return { id, reason: "So it reads.", verdict: "supported", rests_on: [from] };
    return {
      id,
      reason: "So it reads.",
      verdict: /^(A briefing|North|South)$/.test(sentence) ? "no_claim" : "unsupported",
    };
  };
  return { verdicts: input.sentences.map(verdictOn) };
}

/** Times the whole command that saves a stored, cited report with a table, as Word and as PDF. */
export async function run(): Promise<void> {
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
  const folder = process.env.COPYDESK_HOME ?? "";
  const [home, depots] = [join(folder, "home"), join(folder, "depots.md")];
  writeFileSync(depots, source());
  const model = await startStandIn(0, {
    writer: (prompt) => (prompt.input.draft ? { edits: [] } : report(prompt)),
    judge: verdicts,
  });
  try {
    const args = ["write", "Report on the depots", "-s", depots, "--run", "report", "--json"];
    const { final_output: text } = JSON.parse((await timeCommand(args, home, model)).stdout);
    const words = countWords(text.slice(0, text.lastIndexOf("|")).replace(/\[\^?\d+\]/g, ""));
    if (words < WORDS || !/^\|/m.test(text)) throw new Error("The stand-in's report was cut short.");
    for (const ending of ["docx", "pdf"]) {
      const out = join(folder, `report.${ending}`);
      const times: number[] = [];
      for (let round = 0; round < ROUNDS; round++)
        times.push((await timeCommand(["runs", "report", "--out", out], home, model)).seconds);
      const median = times.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)] ?? Infinity;
      const size = `${words} words, ${Math.round(statSync(out).size / 1000)} kB`;
      console.log(`.${ending}: ${median.toFixed(2)} s, the median of ${ROUNDS} (${size})`);
      if (median >= TARGET_SECONDS) throw new Error(`That is over the target of ${TARGET_SECONDS} seconds.`);
    }
  } finally {
    model.close();
  }
}
