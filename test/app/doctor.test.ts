import { describe, expect, test } from "vitest";
import { doctor } from "../../app/jobs/doctor.ts";
import { answer, KEY, provider } from "../support/providers.ts";

describe("doctor", () => {
  const detailOf = ({ parts }, name) => parts.find(({ part }) => part === name);

  test("says which model works and why, and a key that is merely present changes nothing", async () => {
    const { services, requests } = await provider(undefined, { OPENAI_API_KEY: "", ANTHROPIC_API_KEY: "" });
    const result = await doctor(services, {});
    expect(detailOf(result, "model").detail).toMatch(
      /^local:, since neither .* A key for gemini is set, and is used only with --model gemini:/,
    );
    expect([result.ok, requests]).toEqual([true, []]);
  });

  test("tries one call, and gives a fault its remedy", async () => {
    const { services, requests } = await provider(
      (_, response, count) => count > 1 && answer(response, { error: { message: `Wrong key ${KEY}` } }, 401),
      {},
      () => ({ ready: true }),
    );
    expect(detailOf(await doctor(services, {}), "call")).toMatchObject({
      state: "ok",
      detail: expect.stringContaining("openai:gpt-6-luna answered"),
    });
    const result = await doctor(services, {});
    expect([result.ok, detailOf(result, "call").detail, requests.length]).toEqual([
      false,
      expect.stringMatching(/\[key\].*Check OPENAI_API_KEY/),
      2,
    ]);
  });
});
