import type { ReactNode } from "react";
import type { Pattern } from "../../api.ts";
import { Problem } from "../parts.tsx";
import { begin, useAction } from "../server.ts";
import { useKept } from "../storage.ts";
import type { ChosenCollection } from "./chosen-collection.ts";
import type { JobFormProps } from "./job-form.ts";
import { NoSourcesYet } from "./NoSourcesYet.tsx";
import { PATTERNS, Patterns } from "./Patterns.tsx";

const OWN = "own";
const EXAMPLE = "What did the Voyager probes discover, and how do they still work?";

export function WriteForm({ setup, collection, chosen }: JobFormProps & { chosen: ChosenCollection }): ReactNode {
  const [task, setTask] = useKept("task");
  const [outline, setOutline] = useKept("outline");
  const [own, setOwn] = useKept("own outline");
  const [words, setWords] = useKept("words");
  const [audience, setAudience] = useKept("audience");
  const [language, setLanguage] = useKept("language");
  const [pause, setPause] = useKept("pause");
  const [unticked, setUnticked] = useKept("unused patterns");
  const action = useAction();
  const patternAction = useAction();
  const unused = unticked.split(",").filter(Boolean);
  const keyOf = (pattern: Pattern): string => `${chosen.current?.id} ${pattern}`;
  const patterns = PATTERNS.filter((pattern) => chosen.current?.patterns[pattern] && !unused.includes(keyOf(pattern)));
  const hasTemplate = patterns.includes("template");
  const example = collection?.name === "Examples" ? EXAMPLE : "";

  function setUsed(pattern: Pattern, isUsed: boolean): void {
    const others = unused.filter((key) => key !== keyOf(pattern));
    setUnticked((isUsed ? others : [...others, keyOf(pattern)]).join());
  }

  const start = (): Promise<void> =>
    begin("/runs", "POST", {
      task: task || example,
      audience,
      language,
      collection: collection?.id,
      pause: pause !== "",
      patterns,
      outline: outline === OWN ? { text: own } : outline,
      words: words ? Number(words) : null,
    });

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void action.run(start);
      }}
    >
      <textarea
        className="large"
        aria-label="Request"
        dir="auto"
        rows={4}
        required={!example}
        placeholder={example || "A one-page update for the board, with a table of the three quarters"}
        value={task}
        onChange={(event) => setTask(event.target.value)}
      />
      <div className="fields">
        <label>
          Outline
          <select value={outline} onChange={(event) => setOutline(event.target.value)}>
            <option value="">{hasTemplate ? "Template" : "Let it plan"}</option>
            {setup.outlines.map((name) => (
              <option key={name}>{name}</option>
            ))}
            <option value={OWN}>My own…</option>
          </select>
        </label>
        <label>
          Length in words
          <input
            type="number"
            min={20}
            max={10000}
            placeholder="As it needs"
            value={words}
            onChange={(event) => setWords(event.target.value)}
          />
        </label>
        <label>
          Audience
          <input placeholder="Anyone" value={audience} onChange={(event) => setAudience(event.target.value)} />
        </label>
        <label>
          Language
          <input placeholder="As the request" value={language} onChange={(event) => setLanguage(event.target.value)} />
        </label>
      </div>
      {outline === OWN && (
        <label>
          Your headings, with guidance under each
          <textarea
            rows={6}
            required
            dir="auto"
            placeholder={"## Results\nRevenue and margin, against last quarter."}
            value={own}
            onChange={(event) => setOwn(event.target.value)}
          />
        </label>
      )}
      {hasTemplate && outline !== "" && <p className="small">With an outline, the template gives only its look.</p>}
      <Patterns chosen={chosen} mostBytes={setup.mostBytes} action={patternAction} used={patterns} setUsed={setUsed} />
      <div className="actions">
        <button type="submit" className="primary" disabled={!collection || action.busy || patternAction.busy}>
          {action.busy ? "Starting…" : "Write"}
        </button>
        <label className="tick">
          <input
            type="checkbox"
            checked={pause !== ""}
            onChange={(event) => setPause(event.target.checked ? "on" : "")}
          />
          Let me approve the outline and the draft
        </label>
      </div>
      {!collection && <NoSourcesYet />}
      <Problem>{action.error}</Problem>
    </form>
  );
}
