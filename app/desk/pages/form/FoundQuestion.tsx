import type { ReactNode } from "react";
import type { ColumnType } from "../../../../src/table-result.ts";
import type { AnswerPlace, DeskQuestion } from "../../forms/api.ts";

const KINDS: Record<ColumnType, string> = {
  text: "in words",
  number: "a number",
  amount: "an amount",
  date: "a date",
  duration: "a length of time",
  "yes/no": "Yes / No",
  choice: "from a list",
  list: "a list",
};

function placeInWords({ place, column, typed }: AnswerPlace): string {
  const what = typed ? `keeps “${typed}”, and checks it` : (column.choices?.join(" / ") ?? KINDS[column.type]);
  return `${place}: ${what}`;
}

interface Props {
  question: DeskQuestion;
  isTicked: boolean;
  /** The last look at the form added it. */
  isNew: boolean;
  toggle(): void;
}

export function FoundQuestion({ question, isTicked, isNew, toggle }: Props): ReactNode {
  return (
    <li>
      <label className="found">
        <input type="checkbox" checked={isTicked} onChange={toggle} />
        <span className="wording" dir="auto">
          {question.name} {isNew && <mark className="small">New</mark>}
        </span>
        <span className="small clipped" dir="auto">
          {isTicked ? question.places.map(placeInWords).join(" · ") : "Left out. It stays as it is in the file."}
        </span>
      </label>
    </li>
  );
}
