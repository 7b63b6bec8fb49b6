import type { ReactNode } from "react";
import { counted, VERDICTS } from "../../../../src/render/words.ts";
import type { Evidence, SkipReason } from "../../../../src/result.ts";
import type { RunView } from "../../api.ts";
import { CellPlace } from "../check/CellPlace.tsx";
import { failedIn } from "../check/counts.ts";
import { Badge, Button } from "../parts.tsx";

const SKIPPED_AS: Record<SkipReason, string> = {
  reference: "A reference or a picture",
  code: "Code",
  navigation: "Links, contents, or a page's header or footer",
  waiver: "A comment, or set aside by its author",
};

export function findingsIn(view: RunView): number {
  if (!view.result) return 0;
  const { gaps, conflicts, removed, skipped, warnings } = view.result;
  return [failedIn(view), gaps, conflicts, removed, skipped, warnings].flat().length;
}

export const nameIn = ({ sources }: RunView, source: string): string =>
  sources.find((each) => each.source === source)?.name ?? source;

export const Quotation = ({
  view,
  evidence: { quote, source, location },
}: {
  view: RunView;
  evidence: Evidence;
}): ReactNode => (
  <blockquote dir="auto">
    {quote}
    <cite className="small">
      {nameIn(view, source)}, {location}
    </cite>
  </blockquote>
);

const Part = ({ name, about, children }: { name: string; about: string; children: ReactNode[] }): ReactNode =>
  children.length > 0 && (
    <section>
      <h2 className="eyebrow">{name}</h2>
      <p className="small">{about}</p>
      {children}
    </section>
  );

/** What the run found that needs a person's eye. */
export function Findings({ view, goTo }: { view: RunView; goTo?(id: string): void }): ReactNode {
  if (!view.result) return null;
  const { gaps, conflicts, removed, skipped, warnings, read } = view.result;
  return (
    <div className="scrolls findings">
      {read && (
        <p>
          It read {read.sources} of {counted(read.of, "source")}, and {Math.round(read.share * 100)}% of their passages.
        </p>
      )}
      {findingsIn(view) === 0 && (
        <p className="absent">Nothing failed, and there are no gaps, conflicts, cuts or warnings.</p>
      )}
      <Part name="Failed" about="These are in the text, and did not pass the check.">
        {failedIn(view).map(({ id, text, verdict, reason }) => (
          <div key={id} className="failure">
            <Badge tone={verdict} {...VERDICTS[verdict]} />
            <CellPlace view={view} id={id} />
            <Button className="name" dir="auto" onClick={() => goTo?.(id)}>
              {text}
            </Button>
            <p className="small" dir="auto">
              {reason}
            </p>
          </div>
        ))}
      </Part>
      <Part name="Gaps" about="No answer to these was found in the sources.">
        {gaps.map(({ question }) => (
          <p key={question} dir="auto">
            {question}
          </p>
        ))}
      </Part>
      <Part name="Conflicts" about="The sources disagree here.">
        {conflicts.map(({ summary, evidence }, at) => (
          <div key={at}>
            <p dir="auto">{summary}</p>
            {evidence.map((each, side) => (
              <Quotation key={side} view={view} evidence={each} />
            ))}
          </div>
        ))}
      </Part>
      <Part name="Cuts" about="These failed the check, and were taken out.">
        {removed.map(({ text, reason }, at) => (
          <p key={at} dir="auto">
            <s>{text}</s> <span className="small">{reason}</span>
          </p>
        ))}
      </Part>
      <Part name="Skipped" about="These were not checked.">
        {skipped.map(({ text, reason, location }, at) => (
          <p key={at} dir="auto">
            {text}{" "}
            <span className="small">
              {SKIPPED_AS[reason]}, {location}
            </span>
          </p>
        ))}
      </Part>
      <Part name="Warnings" about="What the run wants you to know.">
        {warnings.map(({ message }, at) => (
          <p key={at} dir="auto">
            {message}
          </p>
        ))}
      </Part>
    </div>
  );
}
