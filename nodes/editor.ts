import { z } from "zod";
import type { TeamNode } from "../graphs/state.ts";
import { type Block, wordsIn } from "../src/document/draft.ts";
import { applyModelsEdits, faultInEdits, HOW_TO_EDIT, WHOLE_TEXT } from "../src/document/models-edits.ts";
import { draftAsMarkdown } from "../src/document/to-markdown.ts";
import { working } from "../src/events.ts";
import { role } from "../src/models/role.ts";
import type { Services } from "../src/services.ts";
import { currentDraft, shaped } from "../src/team/drafts.ts";
import { filledIn } from "../src/team/outlined.ts";
import { viewFor } from "../src/team/view.ts";
import {
  Changes,
  FROM_THE_SOURCES,
  ON_FINDINGS,
  prefixForWriting,
  showSituation,
  withEvidence,
  withSentencesCited,
} from "../src/team/writing.ts";

const Reply = z.object({
  needs: z.string().describe("In a few words each, the points that a complete answer to the task needs"),
  faults: z
    .string()
    .catch("")
    .describe("In a few words each, where the draft falls short of the best answer that you can imagine"),
  ...Changes.shape,
});
type Reply = z.infer<typeof Reply>;

const editor = role({
  name: "editor",
  instructions: `Edit a draft with its sources beside you, so that the person who asked for it could send it as it is.

First decide from the sources, and not from the draft, what a complete answer needs. Then read the draft as its most demanding reader would, who hasn't seen the sources, and mend these, in this order:
1. Errors: what the sources don't bear out, or give to another speaker, party or period.
2. Omissions: a point that the reader would miss, or a name or figure where the draft is vague.
3. Tangents and repeats: what is beside the task, a point or caveat that comes twice, minor detail, and who said what where that doesn't matter.
4. The opening and the shape: the answer comes first, related points stand together under clear labels, what was decided stands apart from what was only said, and many figures go in a table.
5. Slow wording: choppy or crowded sentences, unexplained names, and details that don't say what they show.

Make room for what you add, so that the text doesn't grow. If a length was asked for, bring it within a fifth of that instead, but never pad. Rewrite or move whole paragraphs where that reads better than patches. Keep any "fixed_headings" in their order.

${FROM_THE_SOURCES}`,
  format: `${HOW_TO_EDIT}\nFollow "rules". ${ON_FINDINGS}`,
  output: Reply,
});

/** Reads the first draft beside its sources, and returns small edits by sentence id. With no usable reply, the draft stands. */
export const editorNode =
  (services: Pick<Services, "ask" | "sources" | "store">): TeamNode =>
  async (state, runtime) => {
    const { run, plan } = state;
    const draft = currentDraft(state);
    const length = wordsIn(draft);
    working(runtime, "editor", `${length} words`);
    const view = await viewFor(services, state);
    const fixed = (plan?.outlined && plan.sections) || [];
    const edited = ({ edits }: Reply): Block[] =>
      shaped(state, withSentencesCited(applyModelsEdits(draft, edits, WHOLE_TEXT), view));

    function faultIn(reply: Reply): string | undefined {
      const blocks = edited(reply);
      const lost = filledIn(fixed, draft).find((section) => !filledIn(fixed, blocks).includes(section));
      if (lost) return `it leaves out the section ${JSON.stringify(lost.heading)}`;
      if (wordsIn(blocks) < Math.min(length, state.words ?? length) / 4) return "it leaves out most of the text";
      return faultInEdits(draft, reply.edits);
    }
    const input = {
      draft: draftAsMarkdown(draft, { ids: true, citations: true }),
      words_now: length,
      words_asked: state.words ?? undefined,
      fixed_headings: plan?.outlined && fixed.map(({ heading }) => heading),
      ...showSituation(state, view),
    };
    const prefix = prefixForWriting(state, view);
    const maxTokens = 1000 + 3 * length;
    const { reply, warnings } = await services.ask(editor, input, { run, runtime, prefix, faultIn, maxTokens });
    if (!reply) return { warnings };
    const blocks = edited(reply);
    return {
      drafts: [{ by: "editor", round: state.revisions, blocks }],
      ...withEvidence(state, view, blocks, reply),
      warnings,
    };
  };
