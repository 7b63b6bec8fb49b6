import type { ReactNode } from "react";
import { counted, figure } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import { Button, StateBadge } from "../parts.tsx";
import { HandOn } from "../run/HandOn.tsx";
import { settledVersion } from "../table/ChangeUnderWay.tsx";
import { hasEnded } from "../table/version-state.ts";
import { FormBar } from "./FormBar.tsx";
import { needsALook, type Reviewed, STATUS_BADGES } from "./review.ts";

function tally(all: readonly Reviewed[]): string {
  const counts = Object.entries(STATUS_BADGES).flatMap(([status, { name }]) => {
    const count = all.filter((each) => each.status === status).length;
    return count > 0 ? `${figure(count)} ${name.toLowerCase()}` : [];
  });
  return `${counted(all.length, "question")}: ${counts.join(", ")}`;
}

interface Props {
  view: RunView;
  reload(): void;
  all: Reviewed[];
  goToNext(): void;
}

export function ReviewBar({ view, reload, all, goToNext }: Props): ReactNode {
  const toReview = all.filter(needsALook).length;
  // "Approved" says only that every cell was checked, and would be taken for "ready to send".
  const badge = view.state === "approved" && toReview > 0 && <StateBadge state="needs_review" />;
  return (
    <FormBar view={view} reload={reload} badge={badge} status={tally(all)}>
      {toReview > 0 && (
        <Button className="caution" onClick={goToNext}>
          Next to review ({toReview})
        </Button>
      )}
      {hasEnded(view) && (
        <HandOn
          downloads={`/forms/${view.id}/downloads`}
          latest={async () => `/forms/${await settledVersion(view.id)}/downloads`}
        />
      )}
    </FormBar>
  );
}
