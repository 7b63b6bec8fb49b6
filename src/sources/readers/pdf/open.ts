import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { getDocumentProxy } from "unpdf";
import { InputError } from "../../../errors.ts";
import { Port, startParser } from "./port.ts";

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<Pdf["getPage"]>>;
type Options = NonNullable<Parameters<typeof getDocumentProxy>[1]>;

const DAMAGED = "damaged, or not a PDF; download or export it again";

/** PDF.js reads these folders by plain path. unpdf's default, a `file:` address, gives it nothing. */
const assets = (folder: string): string =>
  `${join(dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json")), folder)}/`;

// Node 20 lacks this method. Without it PDF.js silently stops drawing a page at its first font.
if (!("transferToFixedLength" in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      structuredClone(this, { transfer: [this] });
      return copy.buffer;
    },
  });
}

export async function withPdf<T>(
  bytes: Uint8Array,
  options: Options,
  use: (pdf: Pdf, port: Port) => Promise<T>,
): Promise<T> {
  const fonts = { cMapUrl: assets("cmaps"), cMapPacked: true, standardFontDataUrl: assets("standard_fonts") };
  const port = new Port();
  // A copy, because PDF.js takes the buffer away from its owner.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    worker: await startParser(port),
    verbosity: 0,
    disableFontFace: true,
    useSystemFonts: false,
    ...fonts,
    ...options,
  }).catch((error) => {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw new InputError(isLocked ? "password-protected; save a copy without the password" : DAMAGED, { cause: error });
  });
  // There is no browser to hand fonts to. If PDF.js found that out, it would go back to tracing each letter's outline.
  pdf._transport.fontLoader.bind = async (): Promise<void> => {};
  try {
    return await use(pdf, port);
  } finally {
    await pdf.loadingTask.destroy();
  }
}
