import { type ReactNode, useState } from "react";
import { isWholeSource, WHY_NO_QUOTATION } from "../../../../src/render/absence.ts";
import { JUDGES, VERDICTS } from "../../../../src/render/words.ts";
import { plainWorking, workingParts } from "../../../../src/render/working.ts";
import type { Evidence } from "../../../../src/result.ts";
import type { DeskSentence, RunView } from "../../api.ts";
import { Badge, Button } from "../parts.tsx";
import { SourceView } from "../source/SourceView.tsx";
import { nameIn, Quotation } from "./Findings.tsx";
import { Fix } from "./Fix.tsx";

interface Props {
  view: RunView;
  sentence: DeskSentence;
  isChanged: boolean;
  replace: ((id: string, text: string) => void) | undefined;
}

/** Its source stays open meanwhile, to be typed from. */
const CHANGED = {
  verdict: "unchecked",
  reason: "You have changed it. It is checked when you pause.",
  by: null,
  failed: false,
  calculation: undefined,
} as const;

const placeOf = ({ source, location }: Evidence): string => `${source}\0${location}`;

/** A query is there for whoever can read it. */
function Working({ working }: { working: string }): ReactNode {
  const queries = workingParts(working).filter(({ isQuery }) => isQuery);
  return (
    <>
      <p dir="ltr">{plainWorking(working)}</p>
      {queries.map(({ text }) => (
        <details key={text} className="small">
          <summary>The query</summary>
          <code dir="ltr">{text.replace(/^: `|`$/g, "")}</code>
        </details>
      ))}
    </>
  );
}

/** A sentence's verdict, and its source open at the place. */
export function EvidenceCard({ view, sentence, isChanged, replace }: Props): ReactNode {
  const { verdict, reason, by, edited, failed, calculation, evidence } = isChanged
    ? { ...sentence, ...CHANGED }
    : sentence;
  const [picked, pick] = useState<Evidence>();
  const shown = picked ?? evidence[0];
  const places = [...new Map(evidence.map((each) => [placeOf(each), each])).keys()].flatMap(
    (place) => evidence.find((each) => placeOf(each) === place) ?? [],
  );
  const document = view.sources.find(({ source }) => source === shown?.source)?.key;
  const opens = document !== undefined && shown !== undefined && (shown.span || isWholeSource(shown) || !calculation);
  const figures = calculation?.operands.map(({ text }) => text);
  const link = (target: Evidence, words: ReactNode, key: number): ReactNode => (
    <Button
      key={key}
      className="chip"
      aria-pressed={shown && placeOf(shown) === placeOf(target)}
      onClick={() => pick(target)}
    >
      {words}
    </Button>
  );

  return (
    <>
      <div className="ruling" aria-live="polite">
        <p>
          <Badge tone={verdict} {...VERDICTS[verdict]} />{" "}
          <span className="small">{[edited && "Your own words", by && JUDGES[by]].filter(Boolean).join(" · ")}</span>
        </p>
        <p dir="auto">{reason}</p>
        {!isChanged && evidence.length > 0 && evidence.every(isWholeSource) && (
          <p className="small">{WHY_NO_QUOTATION}</p>
        )}
        {failed && <Fix view={view} sentence={sentence} replace={replace} />}
        {calculation && (
          <div className="working">
            <h2 className="eyebrow">Worked out by code</h2>
            <Working working={calculation.working} />
            {calculation.operands.map((operand, at) => link(operand, operand.text, at))}
          </div>
        )}
        {failed && shown && (
          <h2 className="eyebrow">{verdict === "unsupported" ? "The nearest passage" : "What the source says"}</h2>
        )}
        <div className="chips">
          {places.map((each, at) => link(each, `${nameIn(view, each.source)}, ${each.location}`, at))}
        </div>
      </div>
      {shown && opens && (
        <SourceView
          key={`${placeOf(shown)} ${shown.span?.start}`}
          document={document}
          figures={figures}
          claim={sentence.text}
          cited={[shown, ...evidence.filter((each) => each !== shown && each.source === shown.source)]}
        />
      )}
      {shown && !opens && !isWholeSource(shown) && (
        <div className="scrolls">
          <Quotation view={view} evidence={shown} />
        </div>
      )}
    </>
  );
}
