import { formMapper } from "../support/questions.ts";

export const POLICY = {
  name: "policy.md",
  text: `# Security policy

Norvale is certified to ISO/IEC 27001:2022.

Access rights are reviewed quarterly.

The recovery time objective is 8 hours.

An external penetration test is carried out annually.`,
};

export const NO_RPO = "The RPO is not stated.";

/** For each question: the words of the source that decide it, the choice from its list, and the answer in words. */
export const ANSWERS = {
  "Are you ISO 27001 certified?": { words: "27001:2022", choice: "Yes" },
  "How often are access rights reviewed?": { words: "quarterly", text: "Access rights are reviewed quarterly." },
  "State your RTO and RPO.": { words: "recovery time", text: "Our RTO is 8 hours.", missing: NO_RPO },
  "Do you run annual penetration tests?": { words: "penetration", choice: "Yes" },
  "Do you carry out background checks on staff?": {},
  "In which countries is our data stored?": {},
};

/** A model that knows some answers. It overlooks the last question of the form until it is told of that. */
export function questionnaireScript(answers = ANSWERS) {
  const knownFor = (question) => Object.entries(answers).find(([words]) => question.includes(words))?.[1] ?? {};

  function planner(input) {
    const questions = formMapper(input).questions.map(({ words, cells: [list, text] }) => {
      const isYesOrNo = !/"(How|State|In which)/.test(input.lines.find((line) => line.startsWith(`${words[0]} `)));
      const cells = [
        { ...list, optional: !isYesOrNo },
        { ...text, optional: isYesOrNo },
      ];
      return { words, cells };
    });
    return { questions: input.also_asked ? questions : questions.slice(0, -1) };
  }

  const researcher = ({ questions, sources }) => ({
    answers: questions.map(({ id, question, choices, typed }) => {
      const { words, choice = null, text = null, missing } = knownFor(question);
      const cites = Object.keys(sources).filter((sentence) => words && sources[sentence].includes(words));
      return { id, cites, answer: typed ?? (choices ? choice : text), missing: choices ? "" : missing };
    }),
  });

  function verdictOn({ sentence, column = "", kind }) {
    const { choice, text, missing } = knownFor(column);
    if (kind === "header") return "no_claim";
    if (sentence === "Not stated" || sentence === missing) return "not_stated";
    return sentence === choice || sentence === text ? "supported" : "unsupported";
  }
  const judge = ({ sentences }) => ({
    verdicts: sentences.map((claim) => ({ id: claim.id, reason: "So the policy reads.", verdict: verdictOn(claim) })),
  });
  return { planner, researcher, judge };
}
