/** A request's id, or a message that another program put on the queue itself. */
export type Delivery = { id: string } | { foreign: unknown };

/** Resolves to the milliseconds after which to deliver it again, or to undefined when it is done with. It never rejects. */
export type Receiver = (delivery: Delivery) => Promise<number | undefined>;

/** Brings requests to workers, at least once, and broadcasts. What is to be done, and what was, is the ledger's to say. */
export interface Transport {
  /** Does nothing for an id that is queued already. */
  enqueue(ids: readonly string[]): Promise<void>;
  /** Delivers until the returned function is called, which resolves once the deliveries under way have ended. */
  work(receive: Receiver, options: WorkOptions): Promise<() => Promise<void>>;
  workers(): Promise<number>;
  /** Reaches whoever listens now. Nothing is kept for a later listener. */
  publish(text: string): Promise<void>;
  /** Resolves once it listens, which it does until the transport closes. */
  listen(hear: (text: string) => void): Promise<void>;
  close(): Promise<void>;
}

export interface WorkOptions {
  concurrency: number;
  /** Sets the cap for all workers together. 0 lifts it. */
  globalConcurrency?: number | undefined;
  /** Trouble that the transport will get over by itself. */
  onTrouble?(error: unknown): void;
}
