import { drafted, HONEST, paragraph, reworded } from "./replies.ts";

// Short sources and a short draft skip the planner, the researcher and the editor. These bring them in.

/** A run's context in which even short sources get a plan and a reading. */
export const WITH_RESEARCH = { instructions: { researcher: "{default}" } };

/** A draft that is long enough for the editor. */
export const FIVE_SENTENCES = drafted(
  paragraph(reworded("p1s1"), reworded("p1s3")),
  paragraph(reworded("p2s1"), reworded("p2s2"), reworded("p3s2")),
);

export const WITH_EDITING = { ...HONEST, writer: (input) => (input.draft ? HONEST.writer(input) : FIVE_SENTENCES) };

/** Sources of no interest, to make the others long. */
export const footbridges = (count) =>
  Array.from({ length: count }, (_, n) => ({
    name: `${n}.md`,
    text: `Footbridge ${1000 + n} was opened to carry walkers over a harbour creek, and the bridge is made of oak.`,
  }));
