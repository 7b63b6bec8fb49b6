const MARKS = [
  /\[\^[^\]\s]+\](?!:)/,
  // One that opens a line starts an entry in a list of sources, which the check leaves out by itself.
  /(?<=\S *)\[(?:(?:doc(?:ument)?|source) ?)?\d{1,3}(?: *[,;–-] *\d{1,3})*\](?![(:])/,
  /【[^】\n]{1,200}】/,
  /[([]sources?: [^()[\]\n]{1,200}[)\]]/,
  /[([](?:see )?[\w./-]{1,200}\.(?:md|txt|pdf|docx|html?|csv|xlsx|pptx|epub|json)(?:, [^()[\]\n]{1,80})?[)\]](?!\()/,
  /^[*_]*sources?:[*_]* \S.*$/,
];
const ANY_MARK = new RegExp(` ?(?:${MARKS.map(({ source }) => source).join("|")})`, "gim");

/**
 * The check holds a sentence to the source that it cites. Another writer's marks name documents in its own way, so
 * they are taken out, and each sentence is held to all the sources.
 */
export const withoutCitations = (text: string): string => text.replace(ANY_MARK, "");
