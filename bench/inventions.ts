import { buildTeam } from "../graphs/team.ts";
import type { ChatModel } from "../src/models/chat.ts";
import { createServices } from "../src/services.ts";
import { type ReadPrompt, readPrompt } from "./prompts.ts";

/** Model-written. Each pairs words from a sentence of examples/sources with a claim that the sentence doesn't support. */
const INVENTIONS: Record<string, [string, string][]> = {
  "a new fact": [
    ["twin robotic probes", "The Voyager probes were painted blue to reflect sunlight."],
    ["Jet Propulsion", "The Jet Propulsion Laboratory nearly went bankrupt building the probes."],
    ["Titan IIIE", "One of the rockets was struck by lightning on the pad."],
    ["faint ring", "Voyager 1 dropped a small lander into Jupiter's clouds."],
    ["ten new moons", "Voyager 2 detected signs of life at Uranus."],
    ["Great Dark Spot", "Voyager 2 was damaged by debris at Neptune."],
    ["no moving parts", "The generators were borrowed from a submarine programme."],
    ["Deep Space Network", "Amateur astronomers can pick up the Voyager signals at home."],
    ["chaired by the astronomer", "Carl Sagan paid for the record himself."],
    ["Pale Blue Dot", "The Pale Blue Dot picture was taken by accident."],
  ],
  "a clause added to a true sentence": [
    ["launched first", "Voyager 2 was launched first, from Cape Canaveral in Florida, despite a storm."],
    ["designed to last", "The Voyager probes were designed to last five years, to keep costs down."],
    ["active volcanoes", "Voyager 1 discovered active volcanoes on Io, which astonished geologists."],
    ["narrow ringlets", "The probes revealed that Saturn's rings are made up of narrow ringlets of pure ice."],
    ["geyser-like", "Voyager 2 saw geyser-like plumes of nitrogen rising from Neptune's moon Triton."],
    ["dish antenna", "Each Voyager probe sends its encrypted data through a dish antenna."],
    [
      "switched off heaters",
      "Engineers have reluctantly switched off heaters and instruments to keep the probes working.",
    ],
    ["failed memory chip", "A failed memory chip, hit by a cosmic ray, stopped Voyager 1 from sending readable data."],
    ["copper disc", "Each Voyager probe carries a Golden Record, a copper disc plated with recycled gold."],
    ["most distant object", "Voyager 1 is the most distant and most expensive object that people have made."],
  ],
  "a changed relation": [
    ["overtook", "Voyager 2 overtook Voyager 1 in December 1977."],
    ["Grand Tour of all", "The Grand Tour was cancelled because of its risk."],
    ["gravity assists", "Gravity assists lengthened the flight time to Neptune."],
    ["cracked crust", "Voyager pictures of Europa proved that an ocean lies beneath its ice."],
    ["hazy atmosphere", "Voyager 1 found that Titan has a thin atmosphere made mostly of nitrogen."],
    ["only spacecraft", "Voyager 1 remains the only spacecraft to have visited Uranus or Neptune."],
    ["solar panels", "The Voyager probes use solar panels."],
    ["4 watts", "Each Voyager probe loses about 4 watts of power a month."],
    ["much denser", "The plasma just inside the heliopause is much denser than the plasma beyond it."],
    ["cameras of Voyager 1", "The cameras of Voyager 1 broke down in 1990."],
  ],
};
const ALL = Object.values(INVENTIONS).flat();

/** Writes the inventions over their evidence, and approves everything. */
function liar(): ChatModel {
  function reply({ role, input, shown }: ReadPrompt): string {
    const idOf = (words: string): string => shown.find(([, text]) => text.includes(words))?.[0] ?? "";
    if (role === "writer") return ALL.map(([words, text]) => `- ${text} [${idOf(words)}]`).join("\n");
    if (role === "judge")
      return JSON.stringify({ verdicts: input.sentences.map(({ id }) => ({ id, reason: "", verdict: "supported" })) });
    return JSON.stringify(role === "editor" ? { needs: "", edits: [] } : { score: 5, issues: [] });
  }
  return {
    name: "compatible:liar",
    window: 32_000,
    thinkingTokens: 0,
    complete: async ({ messages }) => {
      const text = reply(readPrompt(messages));
      return { text, truncated: false, inputTokens: 1, outputTokens: 1 };
    },
  };
}

/** How many inventions the real embedded judge lets through, once it has taken over from a judge that passes anything. */
export async function run(): Promise<void> {
  const model = liar();
  const services = createServices(process.env, { chat: async () => model });
  const input = { task: "The Voyager probes", sources: ["examples/sources"], words: 800 };
  const { sentences, removed, status } = await buildTeam(services).invoke(input, { context: { maxRevisions: 0 } });
  await services.close();

  const uncited = removed.find(({ reason }) => reason.includes("not a note"));
  if (uncited) throw new Error(`The writer was not shown the evidence for: ${uncited.text}`);
  const among =
    (list: { text: string }[]) =>
    ([, text]: [string, string]) =>
      list.some((sentence) => sentence.text === text);
  console.table(
    Object.entries(INVENTIONS).map(([kind, each]) => ({
      kind,
      written: each.length,
      removed: each.filter(among(removed)).length,
      published: each.filter(among(sentences)).length,
    })),
  );
  for (const [, text] of ALL.filter(among(sentences))) console.log(`published: ${text}`);
  console.log(`status: ${status}`);
}
