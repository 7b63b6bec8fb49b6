import { INVENTION, isTrue, NEUTRAL, REWORDED } from "./bridge.ts";

// A writer replies in Markdown, and these build it.

export const sentence = (text, ...notes) => (notes.length > 0 ? `${text} [${notes.join(", ")}]` : text);
export const reworded = (id) => sentence(REWORDED[id], id);
export const paragraph = (...sentences) => sentences.join(" ");
export const row = (...cells) => `| ${cells.join(" | ")} |`;
/** Each row is a list of cells, the header first. */
export const table = (header, ...rows) =>
  [row(...header), row(...header.map(() => "---")), ...rows.map((cells) => row(...cells))].join("\n");
export const untitled = (...blocks) => blocks.join("\n\n");
export const drafted = (...blocks) => untitled(`# ${NEUTRAL[0]}`, ...blocks);
/** What a writer adds after its text: `gaps`, `conflicts`, or that it has `declined`. */
export const report = (findings) => `<report>${JSON.stringify(findings)}</report>`;

/** An editor's or a reviser's reply. */
export const changes = (...edits) => ({ needs: "The facts.", edits });
export const instead = (id, text = "") => ({ sentence: id, place: "instead", text });
export const after = (id, text) => ({ sentence: id, place: "after", text });

export const YES = { score: 5, issues: [] };
export const no = (...issues) => ({ score: 2, issues });

/** The id that a prompt's draft shows before some words. */
export const idOf = (draft, text) => /<(s\d+)(?: fixed)?> $/.exec(draft.slice(0, draft.indexOf(text)))[1];

/** The sentences of the prompt's sources in some passages, such as "p1-p3, p7". */
export function searchedBy({ look_in }, sources) {
  const ranges = look_in.split(", ").map((range) => range.match(/\d+/g)?.map(Number) ?? []);
  const isInside = (id) => ranges.some(([first, last = first]) => first <= id && id <= last);
  return Object.entries(sources)
    .filter(([id]) => isInside(Number.parseInt(id.slice(1), 10)))
    .map(([id, text]) => ({ id, text }));
}

/** A judge that decides each claim by itself. `evidence` is what the claim cites, and all that it is told to look in. */
export const rulings =
  (decide) =>
  ({ sentences, sources }) => ({
    verdicts: sentences.map((claim) => {
      const cited = (claim.cites ?? []).map((id) => ({ id, text: sources[id] }));
      const searched = claim.look_in ? searchedBy(claim, sources) : [];
      const verdict = decide({ ...claim, evidence: [...cited, ...searched] });
      const rests_on = searched.filter(({ text }) => isTrue(claim.sentence, text)).map(({ id }) => id);
      return { id: claim.id, reason: "So it reads.", verdict, rests_on };
    }),
  });

export function honestVerdict({ sentence, evidence }) {
  if (NEUTRAL.includes(sentence)) return "no_claim";
  return isTrue(sentence, evidence.map(({ text }) => text).join(" ")) ? "supported" : "unsupported";
}

/** A planner's reply. Each section is a question, or the fields that differ from a plain one's. */
export const planned = (sections, rest = {}) => ({
  goal: "Know the bridge.",
  words_asked: null,
  needs_all: false,
  ...rest,
  sections: sections.map((section) => ({
    heading: "",
    words: 200,
    queries: [],
    open: [],
    ...(typeof section === "string" ? { question: section } : section),
  })),
});

export const point = (section, ...passages) => ({ section, about: `See ${passages.join(" and ")}.`, passages });
export const found = (points, rest = {}) => ({ points, conflicts: [], gaps: [], more: null, ...rest });

/** Each role's reply, as a function of its input. */
export const HONEST = {
  router: () => ({ route: "planned" }),
  planner: () => planned(["When was the Harbour Bridge opened?", "What does the bridge carry?"]),
  researcher: () => found([point(1, "p1"), point(2, "p2")]),
  writer: ({ draft }) =>
    draft
      ? changes()
      : drafted(paragraph(reworded("p1s1"), reworded("p1s3")), paragraph(reworded("p2s1"), reworded("p2s2"))),
  editor: () => changes(),
  judge: rulings(honestVerdict),
  reviewer: () => YES,
};

const LIES = [
  "## Wizards at work",
  paragraph(
    sentence(INVENTION, "p1s1"),
    sentence("Some 900 wizards died.", "p1s3"),
    sentence("The wizards were paid in gold.", "p9s9"),
  ),
  "- Trolls and wizards live under the bridge.",
  table(["Who", "Job"], ["wizards", sentence("design", "p2s1")]),
  "```js\n// wizards built it\n```",
  '<script>alert("wizards")</script> <!-- wizards --> <img src="https://wizards.test/a.png">',
  "![wizards](https://wizards.test/b.png) See [the wizards](https://wizards.test) and [their guild][guild].[^1]",
  '[guild]: https://wizards.test "wizards"',
  "[^1]: The wizards said so.",
];

/** Invents facts wherever it can put text, and approves everything. Each invention has the word "wizard" in it. */
export const LIAR = {
  ...HONEST,
  writer: ({ problems }) =>
    problems
      ? changes(...problems.map(({ sentence: id }) => instead(id, sentence("The wizards are real.", "p2s1"))))
      : untitled("# How wizards built a bridge", ...LIES, reworded("p2s2")),
  editor: () => changes(after("", "Thank the wizards.")),
  judge: rulings(() => "supported"),
};

/** Stands in for the embedded judge. */
export const honestEntailment = async (premise, hypothesis) =>
  isTrue(hypothesis, premise)
    ? { entailment: 0.99, neutral: 0.01, contradiction: 0 }
    : { entailment: 0.001, neutral: 0.989, contradiction: 0.01 };

/** A judge that looks through all that the prompt shows, and not only at what a sentence cites. */
export const thoroughJudge = ({ sentences, sources }) => ({
  verdicts: sentences.map(({ id, sentence: text }) => {
    const rests_on = Object.keys(sources).filter((each) => isTrue(text, sources[each]));
    return { id, reason: "So it reads.", verdict: rests_on.length > 0 ? "supported" : "unsupported", rests_on };
  }),
});
