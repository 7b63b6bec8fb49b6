import { z } from "zod";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

const names = (inLanguage: string): Intl.DisplayNames =>
  new Intl.DisplayNames(inLanguage, { type: "language", fallback: "none" });

/** "de-AT" gives "de". */
export const baseOf = (tag: string): string => tag.split("-")[0] ?? "";

/** "de" gives "German". */
export const nameOf = (tag: string): string => names("en").of(tag) ?? tag;

/** Whether a run was asked for a language that the embedded models don't serve. */
export const isForeign = (tag: string | undefined): tag is string => Boolean(tag) && baseOf(tag ?? "") !== "en";

/** The BCP 47 tag of a language as people type it: "de", "pt_BR", "deu", "German" or "Deutsch". */
function tagOf(typed: string): string | undefined {
  const wanted = typed.trim().replaceAll("_", "-").toLowerCase();
  if (/^[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2}|-\d{3})?$/.test(wanted)) {
    const [tag = ""] = Intl.getCanonicalLocales(wanted);
    if (names("en").of(baseOf(tag))) return tag;
  }
  const tags = Intl.getCanonicalLocales(LETTERS.flatMap((first) => LETTERS.map((second) => first + second)));
  const known = Intl.DisplayNames.supportedLocalesOf([...tags, "pt-BR", "en-GB", "en-US", "zh-Hans", "zh-Hant"]);
  return known.find((tag) => [nameOf(tag), names(tag).of(tag)].some((name) => name?.toLowerCase() === wanted));
}

const HOW = "give a code such as de or pt-BR, or a name such as German";

/** A tag, or the empty string for no wish. */
export const Language = z
  .string(`is missing: ${HOW}`)
  .trim()
  .refine((typed) => !typed || tagOf(typed), `is not a known language: ${HOW}`)
  .overwrite((typed) => (typed ? (tagOf(typed) ?? typed) : ""));
