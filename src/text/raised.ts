/** Gives a text in other characters, or nothing if one of its own has no such form. */
function inForms(plain: string, forms: string): (text: string) => string | undefined {
  const formOf = new Map([...plain].map((character, at) => [character, forms.charAt(at)]));
  return (text) => {
    const written = [...text].map((character) => (/[\s.,]/.test(character) ? character : formOf.get(character)));
    return written.includes(undefined) ? undefined : written.join("");
  };
}

export const inSuperscript = inForms(
  "0123456789+-−–‑=()abcdefghijklmnoprstuvwxyz",
  "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ",
);
export const inSubscript = inForms("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ");

/** "(1)" and "[a]" stand apart as they are, and a bracket alone belongs to such a mark. */
const IN_BRACKETS = /^\s*(?:(?:\(\w{1,3}\)|\[[^\]]*\]),? ?)+$|^\s*[()]\s*$/;
/** An ordinal's ending, or small print. */
const WORD = /\p{L}{2}/u;

/** Raised text, written so that an exponent or a note's mark never joins the figure before it. */
export function superscript(text: string): string {
  if (IN_BRACKETS.test(text)) return text;
  if (WORD.test(text) && !/^[-−]\S+$/.test(text)) return text.replace(/^\d/, " $&");
  const raised = inSuperscript(text);
  if (raised !== undefined) return raised;
  // Beside "*" or "†", numbers are marks too. Anything else is an exponent that Unicode can't raise.
  if (/[\p{L}/]/u.test(text) && /[\p{L}\d]/u.test(text)) return text.replace(/\S(?:.*\S)?/s, "^($&)");
  return text.replace(/\d+/g, (digits) => inSuperscript(digits) ?? digits);
}

/** Lowered text. Letters stay as they are, since "Vmax" misleads nobody. */
export const subscript = (text: string): string =>
  /\p{L}{2} /u.test(text) ? text : text.replace(/[-−+]?\d+/g, (number) => inSubscript(number) ?? number);
