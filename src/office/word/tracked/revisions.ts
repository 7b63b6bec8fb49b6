import { prefixed } from "../../../sources/readers/xml.ts";
import { XmlElement } from "../../xml.ts";
import { AUTHOR, type Comments } from "../comments.ts";
import { setWordAttribute, wordElement } from "../elements.ts";
import { textRun } from "../runs.ts";

export type Side = "before" | "after";

const INSERTIONS = ["ins", "moveTo"];
const REVISION = /^(?:ins|del|moveTo|moveFrom|cellIns|cellDel|cellMerge|\w+Change)$/;

/** A copy of some properties, without anyone's tracked changes to them and without a section's end. */
export function plainCopy(properties: XmlElement | undefined): XmlElement | undefined {
  const copy = properties?.clone();
  for (const element of copy?.descendants() ?? []) {
    if (REVISION.test(element.name) || element.name === "sectPr") element.remove();
  }
  return copy;
}

/** Writes Word's markup for tracked changes. */
export class Revisions {
  constructor(
    private readonly ids: Pick<Comments, "nextId">,
    private readonly date: string | undefined,
  ) {}

  /** Marks a run as deleted. One inside a colleague's insertion stays inside it, as Word has it. */
  deleteRun(run: XmlElement): void {
    if (run.parent?.name === "del") return;
    for (const child of [...run.children]) {
      const name = { t: "delText", instrText: "delInstrText" }[child.name];
      if (!name) continue;
      const renamed = child.toString().replace(/(<\/?(?:[\w.-]+:)?)(?:t|instrText)\b/g, `$1${name}`);
      child.after(XmlElement.parse(renamed).remove());
      child.remove();
    }
    const deletion = this.#revision(run, "del");
    run.before(deletion);
    deletion.append(run.remove());
  }

  /** A tracked run that is not yet in the tree. `format` is the `rPr` to copy. */
  insertion(near: XmlElement, text: string, format: XmlElement | undefined): XmlElement {
    return this.#revision(near, "ins", [textRun(near, text, plainCopy(format))]);
  }

  /** Marks the end of a paragraph, or a table's row. */
  markBlock(block: XmlElement, name: "ins" | "del"): void {
    const revision = this.#revision(block, name);
    if (block.name === "tr") {
      block.ensure("trPr", ["tblPrEx"]).insertSorted(revision, (child) => child.name === "trPrChange");
      return;
    }
    const properties = block.ensure("pPr");
    const mark =
      properties.child("rPr") ??
      properties.insertSorted(block.create("rPr"), (child) => ["sectPr", "pPrChange"].includes(child.name));
    if (!mark.child(name)) mark.insertSorted(revision, (child) => child.name !== "ins");
  }

  /**
   * The element beside which something new goes, to stand on one side of a run and outside any tracked change.
   * A colleague's insertion is split in two there, so that rejecting theirs leaves ours.
   */
  edge(run: XmlElement, side: Side): XmlElement {
    const { parent } = run;
    if (parent?.name === "del") return this.edge(parent, side);
    if (!parent || !INSERTIONS.includes(parent.name)) return run;
    const index = parent.children.indexOf(run) + (side === "after" ? 1 : 0);
    if (index === 0 || index === parent.children.length) return this.edge(parent, side);
    const rest = parent.create(
      parent.name,
      parent.attributes,
      parent.children.slice(index).map((child) => child.remove()),
    );
    setWordAttribute(rest, "id", this.ids.nextId());
    parent.after(rest);
    return this.edge(side === "after" ? parent : rest, side);
  }

  /** A run that was split off has a copy of any tracked change of format, which needs an id of its own. */
  renumber(run: XmlElement): void {
    for (const element of run.child("rPr")?.descendants() ?? []) {
      if (prefixed(element, "author")) setWordAttribute(element, "id", this.ids.nextId());
    }
  }

  #revision(near: XmlElement, name: string, children: XmlElement[] = []): XmlElement {
    const revision = wordElement(near, name, { id: this.ids.nextId(), author: AUTHOR }, children);
    setWordAttribute(revision, "date", this.date?.replace(/\.\d+Z$/, "Z"));
    return revision;
  }
}
