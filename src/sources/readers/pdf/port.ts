import { getResolvedPDFJS } from "unpdf";

type PdfJs = Awaited<ReturnType<typeof getResolvedPDFJS>>;
type Message = { reason?: unknown; chunk?: { fnArray?: unknown[]; argsArray?: unknown[] } };
type Listener = (event: { data: Message }) => void;

declare global {
  /** The half of PDF.js that parses. unpdf puts it here. */
  var pdfjsWorker: { WorkerMessageHandler: { initializeFromPort(port: Port): void } };
}

/** The sender uses its two lists again, but never changes what was in them. */
function copyOf(message: Message, transfer: ArrayBuffer[] | undefined): Message {
  const { chunk } = message;
  if (!chunk?.fnArray || !chunk.argsArray) return structuredClone(message, { transfer: transfer ?? [] });
  return { ...message, chunk: { ...chunk, fnArray: [...chunk.fnArray], argsArray: [...chunk.argsArray] } };
}

/** Joins the two halves of PDF.js in one thread. Its own port clones every glyph of every page on the way. */
export class Port {
  /** How many requests have failed. PDF.js keeps quiet about an operator list that broke off. */
  failures = 0;
  readonly #listeners: Listener[] = [];

  addEventListener(_: "message", listener: Listener): void {
    this.#listeners.push(listener);
  }

  postMessage(message: Message, transfer?: ArrayBuffer[]): void {
    if (message.reason) this.failures++;
    const data = copyOf(message, transfer);
    void Promise.resolve().then(() => {
      for (const listener of this.#listeners) listener({ data });
    });
  }
}

/** A parser for one file. Its operator lists may be read, but not changed. */
export async function startParser(port: Port): Promise<InstanceType<PdfJs["PDFWorker"]>> {
  const { PDFWorker } = await getResolvedPDFJS();
  globalThis.pdfjsWorker.WorkerMessageHandler.initializeFromPort(port);
  // PDF.js documents `port`, but its types allow only null.
  return Reflect.construct(PDFWorker, [{ port, verbosity: 0 }]);
}
