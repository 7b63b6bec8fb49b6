import type { TypedBlock } from "../../../src/change.ts";
import { InputError } from "../../../src/errors.ts";
import type { Observers } from "../../jobs/options.ts";
import type { Desk } from "../desk.ts";

export interface CheckEdit extends Observers {
  /** The checked version that was typed over. */
  run: string;
  /** The name of the version to make. */
  name: string;
  typed: TypedBlock[];
}

/** Makes the version of a checked text that holds a person's typing. */
export async function editCheckedText(_desk: Desk, _edit: CheckEdit): Promise<void> {
  throw new InputError("A checked text can't be edited.");
}
