import { type ReactNode, useEffect, useRef } from "react";
import type { Version } from "../../api.ts";
import { api, useLoaded } from "../server.ts";
import { hasEnded } from "./version-state.ts";

const POLL_MS = 1000;
const everySecond = (): number => POLL_MS;

const childAtWork = (versions: readonly Version[], id: string): Version | undefined =>
  versions.find(({ parent, state }) => parent === id && state === "running");

/** Waits for any correction that is being checked, and gives the version that holds it. */
export async function settledVersion(id: string): Promise<string> {
  let versions = await api<Version[]>(`/runs/${id}/versions`);
  const child = childAtWork(versions, id);
  if (!child) return id;
  const stateNow = (): Version | undefined => versions.find((each) => each.id === child.id);
  while (stateNow()?.state === "running") {
    await new Promise((done) => setTimeout(done, POLL_MS));
    versions = await api<Version[]>(`/runs/${id}/versions`);
  }
  const ended = stateNow();
  if (!ended || !hasEnded(ended)) throw new Error("Your change couldn't be checked.");
  return settledVersion(ended.id);
}

/** Says that a newer version is being made or exists. It goes to one that it has seen being made. */
export function ChangeUnderWay({ run, showVersion }: { run: string; showVersion(id: string): void }): ReactNode {
  const { data: versions = [] } = useLoaded<Version[]>(`/runs/${run}/versions`, everySecond);
  const awaited = useRef<string>(undefined);
  const child = childAtWork(versions, run);
  awaited.current = child?.id ?? awaited.current;
  const made = versions.find((each) => each.id === awaited.current && each.parent === run && hasEnded(each))?.id;
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a version that has just been made is gone to.
  useEffect(() => {
    if (made) showVersion(made);
  }, [made]);

  if (child) return <p className="note caution">Your change is being checked, and isn't shown yet.</p>;
  const newest = versions.findLast(hasEnded);
  if (made || !newest || newest.id === run || !versions.some(({ id }) => id === run)) return null;
  return (
    <p className="note caution">
      This is an earlier version. <a href={`#/runs/${newest.id}`}>Open the newest</a>
    </p>
  );
}
