import type { ReactNode } from "react";
import type { Pattern } from "../../api.ts";
import { Button, Problem } from "../parts.tsx";
import { type Action, api } from "../server.ts";
import type { ChosenCollection } from "./chosen-collection.ts";
import { FilePicker, type Picked, withinLimit } from "./files.tsx";

export const PATTERNS: Pattern[] = ["template", "like"];

const WORDS: Record<Pattern, { noun: string; use: string; about: string }> = {
  template: { noun: "Word template", use: "Write into", about: "Its headings, fields and tables are filled in." },
  like: { noun: "style example", use: "Follow the style of", about: "An earlier text, to follow in tone and form." },
};

interface Props {
  chosen: ChosenCollection;
  mostBytes: number;
  action: Action;
  used: Pattern[];
  setUsed(pattern: Pattern, isUsed: boolean): void;
}

function PatternRow({ pattern, chosen, mostBytes, action, used, setUsed }: Props & { pattern: Pattern }): ReactNode {
  const { noun, use, about } = WORDS[pattern];
  const name = chosen.current?.patterns[pattern];
  const path = async (): Promise<string> => `/collections/${await chosen.ensure()}/patterns/${pattern}`;

  async function keep({ name, file }: Picked): Promise<void> {
    await api(`${await path()}?name=${encodeURIComponent(name)}`, "PUT", withinLimit(name, file, mostBytes));
    setUsed(pattern, true);
    chosen.reload();
  }

  if (name === undefined)
    return (
      <div className="pattern">
        <FilePicker disabled={action.busy} onFiles={([first]) => first && action.run(() => keep(first))}>
          Add a {noun}…
        </FilePicker>
        <p className="small">{about}</p>
      </div>
    );
  return (
    <div className="pattern line">
      <label className="tick grow">
        <input
          type="checkbox"
          checked={used.includes(pattern)}
          onChange={({ target }) => setUsed(pattern, target.checked)}
        />
        <span>
          {use} <b dir="auto">{name}</b>
        </span>
      </label>
      <Button
        className="quiet"
        aria-label={`Remove the ${noun}`}
        disabled={action.busy}
        onClick={() => action.run(async () => api(await path(), "DELETE").then(chosen.reload))}
      >
        Remove
      </Button>
    </div>
  );
}

/** The collection's Word template and style example, and whether this text is to use them. */
export function Patterns(props: Props): ReactNode {
  const hasAny = PATTERNS.some((pattern) => props.chosen.current?.patterns[pattern]);
  return (
    <fieldset className="patterns" aria-label="Template and style">
      {PATTERNS.map((pattern) => (
        <PatternRow key={pattern} pattern={pattern} {...props} />
      ))}
      {hasAny && <p className="small">Kept with this collection, and never used as a source.</p>}
      <Problem>{props.action.error}</Problem>
    </fieldset>
  );
}
