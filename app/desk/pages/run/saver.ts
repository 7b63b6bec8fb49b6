import type { Node } from "prosemirror-model";
import type { RunView } from "../../api.ts";
import { signatureOf, typedIn } from "../editor/convert.ts";
import { api, messageOf } from "../server.ts";
import { dropUnsent, keepUnsent, newUnsentKey } from "./unsent.ts";

const PAUSE_MS = 1200;

export interface Saving {
  /** The newest version that the server has confirmed. */
  head: RunView;
  phase: "saved" | "typing" | "checking" | "failed";
  error: string;
}

export interface Saver {
  typed(doc: Node): void;
  /** Has all that was typed checked now, and gives the version that holds it. */
  flush(): Promise<RunView>;
}

/** Sends the text when a person pauses, one version at a time, and keeps it in the browser until the server has it. */
export function saverOf(first: RunView, doc: Node, report: (saving: Saving) => void): Saver {
  const key = newUnsentKey(first.root);
  let [head, current, confirmed] = [first, doc, signatureOf(doc)];
  let [timer, phase] = [0, "saved"];
  let turn: Promise<unknown> = Promise.resolve();
  function say(next: Saving["phase"], error = ""): void {
    phase = next;
    report({ head, phase: next, error });
  }

  async function send(): Promise<RunView> {
    const [sent, signature] = [current, signatureOf(current)];
    if (signature !== confirmed) {
      say("checking");
      head = await api<RunView>(`/runs/${head.id}/typed`, "POST", { typed: typedIn(sent) }).catch((error: unknown) => {
        say("failed", messageOf(error));
        throw error;
      });
      confirmed = signature;
    }
    say(current === sent ? "saved" : "typing");
    if (current === sent) dropUnsent(key);
    else keepUnsent({ key, base: head.id, doc: current });
    return head;
  }

  function flush(): Promise<RunView> {
    clearTimeout(timer);
    const sent = turn.then(send);
    turn = sent.catch(() => {});
    return sent;
  }

  return {
    flush,
    typed(next) {
      current = next;
      clearTimeout(timer);
      timer = window.setTimeout(() => flush().catch(() => {}), PAUSE_MS);
      if (phase === "saved") say("typing");
      keepUnsent({ key, base: head.id, doc: next });
    },
  };
}
