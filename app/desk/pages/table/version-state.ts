import type { RunState } from "../../api.ts";

export const hasEnded = ({ state }: { state: RunState }): boolean => state === "approved" || state === "needs_review";
