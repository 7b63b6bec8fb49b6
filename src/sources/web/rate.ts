import { setTimeout as sleep } from "node:timers/promises";

const MINUTE_MS = 60_000;
/** What Wikimedia allows in a minute. */
const REQUESTS = { withAContact: 200, without: 10 };

/** When this process's latest requests were sent, or will be. */
const turns: number[] = [];

/** How long a request must wait, after those at `earlier` times, for no minute to have more than `most`. */
export const waitAfter = (earlier: readonly number[], most: number, now: number): number =>
  Math.max(0, (earlier.at(-most) ?? -Infinity) + MINUTE_MS - now);

/** Waits for a request's turn. Another wiki has no such limit. */
export async function keepToWikimediasRate(
  base: string,
  contact: string | undefined,
  signal: AbortSignal | undefined,
): Promise<void> {
  if (!/\.wik(?:ipedia|imedia|ibooks|inews|iquote|isource|iversity|ivoyage|tionary)\.org(?:[:/]|$)/i.test(base)) return;
  const wait = waitAfter(turns, contact ? REQUESTS.withAContact : REQUESTS.without, Date.now());
  turns.push(Date.now() + wait);
  turns.splice(0, turns.length - REQUESTS.withAContact);
  if (wait > 0) await sleep(wait, undefined, { signal });
}
