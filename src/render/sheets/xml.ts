import { legible } from "../layout.ts";

export const XML_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

export const escapeXml = (text: string): string =>
  legible(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
