import type { ReactNode } from "react";
import type { JobFormProps } from "../start/job-form.ts";

export function FillForm(_props: JobFormProps): ReactNode {
  return null;
}
