import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";
import type { CellAddress } from "../../tables/api.ts";

interface Props {
  view: RunView;
  address: CellAddress;
  /** A correction is stored and checked, as the version `id`. Go to it with `location.replace`. */
  onCorrected(id: string): void;
}

/** A cell's verdict and source, and once the run has ended a field to correct it. It goes inside an `aside.sheet.side`. */
export function CellPanel(_props: Props): ReactNode {
  return null;
}
