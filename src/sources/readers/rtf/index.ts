import { InputError } from "../../../errors.ts";
import { boxOf } from "../../../text/boxes.ts";
import type { Document } from "../../document.ts";
import { assemble, type Block, commentOf, type Draft } from "../assemble.ts";
import { formatNamed } from "../docx/styles.ts";
import { fieldText } from "../formulas/fields.ts";
import { CellCount } from "../limits.ts";
import { doubtedHeaders } from "../office/headers.ts";
import { HiddenText } from "../office/hidden-text.ts";
import { byParagraph, setAside } from "../office/places.ts";
import { PICTURE } from "../plain.ts";
import { textOf } from "../tables/index.ts";
import { RtfColours } from "./colours.ts";
import { Equation } from "./equation.ts";
import { walkRtf } from "./runs.ts";
import { Story } from "./story.ts";

/** Groups that hold no text to read. Most such groups are marked as optional, and need no entry. */
const SKIPPED = /^(?:colortbl|info|nonshppict|shprslt|nonesttables|xe|tc|pn|sp)$/;
/** Optional groups that lead to text. */
const ENTERED = /^(?:shppict|shpinst|nesttableprops)$/;
/** Groups whose text is gathered apart from the paragraph that they stand in. */
const APART = /^(?:stylesheet|listtext|pntext|footnote|header[lrf]?|footer[lrf]?|annotation|atnauthor|shptxt|fldinst)$/;

export function readRtf(bytes: Uint8Array): Document {
  const rtf = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  const start = rtf.slice(0, 20).indexOf("{\\rtf");
  try {
    if (start < 0) throw new Error("it has no RTF header");
    const hidden = new HiddenText();
    const drafts = draftsIn(rtf.slice(start), hidden);
    return assemble(drafts, { warnings: [...hidden.warnings(), ...doubtedHeaders(drafts)] });
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError("damaged, or not an RTF file; open it in a word processor and save it again", { cause });
  }
}

function draftsIn(rtf: string, hidden: HiddenText): Draft[] {
  const colours = new RtfColours(rtf);
  const count = new CellCount();
  const body = { name: "", depth: 0, story: new Story(count) };
  const open = [body];
  const [notes, margins]: [Draft[][], Draft[][]] = [[], []];
  const levels = new Map<number | undefined, number | undefined>();
  let depth = 0;
  let author = "";
  let style: number | undefined;
  let field = new Map<string, number | undefined>();
  let equation: Equation | undefined;
  /** The last field was drawn from its code, so a saved result would repeat it. */
  let isFieldDrawn = false;
  const top = (): typeof body => open.at(-1) ?? body;

  function finish({ name, story }: typeof body): void {
    const blocks: Block[] = story.end();
    const parent = top().story;
    if (name === "footnote") notes.push(setAside(blocks, "note", `footnote ${notes.length + 1}`));
    else if (/^(?:header|footer)/.test(name)) margins.push(setAside(blocks, "margin", name.slice(0, 6)));
    else if (name === "atnauthor") author = textOf(blocks);
    else if (name === "annotation") parent.attach([commentOf(author, textOf(blocks))]);
    else if (name === "shptxt") parent.attach(blocks);
    else if (name === "listtext" || name === "pntext") parent.marker = textOf(blocks).trim();
    else if (name === "fldinst" && field.get("fftype") === 1) {
      // 25 stands for "as by default".
      const state = field.get("ffres");
      parent.add(boxOf((state === 25 || state === undefined ? field.get("ffdefres") : state) === 1));
    } else if (name === "fldinst") {
      const drawn = fieldText(textOf(blocks));
      isFieldDrawn = drawn !== undefined;
      parent.add(drawn ?? "");
    }
  }

  walkRtf(rtf, {
    open() {
      depth++;
      colours.open();
      equation?.open();
    },
    close() {
      colours.close();
      if (equation?.close()) {
        top().story.add(equation.text());
        equation = undefined;
      }
      if (top().depth === depth-- && open.length > 1) finish(open.pop() ?? body);
    },
    text(text) {
      if (equation) equation.add(text);
      else if (top().name === "stylesheet")
        levels.set(style, formatNamed(text.replace(";", "").trim()).level ?? levels.get(style));
      else if (top().name === "fldinst") top().story.add(text);
      else top().story.add(hidden.visiblePart(text, colours.current()));
    },
    word(name, value, isOptional) {
      if (top().name !== "stylesheet") colours.word(name, value);
      if (equation) return equation.word(name);
      if (name === "mmath" || name === "moMath") {
        equation = new Equation();
        return false;
      }
      if (name === "fldrslt") return isFieldDrawn;
      const { story, name: within } = top();
      if (name === "fldinst") field = new Map();
      if (APART.test(name)) open.push({ name, depth, story: new Story(count) });
      else if (within === "fldinst") field.set(name, value);
      else if (name === "pict" || name === "object") {
        story.add(PICTURE);
        return true;
      } else if (SKIPPED.test(name) || (isOptional && !ENTERED.test(name))) return true;
      else if (name === "s" && within === "stylesheet") style = value;
      else if (name === "s") story.level = levels.get(value) ?? story.level;
      else story.control(name, value);
      return false;
    },
  });
  return byParagraph(body.story.end()).concat(notes.flat(), margins.flat());
}
