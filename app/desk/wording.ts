import type { RunEvent } from "../../src/events.ts";
import type { RunView } from "./api.ts";

// The jobs word their messages for a terminal. Whatever of them reaches a page passes through here.

const NOT_UNDERSTOOD = "The desk didn't understand that. Reload the page, and try again.";

/** What a person knows each option as. One that is missing here is never typed at the desk. */
const FIELDS = new Map(
  Object.entries({
    task: "The request",
    words: "The length",
    audience: "The audience",
    language: "The language",
    outline: "The outline",
    instruction: "The request",
    feedback: "The request",
    question: "The question",
    columns: "The list of columns",
    name: "The name",
    query: "The search",
    text: "The text",
    typed: "The text",
    collection: "The collection",
    sources: "The list of sources",
  }),
);

/** Advice for a terminal, and the same advice at the desk. */
const ADVICE: [RegExp, string][] = [
  [/ To go on: copydesk resume \S+$/, ""],
  [/ Answer "approve", "reject", or say what to change\./, ""],
  [/would be published as needs_review/, "would still need your review"],
  [/There is no run named "[^"]*"\./, "There is no such work. It may have been deleted."],
  [/`\w+` needs a capable model\. .*/, "This needs a capable model, and the desk was started without one."],
  [/, or choose --model local: or none/, ", and start the desk again"],
  [/(?:: n|\. N)ame (?:one|a larger model) with --model/, ". Start the desk with a capable model"],
  [/name a model with --model/, "start the desk with a capable model"],
  [/; run once without --offline/, ". Start the desk once with downloads allowed"],
  [/Lower --read-tokens, or raise/, "Use fewer sources, or raise"],
  [/ with --(?:source|columns)(?:, or use --web)?/, ""],
  [/Raise it, or give --columns/, "Name the columns yourself"],
  [/name it with --without/, "remove it from the collection"],
  [/, use `copydesk refresh`/, ", add the new file to its collection"],
  [/use `copydesk fill`/, "choose “Fill in a form”"],
  [/, or ask for one: copydesk revise .*/, ", or ask for a table."],
  [/, and then run: copydesk runs \S+ --out \S+\.pdf/, ", and then try again"],
  [/Run `npm install [^`]*`, or save/, "Have it installed, or save"],
  [/; run `npm install [^`]*`/, ". Have it installed"],
];

const COMMAND = /\bcopydesk (?:runs|resume|revise|refresh|serve|write|check|table|fill|doctor)\b/;
/** Only Copydesk's own options, since a message may quote a source that speaks of others. */
const OPTION =
  /(?:^|\s)--(?:out|model|source|web|judge|columns|without|offline|read-tokens|token-budget|approve|outline|fix)(?![\w-]|\.\w)/;

/** `parseOptions` opens its message with the option's name. */
function withFieldNamed(message: string): string {
  const [, option = "", fault = ""] =
    /^"(\w+)"((?::| is| must| has| takes| Invalid| Too| Unrecognized).*)/s.exec(message) ?? [];
  if (!option) return /^(?:There is no option "|The options\b|\[\s*\{)/.test(message) ? NOT_UNDERSTOOD : message;
  const field = FIELDS.get(option);
  return field && /^ [a-z]/.test(fault) ? `${field}${fault}` : NOT_UNDERSTOOD;
}

/** A job's message with no command, option or run id. Advice that has no counterpart at the desk is left out. */
export function inDeskTerms(message: string): string {
  const reworded = ADVICE.reduce((text, [said, meant]) => text.replace(said, meant), withFieldNamed(message));
  const kept = reworded.split(/(?<=[.!?]) /).filter((sentence) => !COMMAND.test(sentence) && !OPTION.test(sentence));
  if (kept.length === 0) return "That can't be done at the desk.";
  return kept.join(" ").replace(/\b([Tt]h)e run "[\w.-]+"/g, "$1is work");
}

const withMessageReworded = <Told extends object>(told: Told): Told =>
  "message" in told && typeof told.message === "string" ? { ...told, message: inDeskTerms(told.message) } : told;

/** A run with all that it says about itself reworded. Its text stays as it is. */
export function viewInDeskTerms(view: RunView): RunView {
  const { events, result } = view;
  return {
    ...view,
    events: events.map<RunEvent>(withMessageReworded),
    result: result && {
      ...result,
      summary: inDeskTerms(result.summary),
      warnings: result.warnings.map(withMessageReworded),
    },
  };
}
