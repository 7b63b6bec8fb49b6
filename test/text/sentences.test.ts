import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitSentences } from "../../src/text/sentences.ts";

const split = (text: string): string[] => splitSentences(text).map((sentence) => sentence.text);

describe("splitSentences", () => {
  it.each([
    "Dr. Watson lived near St. Paul's.|He left.",
    "The U.S. Navy agreed.|It was built in the U.S.|The next was not.",
    "Some probes, e.g. Voyager, last.|See No. 5 and Fig. 2 in Lee et al. (2019).",
    "William E. Simon met J. R. R. Tolkien.|They talked.",
    "It ended World War I.|Germany signed.",
    'He said, "Stop. Go home." and left.|She stayed.',
    "It failed (twice. Nobody knew why).|It was fixed.",
    'He said, "Stop.|Nobody closed the quotation.|It went on.',
    "It was . . . Rome that fell.|Or so they say...|The rest is lost.",
    "It rose.[citation needed]|It fell.[3][4]|It held.:121|It ended.²|Nobody minded.",
    "It cost $3.50 at example.com.|iPhones cost more.",
    "A line that is\nwrapped stays whole.|So does this.",
    "Er kam am 3. März, z. B. mit dem Zug.|Sie blieb.",
    "А. С. Пушкин родился в г. Москве.|Он был поэтом.",
    "هل وصل المسبار؟|نعم، لقد وصل.",
  ])("splits %j at the bars", (marked) => {
    expect(split(marked.replaceAll("|", " "))).toEqual(marked.split("|"));
  });

  it("splits Chinese, and leaves an opening quotation mark with its sentence", () => {
    expect(split("他走了。“你好。再见。”她留下了。")).toEqual(["他走了。", "“你好。再见。”", "她留下了。"]);
  });

  it("splits Thai at a space once the sentence is long enough", () => {
    const sentence = "ยานวอยเอจเจอร์ถูกส่งขึ้นสู่อวกาศเพื่อสำรวจดาวเคราะห์ชั้นนอก และยังคงส่งข้อมูลกลับมายังโลกจนถึงทุกวันนี้";
    expect(split(`${sentence} ${sentence}`)).toEqual([sentence, sentence]);
  });

  it("splits a very long paragraph, quoted or not", () => {
    expect(split(`"${"Dr. Lee went home. ".repeat(20_000)}"`)).toHaveLength(20_000);
  });

  it("loses nothing but white space", () => {
    const piece = fc.constantFrom(
      "Dr.",
      "U.S.",
      "The",
      "end",
      ".",
      "?",
      " ",
      "\n",
      '"',
      "(",
      ")",
      "[3]",
      ":12",
      "。",
      "🚀",
    );
    const paragraphs = fc.oneof(fc.string({ unit: piece, maxLength: 60, size: "max" }), fc.string({ unit: "binary" }));
    fc.assert(
      fc.property(paragraphs, (paragraph) => {
        let position = 0;
        for (const { text, start, end } of splitSentences(paragraph)) {
          expect(start).toBeGreaterThanOrEqual(position);
          expect(paragraph.slice(position, start).trim()).toBe("");
          expect(paragraph.slice(start, end)).toBe(text.trim());
          position = end;
        }
        expect(paragraph.slice(position).trim()).toBe("");
      }),
      { seed: 7 },
    );
  });
});
