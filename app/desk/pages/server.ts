import { useCallback, useEffect, useState } from "react";
import { authorization } from "./token.ts";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A Blob is sent as it is, and anything else as JSON. A refusal is thrown, in the server's words. */
export async function request(path: string, method = "GET", body?: object): Promise<Response> {
  const response = await fetch(`/api${path}`, {
    method,
    headers: { Authorization: authorization() },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The desk's server doesn't answer. Start the desk again, and open the address that it shows.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const api = async <T>(path: string, method?: string, body?: object): Promise<T> =>
  (await request(path, method, body)).json();

/** Starts a run, and goes to it. */
export async function begin(path: string, method: string, body: object, mode = ""): Promise<void> {
  const { id } = await api<{ id: string }>(path, method, body);
  location.hash = `#/runs/${id}${mode && `/${mode}`}`;
}

/** Opens the present page afresh. */
export const revisit = (): void => void dispatchEvent(new HashChangeEvent("hashchange"));

export interface Loaded<T> {
  /** The last answer stays until the next one comes. */
  data: T | undefined;
  error: string;
  reload(): void;
}

/** Asks the server, and again after as many milliseconds as `again` gives. */
export function useLoaded<T>(path: string | undefined, again?: (data: T | undefined) => number | undefined): Loaded<T> {
  const [state, setState] = useState<{ data: T | undefined; error: string }>({ data: undefined, error: "" });
  const [turn, setTurn] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new turn is the order to ask again.
  useEffect(() => {
    let isWanted = true;
    let timer = 0;
    async function load(from: string): Promise<void> {
      const { data, error } = await api<T>(from).then(
        (data) => ({ data, error: "" }),
        (error: unknown) => ({ data: undefined, error: messageOf(error) }),
      );
      if (!isWanted) return;
      setState((last) => ({ data: data ?? last.data, error }));
      const wait = again?.(data);
      if (wait) timer = window.setTimeout(() => load(from), wait);
    }
    if (path) void load(path);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, again, turn]);
  return { ...state, reload: useCallback(() => setTurn((last) => last + 1), []) };
}

export interface Action {
  busy: boolean;
  error: string;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Something that a button starts, and that can fail. */
export function useAction(): Action {
  const [state, setState] = useState({ busy: false, error: "" });
  async function run(work: () => Promise<unknown>): Promise<void> {
    setState({ busy: true, error: "" });
    setState({ busy: false, error: await work().then(() => "", messageOf) });
  }
  return { ...state, run };
}
