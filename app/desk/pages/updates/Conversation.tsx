import type { ReactNode } from "react";

export function Conversation(_props: { run: string; flush?(): Promise<{ id: string }> }): ReactNode {
  return null;
}
