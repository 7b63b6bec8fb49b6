import type { TypedBlock } from "../../../../src/change.ts";
import type { RunView } from "../../api.ts";
import { signatureOf } from "../editor/convert.ts";
import { api, messageOf } from "../server.ts";
import { dropUnsent, keepUnsent, newUnsentKey, type Sent, type Unsent } from "./unsent.ts";

const PAUSE_MS = 1200;

export interface Saving {
  /** The newest version that the server has confirmed. */
  head: RunView;
  phase: "saved" | "typing" | "checking" | "failed";
  error: string;
}

export interface Saver {
  typed(text: TypedBlock[]): void;
  /** Has all that was typed checked now, and gives the version that holds it. */
  flush(): Promise<RunView>;
  /** Puts the newest version in the page's address and, if nothing was typed since, has `show` put it on the screen. */
  settle(show: (head: RunView) => TypedBlock[]): void;
  /** The page is closed. What was typed is still sent. */
  leave(): void;
}

interface Start {
  first: RunView;
  text: TypedBlock[];
  /** What this tab had typed over it, before a reload or a visit elsewhere. */
  resumed: Unsent | undefined;
}

/** The saver that now looks after each key's typing. One that a later page has replaced does nothing more. */
const owners = new Map<string, Saver>();

const post = ({ base, name, typed }: Sent): Promise<RunView> => api(`/runs/${base}/typed`, "POST", { name, typed });

/** Sends the text when a person pauses, one version at a time, and keeps it in the browser until the address leads to it. */
export function saverOf({ first, text, resumed }: Start, report: (saving: Saving) => void): Saver {
  const key = resumed?.key ?? newUnsentKey(first.root);
  let head = first;
  let addressed = first.id;
  let current = resumed?.typed ?? text;
  let confirmed = signatureOf(text);
  let sent = resumed?.sent;
  let unanswered = sent;
  let phase: Saving["phase"] = resumed ? "checking" : "saved";
  let timer = 0;
  let turn: Promise<unknown> = Promise.resolve();

  const isOwner = (): boolean => owners.get(key) === saver;
  const isConfirmed = (): boolean => signatureOf(current) === confirmed;
  const keep = (): void => keepUnsent({ key, base: addressed, typed: current, sent });
  function say(next: Saving["phase"], error = ""): void {
    phase = next;
    report({ head, phase, error });
  }

  /** The server may have made it, be making it, or never have heard of it. If it refuses, the newest text is sent anyway. */
  async function sendAgain(earlier: Sent): Promise<void> {
    const made = await post(earlier).catch(() => undefined);
    head = made ?? (await api<RunView>(`/runs/${earlier.base}`));
    confirmed = made ? signatureOf(earlier.typed) : "";
    unanswered = undefined;
  }

  async function send(): Promise<void> {
    if (unanswered) await sendAgain(unanswered);
    if (isConfirmed() || !isOwner()) return;
    say("checking");
    const version = { name: crypto.randomUUID(), base: head.id, typed: current };
    sent = version;
    keep();
    head = await post(version);
    confirmed = signatureOf(version.typed);
  }

  async function sendAndReport(): Promise<RunView> {
    try {
      await send();
    } catch (error) {
      say("failed", messageOf(error));
      throw error;
    }
    say(isConfirmed() ? "saved" : "typing");
    return head;
  }

  const flushQuietly = (): void => void saver.flush().catch(() => {});
  const saver: Saver = {
    flush() {
      clearTimeout(timer);
      const done = turn.then(sendAndReport);
      turn = done.catch(() => {});
      return done;
    },
    typed(next) {
      current = next;
      clearTimeout(timer);
      timer = window.setTimeout(flushQuietly, PAUSE_MS);
      if (phase === "saved") say("typing");
      keep();
    },
    settle(show) {
      history.replaceState(null, "", `#/runs/${head.id}`);
      addressed = head.id;
      if (phase !== "saved") return;
      current = show(head);
      confirmed = signatureOf(current);
      sent = undefined;
      dropUnsent(key);
    },
    leave: flushQuietly,
  };
  owners.set(key, saver);
  return saver;
}
