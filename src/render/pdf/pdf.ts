import { messageOf } from "../../errors.ts";
import type { Article } from "../article.ts";
import type { RunRecord } from "../record.ts";
import { pdfContent } from "./content.ts";
import { missingCharacters, missingFontError } from "./fonts.ts";
import { typeset } from "./typeset.ts";

/** Renders a PDF, with a note for each reference. It bears its run's date, so saving it again gives the same bytes. */
export async function renderPdf(article: Article, record: RunRecord): Promise<Buffer> {
  try {
    return await typeset(await pdfContent(article, record), new Date(record.createdAt));
  } catch (error) {
    const missing = missingCharacters(messageOf(error));
    throw missing.length > 0 ? missingFontError(missing, record.result.run_id) : error;
  }
}
