import type { ReactNode } from "react";
import type { JobFormProps } from "../start/job-form.ts";

export function TableForm(_props: JobFormProps): ReactNode {
  return null;
}
