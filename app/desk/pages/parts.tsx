import type { ReactNode } from "react";
import { changedWords } from "../../../src/render/changes.ts";
import { STATUSES } from "../../../src/render/words.ts";
import type { RunState } from "../api.ts";

const STATES = { ...STATUSES, running: { sign: "…", name: "Working" }, stopped: { sign: "‖", name: "Stopped" } };
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const Badge = ({ tone, sign, name }: { tone: string; sign: string; name: string }): ReactNode => (
  <span className={`badge ${tone}`}>
    <span className="sign" aria-hidden="true">
      {sign}
    </span>
    {name}
  </span>
);

export const StateBadge = ({ state }: { state: RunState }): ReactNode => <Badge tone={state} {...STATES[state]} />;

export const When = ({ at }: { at: string }): ReactNode => <time dateTime={at}>{WHEN.format(new Date(at))}</time>;

export const Problem = ({ children }: { children: ReactNode }): ReactNode =>
  children ? (
    <p className="problem" role="alert">
      {children}
    </p>
  ) : null;

export const Waiting = ({ children }: { children: ReactNode }): ReactNode => (
  <p className="waiting" role="status">
    {children}
  </p>
);

export const Button = (props: React.ComponentProps<"button">): ReactNode => <button type="button" {...props} />;

export const Rewording = ({ before, after }: { before: string; after: string }): ReactNode =>
  changedWords(before, after).map(({ value, added, removed }, at) => {
    if (added) return <ins key={at}>{value}</ins>;
    return removed ? <del key={at}>{value}</del> : value;
  });
