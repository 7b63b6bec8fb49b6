export interface Progress {
  model: string;
  stage: "download" | "convert";
  /** Bytes. */
  done: number;
  total: number;
}

const INTERVAL_MS = 250;

/** Passes on the first report and the last at once, and a few a second between them. */
export function throttled(
  onProgress: ((progress: Progress) => void) | undefined,
  model: string,
  stage: Progress["stage"],
): (done: number, total: number) => void {
  let last = Number.NEGATIVE_INFINITY;
  return (done, total) => {
    if (done < total && performance.now() - last < INTERVAL_MS) return;
    last = performance.now();
    onProgress?.({ model, stage, done, total });
  };
}
