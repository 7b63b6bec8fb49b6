import { sharesName } from "./attribution.ts";
import { bareSubject, type Message } from "./messages.ts";
import { type Stretch, wordsIn } from "./stretches.ts";

/** What one person wrote, and the place of the message that holds it. */
type Said = { author: string | undefined; words: string; place: string };

/** A quotation is looked for in this many of a thread's latest texts. */
const TEXTS_SEARCHED = 200;
/** In characters. Two people may well write the same few words. */
const SHORT_TEXT = 80;

/** Between spaces, so that "400" is not found in "1400". Plain text adds stars to what was bold. */
const comparable = ({ blocks }: Pick<Stretch, "blocks">): string =>
  ` ${blocks.map(wordsIn).join(" ").replaceAll("*", "")} `;

/** What the messages of a mailbox have said so far, thread by thread. */
export class Threads {
  #bySubject = new Map<string, Said[]>();
  #byId = new Map<string, Said[]>();

  #thread({ id, answers, subject }: Message): Said[] {
    const thread = this.#byId.get(answers ?? "") ?? this.#bySubject.get(bareSubject(subject)) ?? [];
    this.#bySubject.set(bareSubject(subject), thread);
    if (id) this.#byId.set(id, thread);
    return thread;
  }

  /** The earlier message that holds all of a quotation. `isWhole` says that its author wrote no more there. */
  findEarlier(message: Message, stretch: Stretch): { place: string; isWhole: boolean } | undefined {
    const author = stretch.quotation?.author;
    const whole = comparable(stretch);
    const pieces = stretch.blocks.map((block) => comparable({ blocks: [block] }));
    const mayBeAuthor = (said: Said): boolean =>
      whole.length > SHORT_TEXT || !author || sharesName(author, said.author ?? "");
    const earlier = this.#thread(message)
      .slice(-TEXTS_SEARCHED)
      .find((said) => mayBeAuthor(said) && holdsInOrder(said.words, pieces));
    return earlier && { place: earlier.place, isWhole: earlier.words === whole };
  }

  add(message: Message, place: string, stretches: readonly Stretch[]): void {
    const thread = this.#thread(message);
    const own = stretches.filter(({ quotation }) => !quotation).flatMap(({ blocks }) => blocks);
    thread.push({ author: message.from, words: comparable({ blocks: own }), place });
    for (const stretch of stretches)
      if (stretch.quotation) thread.push({ author: stretch.quotation.author, words: comparable(stretch), place });
  }
}

function holdsInOrder(words: string, pieces: readonly string[]): boolean {
  let end = 0;
  for (const piece of pieces) {
    const start = words.indexOf(piece, end);
    if (start < 0) return false;
    // The space after one piece is the space before the next.
    end = start + piece.length - 1;
  }
  return true;
}
