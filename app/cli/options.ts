import { type Command, InvalidArgumentError, Option } from "commander";

/** A library function's options, as the command line spells them. */
export type Flags<Options> = Omit<Options, "task" | "query" | "sources" | "source"> & {
  source?: string[];
  json?: boolean;
};

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
export const number = (value: string): number => Number(value.replace(/[,_](?=\d{3}\b)/g, ""));
export const lowerCase = (value: string): string => value.toLowerCase();

/** Gathers repeated `role=value` flags into one object. */
const byRole =
  (form: string) =>
  (given: string, earlier: Record<string, string> = {}): Record<string, string> => {
    const [, role, value] = /^(\w+)=(.+)$/s.exec(given) ?? [];
    if (!role || !value) throw new InvalidArgumentError(`Write it as ${form}.`);
    return { ...earlier, [role.toLowerCase()]: value };
  };

export const SOURCE = new Option("-s, --source <path>", "a file, folder, glob or URL (repeatable)").argParser(repeated);
export const OUT = new Option(
  "-o, --out <file>",
  "also save the result as .md, .html, .docx, .pdf or .json, or its tables as .xlsx or .csv (repeatable)",
).argParser(repeated);
export const MODEL = new Option(
  "-m, --model <provider:name>",
  "openai:, anthropic:, gemini:, openrouter:, azure:NAME, ollama:, compatible:NAME, local: or none (default: by your keys, else local:)",
);
export const MODELS = new Option(
  "--models <role=model>",
  "a model for one role, as in reviewer=openai:NAME (repeatable)",
).argParser(byRole("role=provider:name"));
export const INSTRUCTIONS = new Option(
  "--instructions <role=text>",
  "your own instructions for one role; {default} stands for the built-in ones (repeatable)",
).argParser(byRole("role=text"));
export const CITATIONS = new Option("--citations <style>", "marks (the default), or none for a clean text").argParser(
  lowerCase,
);
export const EFFORT = new Option(
  "--effort <level>",
  "how long a reasoning model thinks: none, minimal, low, medium, high, xhigh or max (default: by role)",
).argParser(lowerCase);
export const READ_TOKENS = new Option(
  "--read-tokens <n>",
  "the most that a model reads of the sources in one call (default: 100000)",
).argParser(number);
export const OFFLINE = new Option("--offline", "download no model");
export const JSON_RESULT = new Option("--json", "print the whole result as JSON");

export const withLimits = (command: Command): Command =>
  command
    .addOption(EFFORT)
    .option("--token-budget <n>", "the most tokens that a run may spend", number)
    .option("--time-limit <seconds>", "how long a run may work, once its models are loaded", number)
    .option("--max-parallel-calls <n>", "the most model calls at once in a run (default: 12)", number)
    .addOption(OFFLINE)
    .addOption(JSON_RESULT);

export const withRunOptions = (command: Command): Command =>
  withLimits(command).option("--run <id>", "a name for the run");

/** What to write, and who writes it. */
export const withTeamOptions = (command: Command): Command =>
  command
    .addOption(SOURCE)
    .option("--web", "also search the web: Wikipedia, or Tavily or SearXNG where configured")
    .addOption(MODEL)
    .addOption(MODELS)
    .addOption(INSTRUCTIONS)
    .option("--judge <judge>", "who checks sentences: model, local or rules", lowerCase)
    .option("--steps <size>", "small (one note a call; the default for local:) or large", lowerCase)
    .option("--route <route>", "direct, planned, reviewed or researched", lowerCase)
    .option("--words <n>", "the length to aim for (default: what the task says or calls for)", number)
    .option("--audience <text>", "who will read it")
    .option("--style <text>", "tone and form, in your own words")
    .option("--language <language>", "the language to write in, as in de or German")
    .option(
      "--outline <file or name>",
      "the sections: a Markdown or Word file, or minutes, briefing, faq, timeline, comparison, how-to",
    )
    .option("--template <file>", "a .docx or .dotx to write into: its look, headings, [fields] and tables")
    .option("--like <file>", "an example of tone and form, which is never evidence")
    .addOption(CITATIONS)
    .addOption(READ_TOKENS)
    .option("--max-revisions <n>", "how often a draft may go back to the writer (default: 2)", number);

export const TRACK_CHANGES = new Option(
  "--track-changes <file>",
  "save the earlier text as Word, with each change tracked",
);
