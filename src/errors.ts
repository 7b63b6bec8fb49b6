/** The user asked for something that can't be done as typed. The CLI prints the message and exits 2. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** Another process holds the run's lock. A person is told so; a worker tries again later. */
export class RunBusy extends InputError {}

/** A model can't be reached or loaded. The message names the model and the cause, and says what to do. */
export class ModelError extends Error {
  override readonly name = "ModelError";
}

/** The model was reached with a good key, but one call failed. Others may still be answered. */
export class CallError extends ModelError {
  /** `refused`: the server turned down this request for what it holds, so it is certainly no outage. */
  constructor(
    message: string,
    readonly refused = false,
  ) {
    super(message);
  }
}

/** A model's replies to one prompt stayed unusable. */
export class UnusableReply extends ModelError {}

/** One request is more than the account may send in a minute, so it can never pass. */
export class RequestTooLarge extends ModelError {
  constructor(
    message: string,
    /** In tokens. */
    readonly limit: number,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Network errors come wrapped: "fetch failed" says less than the ECONNREFUSED inside it. */
export function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

/** A run stopped short: an outage, a spent quota, a signal. Nothing that it has paid for is lost. */
export class RunStopped extends Error {
  override readonly name = "RunStopped";

  constructor(
    readonly run: string,
    problem: string,
    cause: unknown,
  ) {
    super(`${problem} To go on: copydesk resume ${run}`, { cause });
  }
}
