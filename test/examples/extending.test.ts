import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { drafted, HONEST, sentence } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

function node(args, env = {}) {
  const cwd = scratch();
  return promisify(execFile)(process.execPath, args, {
    cwd,
    env: { ...process.env, COPYDESK_HOME: scratch(), COPYDESK_CACHE: scratch(), NO_COLOR: "1", ...env },
  });
}

test("inside a user's graph, the team takes its context and pauses on its checkpointer", async () => {
  const { stdout, stderr } = await node([resolve("examples/own-graph.js"), "none"]);
  expect(stderr).toBe("Approving the plan.\nApproving the draft.\n");
  expect(stdout).toMatch(/^Dear reader,.*record.*Status: needs_review\n$/s);
});

test("inside a user's graph, a capable team pauses at its plan and its draft, and pays for no call twice", async () => {
  const writer = ({ sources }) => drafted(sentence(sources.p1s1, "p1s1"));
  const { url, requests } = await standIn({ ...HONEST, writer });
  const { stdout, stderr } = await node([resolve("examples/own-graph.js"), "compatible:m"], {
    COPYDESK_COMPATIBLE_URL: url,
  });
  expect(stderr).toBe("Approving the plan.\nApproving the draft.\n");
  expect(stdout).toMatch(/^Dear reader,.*\[1\].*Status: approved\n$/s);
  expect(requests.map(({ role }) => role).sort()).toEqual(["judge", "planner", "researcher", "reviewer", "writer"]);
});

test("inside a user's graph, the team keeps to COPYDESK_ROOTS", async () => {
  await expect(node([resolve("examples/own-graph.js"), "none"], { COPYDESK_ROOTS: scratch() })).rejects.toThrow(
    "outside the folders in COPYDESK_ROOTS",
  );
});

test("a user's instructions reach the editor after its own, and no other role", async () => {
  const { url, requests } = await standIn({
    ...HONEST,
    writer: ({ sources }) => drafted(sentence(sources.p1s1, "p1s1")),
  });
  const { stdout } = await node([resolve("examples/own-instructions.js"), "compatible:m"], {
    COPYDESK_COMPATIBLE_URL: url,
  });
  const told = requests.filter(({ body }) => JSON.stringify(body).includes("House style"));
  expect(told.map(({ role }) => role)).toEqual(["editor"]);
  const prompt = told[0].body.messages.at(-1).content;
  expect(prompt.slice(prompt.lastIndexOf("</sources>"))).toMatch(/^[^{]{100,}House style/);
  expect(stdout).toMatch(/^approved: /m);
});

test("the evaluation runs offline under langsmith/vitest, and reports both scores", async () => {
  const { stdout } = await node(
    [resolve("node_modules/vitest/vitest.mjs"), "run", "--root", resolve("examples/evaluation")],
    {
      LANGSMITH_TEST_TRACKING: "false",
    },
  );
  expect(stdout).toMatch(/Copydesk says.*\b1\b/);
  expect(stdout).toMatch(/another writer.*0\.5/);
});
