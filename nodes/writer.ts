import { z } from "zod";
import type { Block } from "../src/document/draft.ts";
import { bodyOf, isHeading, sentencesIn, single, withoutIds } from "../src/document/draft.ts";
import { blocksFrom, shownDraft, WrittenBlock } from "../src/document/from-model.ts";
import type { Runtime } from "../src/events.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../src/models/role.ts";
import { positionOf } from "../src/research/notes.ts";
import type { PlannedSection } from "../src/research/outline.ts";
import { sharesOf, wordsOfSections } from "../src/research/outline.ts";
import type { Point } from "../src/research/points.ts";
import { pointsIn, shownPoint } from "../src/research/points.ts";
import { inTurns, shownBySentence } from "../src/research/shown.ts";
import type { Warning } from "../src/result.ts";
import type { Services } from "../src/services.ts";
import type { KeywordIndex } from "../src/sources/keyword-index.ts";
import type { Passage } from "../src/sources/passages.ts";
import { snapshotOf } from "../src/sources/snapshot.ts";
import type { Revise, Written } from "../src/team/drafts.ts";
import { writersTurn } from "../src/team/drafts.ts";
import type { KeylessFinishing } from "../src/team/finishing.ts";
import { dividedBy, groupOf, outlinedSection } from "../src/team/outlined.ts";
import type { TeamState, TeamUpdate } from "../src/team/state.ts";
import { briefOf, LONGEST_SINGLE_DRAFT, sectionsFor, targetWords } from "../src/team/state.ts";
import { closingOf, FROM_THE_SOURCES, ON_FORM, tokensFor } from "../src/team/writers-brief.ts";
import { newlyCited, passagesOfPoints, passagesToWriteFrom } from "../src/team/writers-sources.ts";
import { oneLine } from "../src/text/lines.ts";
import { allowsFreeText } from "../src/verify/judging.ts";

const FOLLOW_A_FIXED_OUTLINE = `If "outline_is_fixed" is true, it is the user's: copy its headings letter for letter, keep its order, follow its guidance, and add only subheadings. Leave a section with nothing under its heading if the sources have nothing for it.`;

