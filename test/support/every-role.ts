/** Options that bring in the planner, the researcher and the editor, whom a short source and a short draft would skip. */
export const EVERY_ROLE = { instructions: { planner: "{default}", editor: "{default}" } };
