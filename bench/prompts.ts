// How a scripted model reads Copydesk's prompts.

/** The fields of the roles' inputs that a script needs. */
export interface RoleInput {
  task: string;
  words?: number;
  most_points: number;
  sections: object[];
  draft?: string;
  write_only?: string[];
  outline?: { heading?: string; about: string; leads: string[] }[];
  sentences: { id: string; kind: string; sentence: string; column?: string }[];
  questions?: { id: string; question: string }[];
  /** Of a form. */
  lines?: string[];
}

export interface ReadPrompt {
  role: string;
  input: RoleInput;
  /** The source sentences that it shows, as pairs of an id and a text. */
  shown: [string, string][];
}

const SENTENCE = /\[(p\d+s\d+)\] (.*?)(?= \[p\d+s\d+\]|$)/gm;

/** A repair is the prompt again, with the faulty reply and a complaint after it. */
const withoutRepair = <Message extends { content: string }>(messages: readonly Message[]): readonly Message[] =>
  messages.at(-1)?.content.startsWith("That reply could not be used") ? messages.slice(0, -2) : messages;

/** A role's input is its prompt's last line. Only the planner's prompt shows no sources, and so names no role. */
export function readPrompt(messages: readonly { content: string }[]): ReadPrompt {
  const prompt = withoutRepair(messages)
    .map(({ content }) => content)
    .join("\n");
  const sources = prompt.slice(prompt.indexOf("<sources>"), prompt.lastIndexOf("</sources>") + 1);
  return {
    role: /Reply as the (\w+)/.exec(prompt)?.[1] ?? "planner",
    input: JSON.parse(prompt.split("\n").at(-1) ?? "{}"),
    shown: Array.from(sources.matchAll(SENTENCE), ([, id = "", text = ""]) => [id, text]),
  };
}
