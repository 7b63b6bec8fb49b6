import { createRequire } from "node:module";
import { InputError } from "../../errors.ts";

type Typst = typeof import("@myriaddreamin/typst-ts-node-compiler");

const PACKAGE = "@myriaddreamin/typst-ts-node-compiler";

export const NO_PDF_RENDERER = `Saving a PDF needs Typst, which is not installed. Run \`npm install --include=optional ${PACKAGE}@0.7\`, or save as .docx.`;

/** Finding the package is not enough: its native part is another package, which npm may have left out. */
function loadTypst(): Typst | undefined {
  try {
    return createRequire(import.meta.url)(PACKAGE);
  } catch {
    return undefined;
  }
}

export const hasPdfRenderer = (): boolean => loadTypst() !== undefined;

/** Loads Typst, or says what to install. A job calls it before its run too, so that none is paid for in vain. */
export function requirePdfRenderer(): Typst {
  const typst = loadTypst();
  if (!typst) throw new InputError(NO_PDF_RENDERER);
  return typst;
}
