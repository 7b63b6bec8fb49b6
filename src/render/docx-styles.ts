import { AlignmentType, BorderStyle, type ILevelsOptions, type IStylesOptions, LevelFormat, LineRuleType } from "docx";
import { QUERY_STYLE } from "../sources/readers/docx/query-style.ts";

// Word measures type in half-points, and space in twentieths of a point.
const INK = "1F1D1A";
const MUTED = "5F5A52";

export const RULE = { style: BorderStyle.SINGLE, size: 4, color: "C9C3B8" };

/** The width of the text on an A4 page with margins of an inch. */
export const TEXT_WIDTH = 9026;

/** 240 is single spacing. Without the rule, LibreOffice takes the figure for a fixed height. */
const leading = (line: number) => ({ line, lineRule: LineRuleType.AUTO });

const heading = (size: number, before: number, outlineLevel: number) => ({
  run: { size, bold: true, color: INK },
  paragraph: { keepNext: true, outlineLevel, spacing: { before, after: 120, ...leading(250) } },
});

export const stylesFor = (language: string | undefined): IStylesOptions => ({
  default: {
    document: {
      run: {
        font: "Georgia",
        size: 22,
        language: language ? { value: language, eastAsia: language, bidirectional: language } : undefined,
      },
      paragraph: { spacing: { after: 160, ...leading(290) } },
    },
    heading1: heading(40, 0, 0),
    heading2: heading(28, 320, 1),
    heading3: heading(24, 240, 2),
    heading4: heading(22, 200, 3),
    heading5: heading(22, 160, 4),
    heading6: heading(22, 160, 5),
    listParagraph: { paragraph: { spacing: { after: 80 } } },
    footnoteText: { run: { size: 17, color: MUTED }, paragraph: { spacing: { after: 40, ...leading(240) } } },
  },
  paragraphStyles: [
    { id: "Normal", name: "Normal", quickFormat: true },
    {
      id: "Quote",
      name: "Quote",
      basedOn: "Normal",
      paragraph: { indent: { left: 480, right: 480 }, border: { left: { ...RULE, size: 18, space: 12 } } },
    },
    {
      id: "SourceCode",
      name: "Source Code",
      basedOn: "Normal",
      run: { font: "Consolas", size: 19, noProof: true },
      paragraph: { spacing: { ...leading(250) }, shading: { type: "clear", fill: "F4F1EA" } },
    },
    {
      id: "TableText",
      name: "Table Text",
      basedOn: "Normal",
      run: { size: 20 },
      paragraph: { spacing: { before: 60, after: 60, ...leading(240) } },
    },
    { id: "WideTableText", name: "Wide Table Text", basedOn: "TableText", run: { size: 17 } },
  ],
  characterStyles: [
    // The library's own styles are based on this one, which it doesn't define.
    { id: "DefaultParagraphFont", name: "Default Paragraph Font", semiHidden: true },
    { id: "ListMark", name: "Source Mark", run: { superScript: true, color: MUTED } },
    { id: "InlineCode", name: "Inline Code", run: { font: "Consolas", size: 20, noProof: true } },
    { id: QUERY_STYLE, name: "Copydesk Query", run: { noProof: true } },
    { id: "Label", name: "Label", run: { italics: true, color: MUTED } },
  ],
});

/** How far each level of a list is indented. */
export const INDENT = 480;

export const listLevel = (level: number, { ordered, start }: { ordered: boolean; start: number }): ILevelsOptions => ({
  level,
  start,
  format: ordered ? LevelFormat.DECIMAL : LevelFormat.BULLET,
  text: ordered ? `%${level + 1}.` : level % 2 ? "–" : "•",
  alignment: AlignmentType.START,
  style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: 360 } } },
});
