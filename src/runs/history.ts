import type { Usage } from "../result.ts";
import type { CallCost } from "./call-costs.ts";
import type { Step } from "./store.ts";

export interface RoleHistory extends Usage {
  role: string;
  /** While any of its turns or calls was under way. */
  seconds: number;
}

/** Parallel work counts once. */
function secondsOf(spans: readonly Step[]): number {
  let total = 0;
  let end = 0;
  for (const { startedAt, milliseconds } of spans.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt))) {
    const start = Date.parse(startedAt);
    total += Math.max(0, start + milliseconds - Math.max(start, end));
    end = Math.max(end, start + milliseconds);
  }
  return total / 1000;
}

export function roleHistory(steps: readonly Step[], calls: readonly CallCost[]): RoleHistory[] {
  const all = [...steps, ...calls];
  return [...new Set(all.map(({ role }) => role))].map((role) => {
    const own = calls.filter((call) => call.role === role);
    return {
      role,
      calls: own.length,
      input_tokens: own.reduce((sum, { inputTokens }) => sum + inputTokens, 0),
      output_tokens: own.reduce((sum, { outputTokens }) => sum + outputTokens, 0),
      seconds: secondsOf(all.filter((span) => span.role === role)),
    };
  });
}
