import type { Article } from "../../render/article.ts";
import { outputOf } from "../../render/output.ts";
import type { Result } from "../../result.ts";
import type { Idea, IdeasResult } from "./state.ts";

/** Topics as a result like any other: a numbered list, each with its citations. A topic claims nothing. */
export function publicationOfIdeas(
  ideas: Idea[],
  hasSources: boolean,
  about: Pick<Result, "run_id" | "warnings" | "usage">,
): { result: IdeasResult; article: Article } {
  const reason = hasSources ? "A topic that the sources can support." : "There were no sources to support it.";
  const article: Article = ideas.map(({ topic, evidence }) => ({
    kind: "step",
    sentences: [
      {
        text: topic,
        verdict: "no_claim",
        reason,
        evidence,
        by: hasSources ? "rules" : null,
        quoted: false,
        caveat: null,
        passages: evidence.map(({ quote }) => quote),
      },
    ],
  }));
  const [status, summary]: [Result["status"], string] =
    ideas.length === 0
      ? [
          "insufficient_evidence",
          hasSources ? "The sources support no topic on this theme." : "The model proposed no topic.",
        ]
      : hasSources
        ? [
            "needs_review",
            "Search finds evidence for each topic in the sources. Which are worth writing is for you to say.",
          ]
        : ["unverified", "These topics come from the model's memory. Add sources for ones that you can support."];
  const text = {
    ...outputOf(article),
    removed: [],
    gaps: [],
    conflicts: [],
  };
  return {
    result: { ...about, status, summary, route: hasSources ? "researched" : "direct", revisions: 0, ...text, ideas },
    article,
  };
}
