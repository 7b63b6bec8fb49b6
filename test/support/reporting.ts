import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { refresh } from "../../app/jobs/refresh.ts";
import { write } from "../../app/jobs/write.ts";
import { HONEST, planned } from "./replies.ts";
import { scratch, setUp } from "./team.ts";

// A team that reports facts of the form "Depot A holds 12 vans.", of which the last in the sources is in force.

export const fact = (depot, vans) => `Depot ${depot} holds ${vans} vans.`;
export const reported = (depot, vans) => `There are ${vans} vans at depot ${depot}.`;
export const NO_BOATS = "No depot has boats.";

function factsIn(sources) {
  const facts = new Map();
  for (const [id, text] of Object.entries(sources)) {
    const [, depot, vans] = /^Depot (\w+) holds (\d+) vans/.exec(text) ?? [];
    if (depot) facts.set(depot, { id, vans });
  }
  return facts;
}

const hasBoats = (sources) => Object.values(sources).some((text) => text.includes("boats"));
const claimIn = (text) => /There are (\d+) vans at depot (\w+)\./.exec(text)?.slice(1);

function edits({ draft, sources, problems }) {
  const facts = factsIn(sources);
  const failing = problems.map(({ sentence }) => sentence);
  return Array.from(draft.matchAll(/<(s\d+)> ([^<]*)/g)).flatMap(([, sentence, text]) => {
    const [vans, depot] = claimIn(text) ?? [];
    const now = facts.get(depot);
    if (!failing.includes(sentence)) return [];
    const mended = now && `${reported(depot, now.vans)} [${now.id}]`;
    return vans === now?.vans && !depot ? { sentence, text: "" } : { sentence, text: mended ?? "" };
  });
}

export const reporter = ({ absence = false } = {}) => ({
  ...HONEST,
  planner: () => planned(["How many vans?"]),
  writer(input) {
    if (input.draft) return { edits: edits(input) };
    const sentences = [...factsIn(input.sources)].map(([depot, { id, vans }]) => `${reported(depot, vans)} [${id}]`);
    return [...sentences, ...(absence && !hasBoats(input.sources) ? [NO_BOATS] : [])].join("\n\n");
  },
  judge: ({ sentences, sources }) => ({
    verdicts: sentences.map(({ id, sentence }) => {
      if (sentence === NO_BOATS)
        return { id, reason: "Read.", verdict: hasBoats(sources) ? "contradicted" : "not_stated" };
      const [vans, depot] = claimIn(sentence) ?? [];
      const now = factsIn(sources).get(depot);
      const isTrue = now && sentence === reported(depot, vans) && now.vans === vans;
      return {
        id,
        reason: "So it reads.",
        verdict: isTrue ? "supported" : "contradicted",
        rests_on: now ? [now.id] : [],
      };
    }),
  }),
});

/** A folder of files, each a list of paragraphs, and a team that writes from it. */
export function setUpReport(files, script = reporter(), options = {}) {
  const folder = scratch();
  const save = (name, paragraphs) =>
    writeFileSync(
      join(folder, name),
      paragraphs.map((text, at) => `## Part ${"ABCDEFGHIJ"[at % 10]}\n\n${text}`).join("\n\n"),
    );
  for (const [name, paragraphs] of Object.entries(files)) save(name, paragraphs);
  const made = setUp(script, options);
  return {
    ...made,
    folder,
    save,
    write: (more) =>
      write(made.services, { task: "Report on the vans.", sources: [folder], model: "compatible:scripted", ...more }),
    refresh: ({ run_id }, more) => refresh(made.services, { run: run_id, ...more }),
  };
}

export const textsOf = ({ sentences }) => sentences.map(({ text }) => text);
