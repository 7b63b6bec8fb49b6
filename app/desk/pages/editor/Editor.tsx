import type { Node } from "prosemirror-model";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useLayoutEffect, useMemo, useRef } from "react";
import type { DeskBlock } from "../../api.ts";
import { decorationsOf } from "./decorations.ts";
import { editing } from "./keys.ts";
import { type Located, locatorOf } from "./locate.ts";
import { reworded } from "./reword.ts";

export interface EditorHandle {
  /** Puts other words, or none, in a sentence's place, as if they were typed. */
  replace(sentence: string, text: string): void;
  /** Takes up another text, in a step that can be undone. */
  adopt(doc: Node): void;
  /** The ids of the sentences that the selection touches. */
  selected(): string[];
  reveal(sentence: string): void;
  /** Whether a sentence still stands as it was checked. */
  holds(sentence: string): boolean;
}

interface Props {
  ref?: Ref<EditorHandle>;
  /** The text at first. Later versions only give it verdicts, so nothing moves under a person's hands. */
  doc: Node;
  blocks: DeskBlock[];
  chosen?: string | undefined;
  showsAll?: boolean;
  /** Without it the text can't be edited. */
  onChange?: ((doc: Node) => void) | undefined;
  onChoose?(sentence: string | undefined, byPointer: boolean): void;
  onSelect?(hasSelection: boolean): void;
}

export function Editor(props: Props): ReactNode {
  const { ref, doc, blocks, chosen, showsAll = false } = props;
  const place = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const locate = useMemo(() => locatorOf(blocks), [blocks]);
  const latest = useRef({ ...props, locate });
  latest.current = { ...props, locate };
  const editable = props.onChange !== undefined;

  useLayoutEffect(() => {
    function choose({ state }: EditorView, at: number, byPointer: boolean): void {
      const { locate, onChoose } = latest.current;
      onChoose?.(locate(state.doc).findLast(({ from, to }) => from <= at && at <= to)?.sentence?.id, byPointer);
    }
    const own: EditorView = new EditorView(place.current, {
      state: EditorState.create({ doc, plugins: editing }),
      editable: () => latest.current.onChange !== undefined,
      handleClick: (_, at) => void choose(own, at, true),
      dispatchTransaction(change) {
        const { onChange, onSelect } = latest.current;
        if (change.docChanged && !onChange) return;
        own.updateState(own.state.apply(change));
        if (change.docChanged) onChange?.(own.state.doc);
        else if (change.selectionSet && !change.getMeta("pointer")) choose(own, own.state.selection.head, false);
        onSelect?.(!own.state.selection.empty);
      },
    });
    view.current = own;
    return () => own.destroy();
  }, [doc]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new text has a new view, which needs these too.
  useLayoutEffect(() => {
    view.current?.setProps({
      decorations: (state) => decorationsOf(state.doc, locate(state.doc), chosen, showsAll, blocks),
      attributes: {
        "aria-label": "The text",
        role: editable ? "textbox" : "document",
        ...(editable && { "aria-multiline": "true" }),
      },
    });
  }, [doc, locate, chosen, showsAll, editable]);

  // A sentence that has just been checked is the one that its author wants to hear of.
  useEffect(() => {
    const own = view.current;
    if (!own?.hasFocus()) return;
    const { head } = own.state.selection;
    const here = locate(own.state.doc).findLast(({ from, to }) => from <= head && head <= to + 1)?.sentence;
    if (here) latest.current.onChoose?.(here.id, false);
  }, [locate]);

  useImperativeHandle(ref, () => {
    const located = (): Located[] => (view.current ? locate(view.current.state.doc) : []);
    const find = (id: string): Located | undefined => located().find(({ sentence }) => sentence?.id === id);
    return {
      replace(id, text) {
        const [own, at] = [view.current, find(id)];
        if (!own || !at) return;
        own.dispatch(reworded(own.state, at, text));
        own.focus();
      },
      adopt({ content }) {
        view.current?.dispatch(view.current.state.tr.replaceWith(0, view.current.state.doc.content.size, content));
      },
      holds: (id) => find(id) !== undefined,
      selected() {
        const { from = 0, to = 0 } = view.current?.state.selection ?? {};
        return [
          ...new Set(
            located().flatMap((each) => (from < to && each.from < to && each.to > from && each.sentence?.id) || []),
          ),
        ];
      },
      reveal: (id) =>
        place.current?.querySelector(`[data-sentence="${CSS.escape(id)}"]`)?.scrollIntoView({ block: "nearest" }),
    };
  }, [locate]);

  return <div className="text" ref={place} />;
}
