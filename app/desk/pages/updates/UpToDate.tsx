import type { ReactNode } from "react";

export function UpToDate(_props: { run: string; flush?(): Promise<{ id: string }> }): ReactNode {
  return null;
}
