import type { Node } from "@tiptap/pm/model";
import { Plugin, PluginKey } from "@tiptap/pm/state";
import { EditorContent, Extension, useEditor } from "@tiptap/react";
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useMemo, useRef } from "react";
import type { DeskBlock } from "../../api.ts";
import { decorationsOf } from "./decorations.ts";
import { EXTENSIONS, WORDS_ONLY } from "./extensions.ts";
import { Formatting } from "./Formatting.tsx";
import { type EditorHandle, handleOf } from "./handle.ts";
import { locatorOf } from "./locate.ts";

interface Props {
  ref?: Ref<EditorHandle>;
  /** The text at first. Later versions only give it verdicts, so nothing moves under a person's hands. */
  doc: Node;
  blocks: DeskBlock[];
  chosen?: string | undefined;
  showsAll?: boolean;
  /** The text is someone's own file, whose layout stays as it is. */
  isWordsOnly?: boolean;
  /** Without it the text can't be edited. */
  onChange?: ((doc: Node) => void) | undefined;
  onChoose?(sentence: string | undefined, byPointer: boolean): void;
  onSelect?(hasSelection: boolean): void;
}

const VERDICTS = new PluginKey("verdicts");

export function Editor(props: Props): ReactNode {
  const { ref, doc, blocks, chosen, showsAll = false, isWordsOnly = false } = props;
  const locate = useMemo(() => locatorOf(blocks), [blocks]);
  const latest = useRef({ ...props, locate });
  latest.current = { ...props, locate };
  const isEditable = props.onChange !== undefined;

  function choose(text: Node, at: number, byPointer: boolean): void {
    const { locate, onChoose } = latest.current;
    onChoose?.(locate(text).findLast(({ from, to }) => from <= at && at <= to)?.sentence?.id, byPointer);
  }
  const verdicts = (): Plugin =>
    new Plugin({
      key: VERDICTS,
      props: {
        decorations({ doc: text }) {
          const { locate, chosen, showsAll = false, blocks } = latest.current;
          return decorationsOf(text, locate(text), chosen, showsAll, blocks);
        },
        handleClick: ({ state }, at) => void choose(state.doc, at, true),
        attributes: {
          "aria-label": "The text",
          role: isEditable ? "textbox" : "document",
          ...(isEditable && { "aria-multiline": "true" }),
        },
      },
    });

  const editor = useEditor(
    {
      content: doc.toJSON(),
      extensions: [
        ...(isWordsOnly ? WORDS_ONLY : EXTENSIONS),
        Extension.create({ name: "verdicts", addProseMirrorPlugins: () => [verdicts()] }),
      ],
      editable: isEditable,
      // The page's security policy allows no style element, so text.css has the rules.
      injectCSS: false,
      textDirection: "auto",
      onUpdate: ({ editor }) => latest.current.onChange?.(editor.state.doc),
      onSelectionUpdate({ editor: { state }, transaction }) {
        const isOnNewLine = state.selection.$head.parent.content.size === 0;
        if (transaction.docChanged ? isOnNewLine : !transaction.getMeta("pointer"))
          choose(state.doc, state.selection.head, false);
        latest.current.onSelect?.(!state.selection.empty);
      },
    },
    [doc, isEditable],
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: the decorations read these through `latest`.
  useEffect(() => {
    if (!editor.isDestroyed) editor.view.setProps({});
  }, [editor, locate, chosen, showsAll]);

  // A sentence that has just been checked is the one that its author wants to hear of.
  useEffect(() => {
    if (!editor.isFocused) return;
    const { doc: text, selection } = editor.state;
    const here = locate(text).findLast(({ from, to }) => from <= selection.head && selection.head <= to + 1);
    if (here?.sentence) latest.current.onChoose?.(here.sentence.id, false);
  }, [editor, locate]);

  useImperativeHandle(ref, () => handleOf(editor, locate), [editor, locate]);

  return (
    <div className="text">
      {isEditable && !isWordsOnly && <Formatting editor={editor} />}
      <EditorContent editor={editor} />
    </div>
  );
}
