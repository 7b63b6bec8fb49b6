import type { ReactNode } from "react";
import type { Collection, Setup } from "../../api.ts";
import { Problem } from "../parts.tsx";
import { begin, useAction } from "../server.ts";
import { useKept } from "../storage.ts";

const OWN = "own";
const EXAMPLE = "What did the Voyager probes discover, and how do they still work?";

export function WriteForm({ setup, collection }: { setup: Setup; collection: Collection | undefined }): ReactNode {
  const [task, setTask] = useKept("task");
  const [outline, setOutline] = useKept("outline");
  const [own, setOwn] = useKept("own outline");
  const [words, setWords] = useKept("words");
  const [audience, setAudience] = useKept("audience");
  const [language, setLanguage] = useKept("language");
  const [pause, setPause] = useKept("pause");
  const action = useAction();
  const example = collection?.name === "Examples" ? EXAMPLE : "";

  const start = (): Promise<void> =>
    begin("/runs", "POST", {
      ...{ task: task || example, audience, language, collection: collection?.id, pause: pause !== "" },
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
            <option value="">Let it plan</option>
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
      <div className="actions">
        <button type="submit" className="primary" disabled={!collection || action.busy}>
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
      {!collection && <p className="small">Add a source first.</p>}
      <Problem>{action.error}</Problem>
    </form>
  );
}
