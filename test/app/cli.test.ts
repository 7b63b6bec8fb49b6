import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { copydesk, standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

function withBridge() {
  const cwd = scratch();
  writeFileSync(join(cwd, "bridge.md"), BRIDGE.text);
  return cwd;
}
const write = (args, options) =>
  copydesk(["write", TASK, "--source", "bridge.md", ...args], { cwd: withBridge(), ...options });

describe("write", () => {
  test("prints the text on stdout, plain progress on stderr, and saves its outputs", async () => {
    const cwd = withBridge();
    const { url } = await standIn(HONEST);
    writeFileSync(join(cwd, ".env"), `COPYDESK_COMPATIBLE_URL=${url}\nCOPYDESK_MODEL=compatible:m\n`);
    const { code, stdout, stderr } = await write(
      ["--offline", "--run", "first", "--out", "out/a.md", "--out", "a.json"],
      { cwd },
    );

    expect([code, stdout]).toEqual([0, expect.stringContaining(`${REWORDED.p1s1} [1]`)]);
    expect(stderr).toMatch(/^router .*^writer .*^draft .*^reviewer .*^round 1 +5 passed.*^approved: /ms);
    expect(stderr).not.toContain("\x1b");
    expect(readFileSync(join(cwd, "out/a.md"), "utf8")).toContain(`${REWORDED.p1s1}[^1]`);
    expect(JSON.parse(readFileSync(join(cwd, "a.json"), "utf8"))).toMatchObject({
      run_id: "first",
      final_output: stdout,
    });
    expect(await write(["--run", "first"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("already exists"),
    });
  });

  test("uses OpenAI when its key is set", async () => {
    const { url, requests } = await standIn(HONEST);
    const { stdout } = await write(["--json", "--offline"], { env: { OPENAI_API_KEY: "k", OPENAI_BASE_URL: url } });
    expect([JSON.parse(stdout).status, requests[0].path]).toEqual(["approved", "/v1/responses"]);
  });

  test("with no key and no hub, gives quotations and says why", async () => {
    const { code, stdout } = await write(["--json"]);
    const result = JSON.parse(stdout);
    expect([code, result.status, result.final_output]).toEqual([
      0,
      "needs_review",
      expect.stringContaining(`> ${FACTS.p1s1}`),
    ]);
    expect(result.warnings[0]).toEqual({
      code: "model_unavailable",
      message: expect.stringMatching(/quotations only.*127\.0\.0\.1/),
    });
  });

  test("cites every format of the examples by name and place", async () => {
    const task =
      "When were the Voyager probes launched, what did they discover, how do they still work, and what is the golden record?";
    const { stdout } = await copydesk([
      "write",
      task,
      "-s",
      resolve("examples/sources"),
      "--model",
      "none",
      "--words",
      "900",
    ]);
    for (const place of [/\.md, .*line \d/, /\.txt, .*line \d/, /\.docx, .*paragraph \d/, /\.pdf, .*page \d/])
      expect(stdout).toMatch(place);
  });

  test("exits 3 with no text when the sources don't cover the task, whatever its instruction words match", async () => {
    const cwd = withBridge();
    writeFileSync(join(cwd, "style.md"), "Write a 500-word briefing on each topic. A briefing should be short.");
    const args = ["-s", ".", "--model", "none"];
    const uncovered = await copydesk(["write", "Write a 500-word briefing on penguin migration", ...args], { cwd });
    expect(uncovered).toMatchObject({ code: 3, stdout: "", stderr: expect.stringContaining("insufficient_evidence") });
    expect(
      (await copydesk(["write", "Compose a concise 800-word essay about the steel arch", ...args], { cwd })).code,
    ).toBe(0);
  });

  test("exits 1 in one line when the model can't be reached", async () => {
    const { code, stderr } = await write(["--model", "compatible:m", "--offline"], {
      env: { COPYDESK_COMPATIBLE_URL: "http://127.0.0.1:2" },
    });
    expect([code, stderr.trim().split("\n").at(-1)]).toEqual([
      1,
      expect.stringMatching(/^copydesk: compatible:m can't be reached.* copydesk resume \S+$/),
    ]);
  });
});

test.each([
  [["write", "  "], /"task" is empty/],
  [["write", "x", "--source", "nowhere.md"], /nowhere\.md/],
  [["write", "x", "--model", "gpt-9"], /Unknown model "gpt-9"/],
  [["write", "x", "--model", "openai:"], /OPENAI_API_KEY/],
  [["write", "x", "--model", "local:missing.gguf"], /missing\.gguf/],
  [["write", "x", "--words", "many"], /"words" must be a whole number/],
  [["write", "x", "--judge", "me"], /one of model, local, rules/],
  [["write", "x", "--out", "a.xyz"], /must end in/],
  [["write", "x", "-s", "bridge.md", "--out", "bridge.md"], /one of the sources/],
  [["write", "x", "--sorce", "a"], /unknown option/],
  [["search", "x"], /--source/],
  [["read", "nowhere.pdf"], /nowhere\.pdf/],
])("%j is one clear line and exit 2", async (args, message) => {
  const { code, stdout, stderr } = await copydesk(args, { cwd: withBridge() });
  expect([code, stdout, stderr.trim().split("\n")]).toEqual([2, "", [expect.stringMatching(message)]]);
});

test("search gives passages with their places", async () => {
  const { stdout } = await copydesk(
    ["search", "trains on the bridge", "-s", "*.md", "--limit", "1", "--json", "--offline"],
    { cwd: withBridge() },
  );
  expect(JSON.parse(stdout).passages).toEqual([
    { source: "bridge.md", location: "Traffic, line 9", text: `${FACTS.p2s1} ${FACTS.p2s2}` },
  ]);
});

test("read gives the text without its markup", async () => {
  expect((await copydesk(["read", "bridge.md"], { cwd: withBridge() })).stdout).toMatch(
    /^The Harbour Bridge\n\nBuilding\n\nThe Harbour/,
  );
});

test("several processes can start on one new home and one index at once", async () => {
  const cwd = withBridge();
  const runs = await Promise.all(
    [1, 2, 3, 4].map(() => copydesk(["search", "trains", "-s", ".", "--model", "none"], { cwd })),
  );
  expect(runs.map(({ code, stdout }) => [code, stdout.includes(FACTS.p2s2)])).toEqual(Array(4).fill([0, true]));
});
