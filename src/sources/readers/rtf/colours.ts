import { type Colour, type Colours, topColour, WHITE } from "../office/hidden-text.ts";

interface Character {
  ink?: Colour;
  highlight?: Colour;
  shading?: Colour;
  /** A pattern, an outline or a shadow. */
  isInDoubt?: boolean;
}
type Paragraph = { shading?: Colour; isInDoubt?: boolean; isInTable?: boolean };
type Group = { character: Character; paragraph: Paragraph };

/** A page's background, a shape, and a floating frame or table. Pages aren't laid out, so it may be behind any text. */
const FLOATS = /\\(?:background|shp|do|t?pv(?:pg|mrg|para))(?![a-z])/;
const CHARACTER_EFFECT = /^(?:outl|shad|embo|impr|chshdng)$/;
const CELL_PATTERN = /^(?:clshdng(?:raw)?|clbg\w+)$/;

function colourTable(rtf: string): Colour[] {
  const entries = /\{\\colortbl((?:[^{}]|\{[^{}]*\})*)\}/.exec(rtf)?.[1]?.split(";") ?? [""];
  return entries.map((entry) => {
    const [, red, green, blue] = /\\red(\d+)\s*\\green(\d+)\s*\\blue(\d+)/.exec(entry) ?? [];
    return red ? (Number(red) << 16) | (Number(green) << 8) | Number(blue) : "none";
  });
}

/** Follows the control words that colour text, and what it stands on. */
export class RtfColours {
  readonly #table: Colour[];
  readonly #page: Colour;
  readonly #outer: Group[] = [];
  #group: Group = { character: {}, paragraph: {} };
  /** The shading of the open row's cells that are still to come. A row may also define its cells after their text. */
  #cells: Colour[] = [];
  #cell: Colour | undefined;
  #row: Colour | undefined;

  constructor(rtf: string) {
    this.#table = colourTable(rtf);
    this.#page = FLOATS.test(rtf) ? "unknown" : WHITE;
  }

  open(): void {
    this.#outer.push(this.#group);
    this.#group = { character: { ...this.#group.character }, paragraph: { ...this.#group.paragraph } };
  }

  close(): void {
    this.#group = this.#outer.pop() ?? this.#group;
  }

  word(name: string, value: number | undefined): void {
    const { character, paragraph } = this.#group;
    const colour = this.#table[value ?? 0] ?? "unknown";
    const fill = value ? colour : "none";
    if (name === "plain") this.#group.character = {};
    else if (name === "cf") character.ink = colour;
    else if (name === "highlight") character.highlight = fill;
    else if (name === "chcbpat" || name === "cb") character.shading = fill;
    else if (CHARACTER_EFFECT.test(name)) character.isInDoubt ||= value !== 0;
    else if (name === "pard") this.#group.paragraph = {};
    else if (name === "cbpat") paragraph.shading = fill;
    else if (name === "shading") paragraph.isInDoubt ||= value !== 0;
    else if (name === "itap") paragraph.isInDoubt ||= (value ?? 0) > 1;
    else if (name === "intbl") paragraph.isInTable = true;
    else this.#tableWord(name, value, fill);
  }

  current(): Colours {
    const { character, paragraph } = this.#group;
    const cell = this.#cells[0] ?? (paragraph.isInTable ? "unknown" : "none");
    const behind = paragraph.isInDoubt ? "unknown" : topColour(paragraph.shading, cell, this.#page);
    return {
      ink: character.isInDoubt ? "unknown" : (character.ink ?? "none"),
      highlight: character.highlight,
      background: topColour(character.shading, behind),
    };
  }

  #tableWord(name: string, value: number | undefined, fill: Colour): void {
    if (name === "trowd" || name === "row") {
      this.#cells = [];
      this.#row = undefined;
    } else if (name === "trcbpat") this.#row = fill;
    else if (name === "clcbpat" || name === "clcbpatraw") this.#cell = topColour(this.#cell, fill);
    else if (CELL_PATTERN.test(name) && value !== 0) this.#cell = "unknown";
    else if (name === "cell") this.#cells.shift();
    else if (name === "cellx") {
      this.#cells.push(topColour(this.#cell, this.#row));
      this.#cell = undefined;
    }
  }
}
