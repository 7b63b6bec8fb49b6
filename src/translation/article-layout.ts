import { cellsOf } from "../document/draft.ts";
import { type Article, type PublishedSentence, publishedLeaves, publishedRow } from "../render/article.ts";
import { type Labels, labelsFor } from "../text/labels.ts";
import { fails } from "../verify/verdicts.ts";
import { type Layout, merged } from "./layout.ts";
import { plainOf, segmentsOf } from "./segments.ts";

function caveatIn(caveat: string, old: Labels, labels: Labels): string {
  if (caveat === old.disagreement) return labels.disagreement;
  const [head = "", tail = ""] = old.underHeading.split("{}");
  return labels.underHeading.replace("{}", () => caveat.slice(head.length, caveat.length - tail.length));
}

/** A run's article. Each sentence keeps its evidence, and quotations and code stay as they are. */
export function articleLayout(article: Article, from: string, to: string): Layout {
  const segmentsFor = new Map(
    article.flatMap((block) =>
      publishedLeaves([block])
        .filter(({ quoted }) => !quoted && block.kind !== "code")
        .map((leaf) => {
          const texts = block.kind === "row" && block.sentences.includes(leaf) ? cellsOf(leaf.text) : [leaf.text];
          return [leaf, texts.map((text) => segmentsOf([text.trim()], plainOf))] as const;
        }),
    ),
  );
  return {
    segments: [...segmentsFor.values()].flat(2),
    skipped: [],
    assemble(wordingOf) {
      function translated(sentence: PublishedSentence): PublishedSentence {
        if (sentence.cells) return publishedRow(sentence.id, sentence.cells.map(translated));
        const caveat = sentence.caveat && caveatIn(sentence.caveat, labelsFor(from), labelsFor(to));
        const segments = segmentsFor.get(sentence);
        if (!segments) return { ...sentence, caveat };
        const { text, original, verdict, reason, by } = merged(segments, wordingOf, to);
        // Emphasis is a place in the original's words, unless it takes in all of them.
        const whole = sentence.emphasis?.find(({ start, end }) => end - start === sentence.text.length);
        const reworded = { ...sentence, text, emphasis: whole && [{ ...whole, end: text.length }] };
        // A text that was never checked says so as a whole, not at every sentence.
        if (sentence.by === null) return reworded;
        // A faithful translation is exactly as well founded as its original.
        return verdict === "unchecked" && !fails(sentence)
          ? { ...reworded, caveat, original, verdict, reason, by }
          : { ...reworded, caveat, original, reason: `${sentence.reason} ${reason}` };
      }
      const blocks = article.map((block) => ({
        ...block,
        ...(block.chart && { chart: { ...block.chart, translatedFrom: from } }),
        sentences: block.sentences.map(translated),
      }));
      return { article: blocks };
    },
  };
}
