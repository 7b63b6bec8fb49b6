import { equationText } from "../formulas/omml.ts";
import type { Tag } from "../xml.ts";

const emptyTag = (): Tag => ({ name: "", attributes: {}, children: [], text: "", at: 0 });

/** Gathers an equation. RTF has the elements of Word's XML as groups, each with an "m" before its name. */
export class Equation {
  readonly #root = emptyTag();
  readonly #open = [this.#root];

  open(): void {
    const tag = emptyTag();
    this.#open.at(-1)?.children.push(tag);
    this.#open.push(tag);
  }

  /** Returns true if that was the equation's own group. */
  close(): boolean {
    this.#open.pop();
    return this.#open.length === 0;
  }

  /** Returns true for the picture of the equation, which follows it. */
  word(name: string): boolean {
    const tag = this.#open.at(-1);
    if (tag && !tag.name && name.startsWith("m")) tag.name = name.slice(1);
    return name === "mmathPict";
  }

  add(text: string): void {
    const tag = this.#open.findLast(({ name }) => name) ?? this.#root;
    tag.text += text;
    if (tag.name !== "r") this.#open.at(-1)?.children.push({ ...emptyTag(), name: "r", text });
  }

  text(): string {
    return equationText(this.#root, (run) => run.text);
  }
}