const writer = role({
  name: "writer",
  instructions: `Write the text that the task asks for, as an excellent writer would: one that its reader can use, and that its sender would sign. That reader hasn't seen the sources.
- Open with the answer in a sentence or two: the figure, the verdict, the outcome or the gist.
- Then give every point that bears on the task, once, with the figure, reason or example that makes it concrete. Don't say again what the opening said, and leave out incidental detail. If "length" is given, keep to it.
- Make it quick to read: short sentences and paragraphs, and one point to a bullet. Say in a word or two who or what something is when you first name it. Use your own words, and turn speech into clean prose.
- Choose the form for what you have to say: prose for a story or an argument, a list for parallel points, a table to compare things on several counts. Where there is much to say, group it under short labels that follow the parts of the request. Use headings (in sentence case) only where a reader must find their way. The answer to a question has no title. An email or letter has none either: its subject line, its greeting and each line of its sign-off are paragraphs.

"outline" was planned before anyone had read the sources, so drop or add a section where they call for that. The researcher's points under it are leads, and are neither evidence nor all that matters: read the sources yourself. ${FOLLOW_A_FIXED_OUTLINE}
If "sections" is given, write only those, under their headings. Others write the rest, so leave to them what their sections cover, and add no introduction or conclusion of your own. Give the whole text's title all the same. If "rest_of_the_text" is given, your section sums that up or concludes from it: cite the sources for it.

${ON_FORM}
${FROM_THE_SOURCES}
Follow "rules". ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({
    title: z.string().describe("Neutral, in sentence case. Empty if the text needs none."),
    blocks: z.array(WrittenBlock),
  }),
});
type Text = z.infer<typeof writer.output>;

const freeWriter = role({
  name: "writer",
  instructions: `Write what the task asks for, clearly and for its audience, following the plan if there is one. An explanation gives the idea in plain words, then an example (a code block, if it is about programming), then a short summary. ${ON_FORM} ${FOLLOW_A_FIXED_OUTLINE}
You have no sources: cite nothing, invent no reference, and leave every "notes" empty. Leave the title empty if the text needs none.`,
  output: writer.output,
});

type Needs = Pick<Services, "ask" | "sources">;

/** What one call wrote, and the passages that it was shown. */
interface Part {
  title: string;
  blocks: Block[];
  shown: Passage[];
  warnings: Warning[];
}

const shownSection = ({ heading, level = 2, question, guidance, form }: PlannedSection): object => ({
  heading,
  depth: level - 2 || undefined,
  question,
  guidance: guidance || undefined,
  form,
});

/** Text under a reworded heading would be filed under another section, and its own would say that nothing was found. */
function faultIn({ blocks: written }: Text, fixed: readonly PlannedSection[]): string | undefined {
  const blocks = written.flatMap(blocksFrom);
  const lost = fixed.length > 1 && fixed[dividedBy(fixed, blocks).findIndex(({ heading }) => !heading)];
  if (lost) return `it lacks the heading ${JSON.stringify(lost.heading)}`;
  return bodyOf(blocks).length > 0 ? undefined : "it has no text";
}

async function draftFromSources(
  { ask, sources }: Needs,
  keyless: KeylessFinishing,
  state: TeamState,
  runtime: Runtime,
): Promise<Written> {
  const { run, plan, research_notes: notes } = state;
  if (notes.length === 0) return { blocks: undefined, warnings: [] };
  const points = pointsIn(notes);
  const pointsOf = ({ question }: PlannedSection): Point[] => points.filter((point) => point.question === question);
  const planned = sectionsFor([...new Set([...(plan?.parts ?? []), ...points.map(({ question }) => question)])], state);
  const served = sharesOf(planned.filter((section) => section.sumsUp || pointsOf(section).length > 0));
  const alone = targetWords(state) <= LONGEST_SINGLE_DRAFT || served.filter(([first]) => !first?.sumsUp).length < 2;
  const free = allowsFreeText(run, state.trust);
  // The planner has read nothing. Its lengths and forms bind only where they are the user's, or keep several writers in step.
  const isOpen = alone && !state.words && !plan?.outlined;

  async function write(own: PlannedSection[], index: KeywordIndex, rest?: Block[]): Promise<Part> {
    const words = alone ? targetWords(state) : wordsOfSections(own);
    const citedByRest = inTurns((rest ?? []).map((block) => sentencesIn([block]).flatMap(({ notes }) => notes)));
    const wanted = [
      ...passagesOfPoints(inTurns(own.map(pointsOf))),
      ...citedByRest.map((id) => positionOf({ id }).passage),
    ];
    const shown = passagesToWriteFrom(index, run, wanted.filter(Number.isInteger), words, "draft");
    const input = {
      sources: shownBySentence(shown),
      outline: planned.map((section) => ({
        under: section.level ? groupOf(plan?.sections ?? [], section) : undefined,
        ...shownSection(section),
        form: isOpen ? undefined : section.form,
        words: !isOpen && own.length > 1 && own.includes(section) ? section.words : undefined,
        points: pointsOf(section).map((point) => (own.includes(section) ? shownPoint(point) : point.about)),
      })),
      outline_is_fixed: plan?.outlined && true,
      rest_of_the_text: rest && shownDraft(rest, true),
      sections: alone ? undefined : own.map(({ heading, question }) => heading || question),
      length: isOpen ? undefined : state.words ? `${words} words` : `about ${words} words, or what the content needs`,
      ...closingOf(state),
    };
    const fixed = plan?.outlined ? own.filter((section) => pointsOf(section).length > 0) : [];
    const { reply, warnings } = await ask(writer, input, {
      ...{ run, runtime, maxTokens: tokensFor(words) },
      faultIn: (text) => faultIn(text, fixed),
    });
    const research_notes = notes.filter((note) => own.some(({ question }) => question === note.question));
    if (!reply) {
      const quoted = keyless.quoteNotes({ ...state, research_notes, words }).filter(({ kind }) => kind !== "title");
      return { title: "", blocks: withoutIds(quoted), shown, warnings };
    }
    const written = reply.blocks.flatMap(blocksFrom);
    const plain = (blocks: Block[]): Block[] => blocks.filter((block) => free || !isHeading(block));
    const bodies = dividedBy(own, written).map(({ body }) => plain(body));
    const blocks = plan?.outlined
      ? own.flatMap((section, at) => outlinedSection(section, bodies[at] ?? []))
      : plain(written);
    return { title: free ? oneLine(reply.title) : "", blocks, shown, warnings };
  }

  const parts = await sources.withIndex(snapshotOf(state), async (index): Promise<Part[]> => {
    if (alone) return [await write(planned, index)];
    const others = await Promise.all(served.map((own) => (own[0]?.sumsUp ? undefined : write(own, index))));
    const rest = others.flatMap((part) => part?.blocks ?? []);
    return Promise.all(served.map((own, at) => others[at] ?? write(own, index, rest)));
  });
  const warnings = parts.flatMap((part) => part.warnings);
  const asWritten = free && warnings.length === 0;
  const title = parts.find((part) => part.title)?.title || (asWritten ? "" : keyless.titleOf(state));
  const blocks = [...(title ? [single("title", title)] : []), ...parts.flatMap((part) => part.blocks)];
  const shown = parts.flatMap((part) => part.shown);
  return { blocks, notes: newlyCited(blocks, shown, notes), asWritten, warnings };
}

async function draftFreely({ ask }: Needs, state: TeamState, runtime: Runtime): Promise<Written> {
  const { run, plan, words } = state;
  const fixed = plan?.outlined && sectionsFor(plan.parts, state);
  const input = {
    ...briefOf(state),
    words: words ?? undefined,
    ...(fixed ? { outline: fixed.map(shownSection), outline_is_fixed: true } : { plan: plan?.parts }),
  };
  const { reply, warnings } = await ask(freeWriter, input, {
    ...{ run, runtime, maxTokens: tokensFor(words ?? 1200) },
    ...(fixed && { faultIn: (text: Text) => faultIn(text, fixed) }),
  });
  const title = oneLine(reply?.title ?? "");
  return {
    blocks: reply && [...(title ? [single("title", title)] : []), ...reply.blocks.flatMap(blocksFrom)],
    warnings,
  };
}

/** Writes the first draft, and leaves later ones to `revise`. With no reply, the notes are quoted. */
export const writerNode =
  (services: Needs, keyless: KeylessFinishing, revise: Revise) =>
  (state: TeamState, runtime: Runtime): Promise<TeamUpdate> =>
    writersTurn(state, runtime, state.feedback.at(-1), {
      draft: () =>
        state.route === "researched"
          ? draftFromSources(services, keyless, state, runtime)
          : draftFreely(services, state, runtime),
      revise: (blocks, feedback) => revise(state, blocks, feedback, runtime),
    });
