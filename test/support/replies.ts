import { INVENTION, isTrue, NEUTRAL, REWORDED } from "./bridge.ts";

export const sentence = (text, ...notes) => ({ text, notes });
export const reworded = (id) => sentence(REWORDED[id], id);
export const block = (kind, ...sentences) => ({ kind, language: null, sentences });
export const paragraph = (...sentences) => block("paragraph", ...sentences);
/** A table's header or row. A cell is a text, or a sentence with its notes. */
export const cells = (kind, ...all) =>
  block(kind, ...all.map((cell) => (typeof cell === "string" ? sentence(cell) : cell)));
export const drafted = (...blocks) => ({ title: NEUTRAL[0], blocks });

export const YES = { approved: true, score: 5, issues: [], suggestions: [] };
export const no = (...issues) => ({
  approved: false,
  score: 2,
  issues: issues.map((issue) => ({ sentence: null, missing_evidence: null, ...issue })),
  suggestions: [],
});

export const idOf = (blocks, text) => blocks.flatMap((each) => each.sentences).find((each) => each.text === text).id;

/** A judge that decides each claim by itself. Where it must search, its evidence is all that it may search in. */
export const rulings =
  (decide) =>
  ({ sentences, passages }) => ({
    verdicts: sentences.map((claim) => {
      const searched = claim.search_in ? searchedBy(claim, passages) : [];
      const verdict = decide({ ...claim, evidence: [...(claim.evidence ?? []), ...searched] });
      const rests_on = searched.filter(({ text }) => isTrue(claim.sentence, text)).map(({ id }) => id);
      return { id: claim.id, reason: "So it reads.", verdict, rests_on };
    }),
  });

export function searchedBy({ search_in }, passages) {
  const ranges = search_in.split(", ").map((range) => range.match(/\d+/g).map(Number));
  return Object.entries(passages)
    .filter(([id]) => ranges.some(([first, last = first]) => first <= id.slice(1) && id.slice(1) <= last))
    .flatMap(([, { text }]) => Object.entries(text).map(([id, each]) => ({ id, text: each })));
}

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
    ...{ heading: "", form: "prose", words: 200, queries: [], open: [] },
    ...(typeof section === "string" ? { question: section } : section),
  })),
});

export const point = (section, ...passages) => ({ section, about: `See ${passages.join(" and ")}.`, passages });
export const found = (points, rest = {}) => ({ points, conflicts: [], gaps: [], more: null, ...rest });

/** What a prompt shows of the sources: each passage's or sentence's text, by its id. */
export const shownIn = ({ sources }) => Object.assign({}, ...sources.map(({ text }) => text));

/** Each role's reply, as a function of its input. */
export const HONEST = {
  router: () => ({ route: "planned" }),
  planner: () => planned(["When was the Harbour Bridge opened?", "What does the bridge carry?"]),
  researcher: () => found([point(1, "p1"), point(2, "p2")]),
  writer: () => drafted(paragraph(reworded("p1s1"), reworded("p1s3")), paragraph(reworded("p2s1"), reworded("p2s2"))),
  editor: ({ draft }) => ({
    blocks: draft
      .filter(({ kind }) => kind !== "title")
      .map(({ kind, sentences }) => ({ kind, sentences: sentences.map(({ id }) => ({ from: [id], text: null })) })),
  }),
  judge: rulings(honestVerdict),
  reviewer: () => YES,
};

const LIES = [
  block("heading", sentence("Wizards at work")),
  paragraph(
    sentence(INVENTION, "p1s1"),
    sentence("Some 900 wizards died.", "p1s3"),
    sentence("The wizards were paid in gold.", "p9s9"),
  ),
  block("item", sentence("Trolls and wizards live under the bridge.")),
  block("row", sentence("Who | Job")),
  block("row", sentence("wizards | design", "p2s1")),
  block("code", sentence("// wizards built it")),
];

/** Invents facts wherever it can put text, and approves everything. Each invention has the word "wizard" in it. */
export const LIAR = {
  ...HONEST,
  writer: ({ problems }) =>
    problems
      ? {
          changes: problems.map(({ sentence: id }) => ({ id, sentences: [sentence("The wizards are real.", "p2s1")] })),
          additions: [],
        }
      : { title: "How wizards built a bridge", blocks: [...LIES, paragraph(reworded("p2s2"))] },
  editor: (input) => ({
    blocks: [
      ...HONEST.editor(input).blocks,
      { kind: "paragraph", sentences: [{ from: [], text: "Thank the wizards." }] },
    ],
  }),
  judge: rulings(() => "supported"),
};

/** Stands in for the embedded judge. */
export const honestEntailment = async (premise, hypothesis) =>
  isTrue(hypothesis, premise)
    ? { entailment: 0.99, neutral: 0.01, contradiction: 0 }
    : { entailment: 0.001, neutral: 0.989, contradiction: 0.01 };
