import { BRIDGE } from "./bridge.ts";
import { drafted, honestVerdict, paragraph, reworded, rulings } from "./replies.ts";

export const ABSENCE = "No designer is named.";

/** A writer who says that the sources lack something, and a judge who confirms it. */
export const FINDS_AN_ABSENCE = {
  writer: () => drafted(paragraph(reworded("p1s1"), ABSENCE, reworded("p2s1"))),
  judge: rulings((claim) => (claim.sentence === ABSENCE ? "not_stated" : honestVerdict(claim))),
};

/** So many that an absence cites them together. */
export const SEVEN_SOURCES = [
  BRIDGE,
  ...[..."abcdef"].map((pier) => ({ name: `pier-${pier}.md`, text: `The ferry left pier ${pier} late.` })),
];
