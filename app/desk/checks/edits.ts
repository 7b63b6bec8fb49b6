import { type Recheck, recheck } from "../../jobs/recheck.ts";
import type { Desk } from "../desk.ts";

/** Makes the version of a checked text that holds a person's typing. */
export const editCheckedText = ({ services, choices }: Desk, edit: Omit<Recheck, "offline">): Promise<void> =>
  recheck(services, { ...edit, offline: choices.offline });
