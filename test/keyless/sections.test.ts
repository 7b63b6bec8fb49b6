import { expect, test } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { setUp } from "../support/team.ts";

const SOURCE =
  "# Fenwick footbridge\n\nThe Fenwick footbridge opened in March 1962. The Fenwick footbridge cost £60,000 to build. Its deck is 41 metres long.";

/** The body of each section that keyless mode writes for some questions. */
async function sectionsFor(...questions) {
  const { final_output } = await write(setUp().services, {
    task: "Write a note on the footbridge",
    sources: [{ name: "source.md", text: SOURCE }],
    outline: {
      text: `# Note\n\n${questions.map((question, at) => `## Topic ${"ABC"[at]}\n\n${question}`).join("\n\n")}`,
    },
    model: "none",
  });
  return final_output.split(/^## .*$/m).slice(1, -1);
}

test("a sentence that two sections found is quoted in the one that asks for it", async () => {
  const [opening, cost] = await sectionsFor(
    "When did the Fenwick footbridge open?",
    "What did the Fenwick footbridge cost?",
  );
  expect(opening).toContain("March 1962");
  expect(opening).not.toContain("£60,000");
  expect(cost).toContain("£60,000");
});

test("keyless, an empty section says only that no passage was found", async () => {
  const [, ghosts] = await sectionsFor("When did the Fenwick footbridge open?", "Which ghosts haunt the castle?");
  expect(ghosts.trim()).toBe("No passage was found for this section.");
});

test("keyless, a task that the search finds nothing for says only that", async () => {
  const request = { task: "Which ghosts haunt the castle?", sources: [{ name: "s.md", text: SOURCE }], model: "none" };
  expect((await write(setUp().services, request)).summary).toMatch(/^No passage was found/);
});
