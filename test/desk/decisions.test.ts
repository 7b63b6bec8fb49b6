import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../render/browser.ts";
import { REWORDED } from "../support/bridge.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { WITH_RESEARCH } from "../support/long-way.ts";
import { changes, drafted, idOf, instead, paragraph, planned, reworded } from "../support/replies.ts";
import { button, deskWith, held, inChromium, sentenceIn, shows } from "./support.ts";

describe.skipIf(!CHROMIUM)("deciding at the desk", () => {
  const open = inChromium();

  test("the outline can be emptied and a section struck out, the draft changed, and a rejection of either taken back", async () => {
    const sections = [
      { heading: "Opening", question: "When was it opened?" },
      { heading: "Traffic", question: "What does it carry?" },
    ];
    const desk = await deskWith({
      planner: ({ outline }) => planned(sections.slice(0, outline?.entries.length)),
      writer: () => drafted("## Opening", paragraph(reworded("p1s1"), reworded("p1s3"))),
      reviser: ({ draft }) => changes(instead(idOf(draft, REWORDED.p1s3))),
    });
    const page = await open(desk, `runs/${await desk.written({ pause: true })}`);
    const outline = page.getByRole("textbox", { name: "The outline" });
    await outline.fill("");
    expect(await outline.inputValue()).toBe("");
    await outline.fill("## Opening");
    await button(page, "Reject").click();
    await button(page, "Bring it back").click();
    expect(await outline.inputValue()).toBe("## Opening");
    await button(page, "Approve and write").click();
    await sentenceIn(page, REWORDED.p1s3).waitFor();
    expect(desk.calls.find(({ role }) => role === "writer").input.struck_out).toEqual(["Traffic: What does it carry?"]);

    await page.getByLabel("Say what to change").fill("Only the first sentence.");
    await page.keyboard.press("Enter");
    await sentenceIn(page, REWORDED.p1s3).waitFor({ state: "detached" });
    await sentenceIn(page, REWORDED.p1s1).waitFor();
    const calls = desk.calls.length;
    await button(page, "Reject").click();
    await button(page, "Bring it back").waitFor();
    await page.getByRole("link", { name: "History" }).click();
    await shows(page, "Rejected");
    await page.goBack();
    await button(page, "Bring it back").click();
    await button(page, "Approve the draft").click();
    await shows(page, "Approved");
    await sentenceIn(page, REWORDED.p1s1).waitFor();
    expect(desk.calls.length).toBe(calls);
    expect(await (await desk.ask("/runs")).json()).toMatchObject([{ state: "approved", versions: 1 }]);
  });

  test("a large reading waits with its estimate, and a no can be taken back", async () => {
    const researcher = held(() => Promise.reject(new Error("Stopped.")));
    const ask_each_document = Array.from({ length: 40 }, (_, at) => ({
      name: `Law ${at}`,
      type: "text",
      question: `Law ${at}?`,
    }));
    const planner = () => planned(["Which laws apply?"], { ask_each_document });
    const desk = await deskWith({ planner, researcher: researcher.reply });
    const sources = Array.from({ length: 130 }, (_, at) => ({
      name: `${at}.md`,
      text: CONTRACTS[0].text.replace("250,000", `${at + 1},000`),
    }));
    const task = `Compare ${ask_each_document.map(({ name }) => name).join(", ")}.`;
    const page = await open(desk, `runs/${await desk.written({ task, sources, ...WITH_RESEARCH })}`);
    await shows(page, /about \d,\d00,000 tokens/);
    await button(page, "Don't go on").click();
    await button(page, "Bring it back").click();
    await button(page, "Go on").waitFor();
    expect(desk.calls.map(({ role }) => role)).toEqual(["planner"]);
    await button(page, "Go on").click();
    await button(page, "Stop").waitFor();
  });
});
