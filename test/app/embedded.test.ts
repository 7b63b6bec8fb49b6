import { resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findingLines } from "../../app/cli/print.ts";
import { check, search, write } from "../../app/index.ts";
import { TINY_WRITER } from "../../src/models/embedded/catalog.ts";
import { BRIDGE, REWORDED, TASK } from "../support/bridge.ts";
import { CASES, expectOutcome } from "../support/cases.ts";
import { downloaded } from "../support/embedded.ts";
import { LIAR } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

function inScratchHome(env = {}) {
  for (const [name, value] of Object.entries({ COPYDESK_HOME: scratch(), ...env })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.skipIf(!downloaded.reranker)(
  "the real reranker finds an answer in other words, and refuses an uncovered question",
  async () => {
    inScratchHome();
    const options = { sources: [resolve("examples/sources")], offline: true };
    expect(
      (await search({ query: "Where do the Voyager probes get their energy?", limit: 2, ...options })).passages,
    ).toContainEqual(expect.objectContaining({ text: expect.stringContaining("plutonium") }));
    expect((await search({ query: "How do solar panels on a roof make power?", ...options })).covered).toBe(false);
  },
);

test.skipIf(!downloaded.judge)(
  "the real judge takes over from a model that lies, and passes its one true sentence",
  async () => {
    inScratchHome({ COPYDESK_COMPATIBLE_URL: (await standIn(LIAR)).url });
    const result = await write({ task: TASK, sources: [BRIDGE], model: "compatible:liar", offline: true });
    expect(result.final_output).not.toMatch(/wizard/i);
    expect(result).toMatchObject({ status: "needs_review", final_output: expect.stringContaining(REWORDED.p2s2) });
  },
);

test.skipIf(!Object.values(downloaded).every(Boolean))(
  "the real models write a checked text in small steps",
  async () => {
    inScratchHome();
    const result = await write({ task: TASK, sources: [BRIDGE], model: `local:${TINY_WRITER.repo}`, offline: true });
    const body = result.sentences.filter(({ verdict }) => verdict !== "no_claim");
    expect(result.status).toBe("needs_review");
    expect(result.usage.calls).toBeGreaterThanOrEqual(5);
    expect(body.length).toBeGreaterThanOrEqual(5);
    expect(body.filter(({ verdict, evidence }) => verdict !== "supported" || evidence.length !== 1)).toEqual([]);
  },
);

test.skipIf(!downloaded.judge)(
  "the real judge passes a correct how-to, and fixes it when its source changes",
  async () => {
    inScratchHome();
    const manual = (minutes) => ({
      name: "manual.md",
      text: `# Kettle manual\n\nDescale the kettle every three months. Fill it with equal parts of water and white vinegar, boil the mixture, and leave it for ${minutes} minutes. The kettle must be unplugged before it is rinsed. The base is not waterproof.`,
    });
    const text = `# How to descale a kettle

Why bother? Scale slows the boil and spoils your tea.

## Step 1: Soak

1. Fill the kettle with water and white vinegar in equal parts.
2. Boil it, then let it stand for 20 minutes.
3. Unplug the kettle and rinse it well.

Never put the base in water, because it isn't waterproof. Open a window if the smell bothers you.
`;
    const options = { text, model: "none", judge: "local", offline: true, failOn: "contradicted" };
    expect((await check({ ...options, sources: [manual(20)] })).status).toBe("approved");
    expect((await check({ ...options, sources: [manual(45)], fix: true })).final_output).toBe(
      text.replace("20 minutes", "45 minutes"),
    );
  },
);

for (const each of CASES.filter(({ needsJudge }) => needsJudge)) {
  test.skipIf(!downloaded.judge)(each.name, async () => {
    inScratchHome();
    const project = process.cwd();
    process.chdir(each.cwd);
    onTestFinished(() => process.chdir(project));
    const [, file, , source] = each.args;
    expect(each.args).toEqual(["check", file, "-s", source, "--judge", "local"]);
    const result = await check({ files: [file], sources: [source], judge: "local", offline: true });
    expectOutcome(each, { code: result.status === "approved" ? 0 : 3, stdout: findingLines(result, { isTTY: false }) });
  });
}
