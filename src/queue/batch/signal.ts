import { setMaxListeners } from "node:events";

/** A signal that follows the caller's, for any number of waiting requests: Node takes more than ten for a leak. */
export function sharedSignal(signal: AbortSignal | undefined): AbortSignal {
  const shared = AbortSignal.any(signal ? [signal] : []);
  setMaxListeners(0, shared);
  return shared;
}
