import type { CallCost } from "../../runs/call-costs.ts";
import { roleHistory } from "../../runs/history.ts";
import type { Step } from "../../runs/store.ts";
import { counted, duration, figure } from "../words.ts";
import type { Part } from "./findings.ts";
import { type Html, html } from "./html.ts";

/** In milliseconds. A longer wait is a pause or a stop, and drawn to scale it would dwarf the work. */
const LONGEST_WAIT = 2000;
const LANE_HEIGHT = 14;
/** Further lanes are drawn over the first ones. */
const MOST_LANES = 16;

interface Bar {
  role: string;
  start: number;
  end: number;
  /** Turns of one role that overlap lie in different lanes. */
  lane: number;
}

/** Places the turns on a clock that stands still while nobody works. */
export function barsOf(turns: readonly Step[]): { bars: Bar[]; waits: number[] } {
  const sorted = turns.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
  const bars: Bar[] = [];
  const waits: number[] = [];
  /** For each role: until when each of its lanes is taken. */
  const laneEnds = new Map<string, number[]>();
  let origin = Date.parse(sorted[0]?.startedAt ?? "");
  let latest = 0;
  for (const { role, startedAt, milliseconds } of sorted) {
    const wait = Date.parse(startedAt) - origin - latest;
    if (wait > LONGEST_WAIT) {
      origin += wait;
      waits.push(latest);
    }
    const start = Date.parse(startedAt) - origin;
    const ends = laneEnds.get(role) ?? [];
    const free = ends.findIndex((end) => end <= start);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = start + milliseconds;
    laneEnds.set(role, ends);
    bars.push({ role, start, end: start + milliseconds, lane });
    latest = Math.max(latest, start + milliseconds);
  }
  return { bars, waits };
}

export function timelineOf(steps: readonly Step[], calls: readonly CallCost[]): Part {
  const rolesWithTurns = new Set(steps.map(({ role }) => role));
  // A judge works inside another role's turn, so only its calls tell when.
  const { bars, waits } = barsOf([...steps, ...calls.filter(({ role }) => !rolesWithTurns.has(role))]);
  const total = bars.reduce((most, { end }) => Math.max(most, end), 1);
  const seconds = new Map(roleHistory(steps, calls).map((each) => [each.role, each.seconds]));
  // The page's policy forbids style attributes, which SVG's geometry does without.
  const share = (time: number, least = 0): string => `${Math.max(least, (99.4 * time) / total).toFixed(2)}%`;

  function row(role: string): Html {
    const own = bars.filter((bar) => bar.role === role);
    const lanes = own.reduce((most, { lane }) => Math.max(most, lane + 1), 1);
    const height = Math.min(lanes, MOST_LANES) * LANE_HEIGHT;
    const said = `${counted(own.length, "turn")}${lanes > 1 ? `, up to ${lanes} at once` : ""}, from ${duration((own[0]?.start ?? 0) / 1000)}`;
    return html`<tr><th scope="row">${role}</th>
      <td><svg role="img" aria-label="${said}" width="100%" height="${height}">
        ${waits.map((time) => html`<line x1="${share(time)}" x2="${share(time)}" y1="-8" y2="${height + 8}"/>`)}
        ${own.map(
          ({ start, end, lane }) =>
            html`<rect x="${share(start)}" y="${(lane % MOST_LANES) * LANE_HEIGHT + 2}" width="${share(end - start, 0.6)}" height="10" rx="2"><title>${duration((end - start) / 1000)}</title></rect>`,
        )}
      </svg></td>
      <td>${duration(seconds.get(role) ?? 0)}</td></tr>`;
  }
  const chart = html`<table class="timeline">
    <thead><tr><th scope="col">Role</th><th scope="col"><span class="axis"><span>0</span> <span>${duration(total / 1000)}</span></span></th><th scope="col">Time</th></tr></thead>
    <tbody>${[...new Set(bars.map(({ role }) => role))].map(row)}</tbody>
  </table>`;
  const about = `Who worked when. Stacked bars ran in parallel.${waits.length > 0 ? " A dashed line stands for a wait." : ""}`;
  return { id: "timeline", name: "Timeline", about, entries: bars.length > 0 ? [chart] : [] };
}

export function costOf(calls: readonly CallCost[]): Part {
  const roles = roleHistory([], calls);
  const sum = (key: "calls" | "input_tokens" | "output_tokens"): number =>
    roles.reduce((all, each) => all + each[key], 0);
  const cells = (...values: number[]): Html[] => values.map((value) => html`<td>${figure(value)}</td>`);
  const modelsOf = (role: string): string =>
    [...new Set(calls.filter((call) => call.role === role).map(({ model }) => model))].join(", ");
  const table = html`<table class="cost">
    <thead><tr>${["Role", "Calls", "Tokens in", "Tokens out"].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${roles.map(
      (each) =>
        html`<tr><th scope="row">${each.role} <span class="place">${modelsOf(each.role)}</span></th>${cells(each.calls, each.input_tokens, each.output_tokens)}</tr>`,
    )}</tbody>
    ${roles.length > 1 && html`<tfoot><tr><th scope="row">Total</th>${cells(sum("calls"), sum("input_tokens"), sum("output_tokens"))}</tr></tfoot>`}
  </table>`;
  return { id: "cost", name: "Cost", about: "Calls to chat models.", entries: calls.length > 0 ? [table] : [] };
}
