/** A small source, and what an honest team would say of it. */
export const FACTS = {
  p1s1: "The Harbour Bridge was opened in 1932 after eight years of work.",
  p1s2: "It cost 4 million pounds.",
  p1s3: "The city paid for the bridge with a loan that was settled in 1988.",
  p2s1: "The bridge carries 160,000 vehicles a day on eight lanes.",
  p2s2: "Trains cross the bridge on two tracks on the western side.",
  p3s1: "Painters need 30,000 litres of paint for one coat.",
  p3s2: "The steel arch is inspected every spring.",
};

export const BRIDGE = {
  name: "bridge.md",
  text: `# The Harbour Bridge

## Building

${FACTS.p1s1} ${FACTS.p1s2} ${FACTS.p1s3}

## Traffic

${FACTS.p2s1} ${FACTS.p2s2}

## Upkeep

${FACTS.p3s1} ${FACTS.p3s2}
`,
};

export const TASK = "Write a briefing on the Harbour Bridge";

export const REWORDED = {
  p1s1: "After eight years of work, the Harbour Bridge opened in 1932.",
  p1s3: "A loan, settled in 1988, paid for the bridge.",
  p2s1: "Each day 160,000 vehicles use the bridge's eight lanes.",
  p2s2: "Two tracks on the western side take trains across the bridge.",
  p3s2: "Every spring the steel arch gets an inspection.",
};

export const NEUTRAL = ["A bridge and its traffic", "Daily use", "That is not the whole story."];

/** Breaks no rule, so only a judge can catch it. */
export const INVENTION = "The bridge was designed by a secret committee of wizards.";

/** Whether the evidence holds the sentence or the fact that it rewords. */
export function isTrue(sentence, evidence) {
  const id = Object.keys(REWORDED).find((key) => REWORDED[key] === sentence);
  return evidence.includes(id ? FACTS[id] : sentence);
}
