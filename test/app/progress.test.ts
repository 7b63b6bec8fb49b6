import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { showProgress } from "../../app/cli/progress.ts";
import { check } from "../../app/jobs/check.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { provider } from "../support/providers.ts";
import { drafted, found, HONEST, paragraph, point, reworded, sentence, table } from "../support/replies.ts";
import { copydesk, standIn } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

const TERMINAL = { isTTY: true, columns: 60, hasColors: () => false };

/** A stream with progress on it. `lines` are as a terminal would leave them, where a line can be rewritten. */
function screen(stream = {}) {
  let printed = "";
  const { show } = showProgress({ ...stream, write: (text) => (printed += text) });
  const lines = () =>
    printed
      .trimEnd()
      .split("\n")
      .map((line) => line.split("\r\x1b[K").at(-1));
  return { show, lines, printed: () => printed };
}

describe("the first draft", () => {
  test("is on stderr, marked as unchecked, before the editor has replied, and never on stdout", async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "bridge.md"), BRIDGE.text);
    let soFar = "";
    const { url } = await standIn(
      { ...HONEST, writer: () => `${HONEST.writer({})}\n\n${sentence(INVENTION, "p1s1")}` },
      ({ role }) => role === "editor" && vi.waitUntil(() => soFar.includes(INVENTION), 60_000).then(() => false),
    );
    const running = copydesk(["write", TASK, "-s", "bridge.md", "-m", "compatible:m", "--max-revisions", "0"], {
      cwd,
      env: { COPYDESK_COMPATIBLE_URL: url },
    });
    running.child.stderr.on("data", (text) => (soFar += text));
    const { stdout, stderr } = await running;

    expect(stderr).toMatch(/^draft +UNCHECKED.*\n( {2}│.*\n)+editor /m);
    expect(stderr).toContain(`│ ${REWORDED.p1s1} ${REWORDED.p1s3}\n`);
    expect([stdout.includes(REWORDED.p1s1), stdout.includes(INVENTION)]).toEqual([true, false]);
  });

  test.each([
    ["words", `- ${Object.values(REWORDED).join(" ")}`],
    ["a script without spaces", "港湾大桥于一九三二年通车。".repeat(8)],
  ])("keeps its margin on each line of a terminal, and loses none of its %s", (_, text) => {
    const { show, lines } = screen(TERMINAL);
    show({ type: "draft", text });
    const draft = lines().slice(1);
    const columnsOf = (line) => line.replace(/[\p{Script=Han}。]/gu, "..").length;
    expect(draft.filter((line) => !line.startsWith("  │ ") || columnsOf(line) > TERMINAL.columns)).toEqual([]);
    expect(draft.join("").replace(/[│ ]/g, "")).toBe(text.replaceAll(" ", ""));
  });

  test("can't send a terminal its own escape codes", () => {
    const { show, printed } = screen(TERMINAL);
    show({ type: "draft", text: "Red \x1b[31m and a bell \x07." });
    expect(["\x1b", "\x07"].filter((code) => printed().includes(code))).toEqual([]);
  });
});

describe("the check", () => {
  const rows = Array(6).fill([reworded("p1s1"), reworded("p2s1")]);
  const writer = () => drafted(paragraph(reworded("p1s3")), table(["Daily use", "Daily use"], ...rows));

  test("is one count on a terminal, which gives way to its round's line, and no line for a cell", async () => {
    const { show, lines, printed } = screen(TERMINAL);
    await (await provider(undefined, {}, { ...HONEST, writer })).run("compatible:m", { onEvent: show });
    expect(printed()).toMatch(/judge +1 of 16 checked.*judge +16 of 16 checked/s);
    expect(lines().join("\n")).toMatch(/^reviewer .*\nround 1 +16 passed.*\npublisher /m);
  });

  test("is only its round's line in a log", async () => {
    const { show, printed } = screen();
    await (await provider(undefined, {}, { ...HONEST, writer })).run("compatible:m", { onEvent: show });
    expect(printed()).toMatch(/^reviewer .*\nround 1 +16 passed.*\npublisher /m);
  });

  test("counts each of several documents to its end", async () => {
    const folder = scratch();
    const texts = { "a.md": [FACTS.p1s1, FACTS.p2s1, FACTS.p3s1], "b.md": [FACTS.p2s2, FACTS.p3s2] };
    for (const [name, facts] of Object.entries(texts)) writeFileSync(join(folder, name), facts.join("\n\n"));
    const { show, printed } = screen(TERMINAL);
    const files = Object.keys(texts).map((name) => join(folder, name));
    await check((await provider()).services, { files, sources: [BRIDGE], model: "compatible:m", onEvent: show });
    expect(printed().match(/\d of \d(?= checked)/g)).toEqual(["1 of 3", "2 of 3", "3 of 3", "1 of 2", "2 of 2"]);
  });
});

describe("a researcher's", () => {
  async function progressOf(researcher, source, options) {
    const { show, printed } = screen();
    const { run } = await provider(undefined, {}, { ...HONEST, researcher });
    await run("compatible:m", { ...EVERY_ROLE, sources: [BRIDGE, source], onEvent: show, ...options });
    return printed();
  }

  test("queries of a sheet are counted, and not printed", async () => {
    const sql = ["SUM", "MAX"].map((name) => ({ section: 1, about: name, sql: `SELECT ${name}(Vehicles) FROM lanes` }));
    const lanes = { name: "lanes.csv", text: "Lane,Vehicles\nNorth,400\nSouth,550\n" };
    const printed = await progressOf(() => found([point(1, "p1", "p2")], { sql }), lanes);
    expect(printed).toMatch(/^researcher +queries: 2$/m);
    expect(printed).not.toContain("SELECT");
  });

  test("further searches are counted, and not printed", async () => {
    const more = { queries: ["harbour bridge painters", "ferry pier late"], open: [] };
    const researcher = vi.fn(() => found([])).mockReturnValueOnce(found([], { more }));
    const days = Array.from({ length: 1000 }, (_, at) => `## Day ${at}\n\nOn day ${at} the ferry left its pier late.`);
    const printed = await progressOf(researcher, { name: "log.md", text: days.join("\n\n") }, { readTokens: 4000 });
    expect(printed).toMatch(/^researcher +more look-ups: 2$/m);
    expect(printed).not.toContain("ferry pier");
  });
});
