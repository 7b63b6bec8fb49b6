import { type Editor, useEditorState } from "@tiptap/react";
import type { ReactNode } from "react";
import { Button } from "../parts.tsx";
import {
  BLOCK_COMMANDS,
  type Command,
  HISTORY_COMMANDS,
  KINDS,
  kindAtCaret,
  setKind,
  TABLE_COMMANDS,
  TEXT_COMMANDS,
} from "./commands.ts";

const TOGGLES = [...TEXT_COMMANDS, ...BLOCK_COMMANDS].flatMap(({ toggles }) => toggles ?? []);

/** The toolbar above the text. In a table, it offers rows and columns in place of kinds of line. */
export function Formatting({ editor }: { editor: Editor }): ReactNode {
  const { kind, isInTable, active } = useEditorState({
    editor,
    selector: () => ({
      kind: kindAtCaret(editor),
      isInTable: editor.isActive("table"),
      active: TOGGLES.filter((name) => editor.isActive(name)),
    }),
  });
  const button = ({ name, sign, keys, toggles, run }: Command): ReactNode => (
    <Button
      key={name}
      className={`quiet ${toggles ?? ""}`}
      aria-label={name}
      aria-pressed={toggles ? active.includes(toggles) : undefined}
      title={keys ? `${name} (${keys})` : name}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => run(editor.chain().focus()).run()}
    >
      {sign ?? name}
    </Button>
  );

  return (
    <fieldset className="formatting" aria-label="Formatting" lang="en">
      {isInTable ? (
        <Button popoverTarget="table-menu">Rows and columns…</Button>
      ) : (
        <select
          aria-label="Kind of line"
          value={kind}
          onChange={(event) => setKind(editor, Number(event.target.value))}
        >
          {KINDS.map((name, level) => (
            <option key={name} value={level}>
              {name}
            </option>
          ))}
        </select>
      )}
      <div id="table-menu" popover="auto" className="menu">
        {TABLE_COMMANDS.map(({ name, run }) => (
          <Button
            key={name}
            popoverTarget="table-menu"
            popoverTargetAction="hide"
            onClick={() => run(editor.chain().focus()).run()}
          >
            {name}
          </Button>
        ))}
      </div>
      {TEXT_COMMANDS.map(button)}
      {!isInTable && BLOCK_COMMANDS.map(button)}
      <span className="grow" />
      {HISTORY_COMMANDS.map(button)}
    </fieldset>
  );
}
