import { type Article, type PublishedSentence, sentencesOf } from "../render/article.ts";
import { type Labels, labelsFor } from "../text/labels.ts";
import { type Layout, merged } from "./layout.ts";
import { plainOf, segmentsOf } from "./segments.ts";

function caveatIn(caveat: string, old: Labels, labels: Labels): string {
  if (caveat === old.disagreement) return labels.disagreement;
  const [head = "", tail = ""] = old.underHeading.split("{}");
  return labels.underHeading.replace("{}", () => caveat.slice(head.length, caveat.length - tail.length));
}

/** A run's article. Each sentence keeps its evidence, and quotations and code stay as they are. */
export function articleLayout(article: Article, from: string, to: string): Layout {
  const cellsOf = new Map(
    article.flatMap(({ kind, sentences }) =>
      sentences
        .filter(({ quoted }) => !quoted && kind !== "code")
        .map((sentence) => {
          const texts = kind === "row" ? sentence.text.replace(/^\s*\||\|\s*$/g, "").split("|") : [sentence.text];
          return [sentence, texts.map((text) => segmentsOf([text.trim()], plainOf))] as const;
        }),
    ),
  );
  return {
    segments: [...cellsOf.values()].flat(2),
    skipped: [],
    assemble(wordingOf) {
      function translated(sentence: PublishedSentence): PublishedSentence {
        const caveat = sentence.caveat && caveatIn(sentence.caveat, labelsFor(from), labelsFor(to));
        const cells = cellsOf.get(sentence);
        if (!cells) return { ...sentence, caveat };
        const { text, original, verdict, reason, by } = merged(cells, wordingOf, to);
        // A text that was never checked says so as a whole, not at every sentence.
        if (sentence.by === null) return { ...sentence, text };
        // A faithful translation is exactly as well founded as its original.
        return verdict === "unchecked"
          ? { ...sentence, caveat, text, original, verdict, reason, by }
          : { ...sentence, caveat, text, original, reason: `${sentence.reason} ${reason}` };
      }
      const blocks = article.map((block) => ({ ...block, sentences: block.sentences.map(translated) }));
      return { article: blocks, sentences: sentencesOf(blocks) };
    },
  };
}
