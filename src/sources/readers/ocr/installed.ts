import { createRequire } from "node:module";

const PACKAGES = ["tesseract.js", "@tesseract.js-data/eng", "@napi-rs/canvas"];

export const NO_OCR = `OCR is not installed; run \`npm install ${PACKAGES.join(" ")}\``;

export const { resolve } = createRequire(import.meta.url);

export function hasOcr(): boolean {
  try {
    return PACKAGES.every((name) => resolve(name));
  } catch {
    return false;
  }
}
