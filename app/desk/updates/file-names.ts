import type { RunRecord } from "../../../src/render/record.ts";
import { withoutFolders } from "../../../src/sources/names.ts";
import { oneLine } from "../../../src/text/lines.ts";
import type { Desk } from "../desk.ts";

/** In characters, of which a file system takes as few as 85 in some scripts. */
const LONGEST = 70;

/** Words that any file system takes as a name. A long title ends at a whole word. */
export function fileStem(title: string): string {
  const words = oneLine(
    title
      .replace(/: /g, " - ")
      .replace(/[\\/:|]/g, "-")
      .replace(/["*<>?`]/g, ""),
  );
  const characters = [...words];
  const short = characters.length > LONGEST ? characters.slice(0, LONGEST).join("").replace(/ \S*$/, "") : words;
  return short.replace(/^[\s.]+|[\s.,;-]+$/g, "") || "Text";
}

/** A text goes by its title, and else by what was first asked: a later version's request may be only "Shorter". */
export async function fileStemOf({ history }: Desk, record: RunRecord): Promise<string> {
  const [opening] = record.article ?? [];
  const title = opening?.kind === "title" ? opening.sentences[0]?.text : undefined;
  if (title) return fileStem(title);
  const [first] = await history.versions(record.result.run_id);
  return fileStem(withoutFolders((await history.originOf(first?.id ?? ""))?.title ?? record.title));
}
