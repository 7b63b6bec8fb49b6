export const HOSTILE =
  '<script>document.title="ran"</script> <img src=x onerror=alert(1)> **b** ~~s~~ [a](javascript:x) [^1] www.example.org me@example.org';

export const evidence = (quote, source = "bridge.md", location = "line 3") => ({ source, location, quote });

export const said = (text, rest = {}) => ({
  text,
  verdict: "supported",
  reason: "The evidence entails it.",
  evidence: [evidence(`The source says: ${text}`)],
  by: "local",
  quoted: false,
  caveat: null,
  passages: [],
  ...rest,
});

const bare = { verdict: "no_claim", evidence: [] };
const block = (kind, ...sentences) => ({ kind, sentences });

/** One of each kind of block and of label. */
export const ARTICLE = [
  block("title", said("The bridge", bare)),
  block(
    "paragraph",
    said("It opened in 1932.", { quoted: true }),
    said("It was dear.", { verdict: "inference", evidence: [evidence("It cost much.", "https://example.com/a")] }),
    said("Sie ist lang.", { verdict: "unchecked", by: "rules", evidence: [], original: "It is long." }),
  ),
  block("heading", said("Upkeep", bare)),
  block("step", said("Scrape the `arch`.")),
  block("step", said("Paint it.")),
  block("row", said("Part | Paint", bare)),
  block("row", said("Arch | 30,000 litres")),
  block("item", said("Trains cross it.")),
  block("quotation", said("The arch is inspected every spring.", { quoted: true })),
  block("code", said("def paint():\n    return 1", { verdict: "unchecked", evidence: [] })),
  block("paragraph", said("افتتح الجسر في عام 1932.")),
];

export const HOSTILE_ARTICLE = [
  block(
    "paragraph",
    said(`${HOSTILE}\u0001\uffff`, { evidence: [evidence("\u0008q", "javascript:alert(1)", HOSTILE)] }),
  ),
];
