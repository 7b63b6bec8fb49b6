import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import type { Part } from "../../src/sources/document.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { read, row, rowsIn, type Text } from "../support/pdf-pages.ts";

const prose = (y: number, size = 9): Text[] => [
  { text: "The company makes pumps and valves, and sells them through its own offices in", y, size },
  { text: "the countries in which it has a works.", y: y + 1.2 * size, size },
];

describe("a table's column names", () => {
  test("under three uneven tiers, each column has the names of all its groups", async () => {
    const bytes = await readFile(new URL("../fixtures/three-tier-header.pdf", import.meta.url));
    expect(rowsIn((await readDocument("a.pdf", bytes)).parts)[0]).toBe(
      "Depot: Alder; Domestic Road Vans: 411; Domestic Road Lorries: 452; Domestic Road Bikes: 120; Domestic Rail: 133; Export Sea: 71; Export Air: 88",
    );
  });

  test("a footnote mark that is drawn apart costs neither the names nor the unit", async () => {
    const parts = await read([
      ...row(140, "In millions"),
      { text: "(1)", x: 411, y: 137, size: 6 },
      { text: "Finance", right: 340, y: 130 },
      { text: "leases", right: 340, y: 140 },
      { text: "Operating", right: 410, y: 130 },
      { text: "leases", right: 410, y: 140 },
      ...row(154, "Land", ["$100", "$2,688"]),
      ...row(168, "Stores", ["98", "(1)"]),
    ]);
    expect(rowsIn(parts)).toEqual([
      "Land; Finance leases: $100; Operating leases (1): $2,688 (In millions)",
      "Stores; Finance leases: 98; Operating leases (1): (1) (In millions)",
    ]);
  });

  test("a range of years is a name, and no figure", async () => {
    const parts = await read([
      ...row(140, "", ["2026", "2027 - 2031"]),
      ...row(154, "Pensions", ["945", "5,100"]),
      ...row(168, "Medical", ["90", "330"]),
    ]);
    expect(rowsIn(parts)[0]).toBe("Pensions; 2026: 945; 2027 - 2031: 5,100");
  });

  test("a long name of a group doesn't cut the rows off from their years", async () => {
    const parts = await read([
      ...row(140, "", ["2025", "2024"]),
      ...row(152, "Selected information for plans whose obligations are larger than their assets"),
      ...row(164, "Obligation", ["584", "1,499"]),
      ...row(176, "Assets", ["129", "705"]),
    ]);
    expect(rowsIn(parts).at(-1)).toBe("Assets; 2025: 129; 2024: 705");
  });

  test("a figure that is set to one side stays in its column", async () => {
    const parts = await read([
      ...row(140, "", ["2025"]),
      { text: "Assets", y: 154 },
      { text: "$", y: 154, x: 270 },
      { text: "646", y: 154, right: 340 },
      { text: "Rate", y: 168 },
      { text: "4.4", y: 168, right: 310 },
      { text: "%", y: 168, right: 340 },
    ]);
    expect(rowsIn(parts)).toEqual(["Assets; 2025: $646", "Rate; 2025: 4.4%"]);
  });

  test("a first row that looks like the others is no header", async () => {
    const line = (y: number, cells: string[]): Text[] => cells.map((text, at) => ({ text, y, x: 72 + 150 * at }));
    const parts = await read([
      ...line(140, ["Alder Pumps", "India", "Mumbai"]),
      ...line(156, ["Birch Valves", "Thailand", "Bangkok"]),
      ...line(172, ["Cedar Seals", "Chile", "Santiago"]),
    ]);
    expect(rowsIn(parts)[1]).toBe("Birch Valves; Thailand; Bangkok");
  });

  test("rows are unsure where figures have no column names, and only there", async () => {
    const body = [...row(154, "Land", ["100", "2,688"]), ...row(168, "Stores", ["98", "261"])];
    expect((await read(body)).map(({ unsure }) => unsure)).toEqual([true, true]);
    const named = await read([...row(140, "", ["2025", "2024"]), ...body]);
    expect(named.map(({ unsure }) => unsure)).toEqual([undefined, undefined]);
  });
});

describe("a figure's period", () => {
  test("comes from the line above its group of rows, or from the corner for the first group", async () => {
    const parts = await read([
      ...row(140, "December 31, 2025", ["Cost", "Value"]),
      ...row(154, "Bonds", ["146", "108"]),
      ...row(172, "December 31, 2024"),
      ...row(186, "Bonds", ["78", "51"]),
    ]);
    expect(rowsIn(parts)).toEqual([
      "December 31, 2025 > Bonds; Cost: 146; Value: 108",
      "December 31, 2024 > Bonds; Cost: 78; Value: 51",
    ]);
  });

  test("is the time between two balances", async () => {
    const parts = await read([
      ...row(140, "", ["Pumps", "Valves"]),
      ...row(154, "Balance at 31 March 2024", ["146", "108"]),
      ...row(168, "Additions", ["4", "2"]),
      ...row(182, "Balance at 31 March 2025", ["150", "110"]),
    ]);
    expect(rowsIn(parts)[1]).toBe("31 March 2024 to 31 March 2025 > Additions; Pumps: 4; Valves: 2");
  });

  test("comes from the introducing sentence, where the table names no year", async () => {
    const parts = await read([
      { text: "The assets of the plan at December 31, 2025 were as follows, by their level of input:", y: 116 },
      ...row(140, "", ["Level 1", "Level 2"]),
      ...row(154, "Bonds", ["146", "108"]),
      ...row(168, "Shares", ["78", "51"]),
    ]);
    expect(rowsIn(parts)[0]).toBe("at December 31, 2025 > Bonds; Level 1: 146; Level 2: 108");
  });
});

describe("a figure's unit", () => {
  const table = (y: number, names: string[], land: string[]): Text[] => [
    ...row(y, "", names),
    ...row(y + 14, "Land", land),
    ...row(y + 28, "Stores", ["98", "261"]),
  ];

  test("is the one declared for all tables, unless a table's note gives another", async () => {
    const parts = await read(
      [{ text: "Unless otherwise noted, tabular dollars are in millions.", y: 200 }, ...prose(230)],
      table(200, ["2025", "2024"], ["$100", "$2,688"]),
      [
        ...prose(260),
        ...table(300, ["Awards(a)", "Price"], ["$450", "$17"]),
        { text: "(a) Awards are in thousands.", y: 360 },
      ],
    );
    expect(rowsIn(parts)[0]).toBe("Land; 2025: $100; 2024: $2,688 (tabular dollars are in millions)");
    expect(rowsIn(parts)[2]).toBe("Land; Awards(a) (in thousands): $450; Price: $17");
  });

  test("doesn't pass to the next table when that has its own", async () => {
    const parts = await read([
      ...row(140, "In millions"),
      ...row(154, "Land", ["$100"]),
      ...row(168, "Stores", ["98"]),
      ...row(192, "Repayments were as follows:"),
      ...row(210, "In thousands"),
      ...row(224, "Loans", ["$145"]),
      ...row(238, "Leases", ["109"]),
    ]);
    expect(rowsIn(parts).at(-1)).toBe("Leases: 109 (In thousands)");
  });

  test("is per cent in a column that adds up to a percentage", async () => {
    const parts = await read([
      ...row(140, "(in millions)", ["2025", "2024"]),
      ...row(154, "Statutory rate", ["21.0%", "21.0%"]),
      ...row(168, "State taxes", ["1.2", "(0.5)"]),
      ...row(182, "Effective rate", ["22.2%", "20.5%"]),
    ]);
    expect(rowsIn(parts)[1]).toBe("State taxes; 2025: 1.2%; 2024: (0.5)%");
  });
});

describe("text that only looks like a table", () => {
  test("a loosely justified paragraph stays a paragraph", async () => {
    const parts = await read([
      { text: "Notwithstanding", y: 140 },
      { text: "these", y: 140, right: 220 },
      { text: "counterintuitive", y: 151 },
      { text: "results,", y: 151, right: 220 },
      { text: "the model converged.", y: 162 },
    ]);
    expect(parts.map(({ text }) => text)).toEqual([
      "Notwithstanding these counterintuitive results, the model converged.",
    ]);
  });

  test("a typewritten clause with double spaces stays a paragraph", async () => {
    const parts = await read([
      { text: "The fee is due from April", y: 140, right: 200 },
      { text: "1,", y: 140, right: 222 },
      { text: "Then the term ends. Section", y: 140, x: 236 },
      { text: "Each party pays under clause", y: 151, right: 200 },
      { text: "3.2", y: 151, right: 226 },
      { text: "Of The Terms.", y: 151, x: 240 },
    ]);
    expect(rowsIn(parts)).toEqual([]);
  });

  test("a caption is no row", async () => {
    const parts = await read([
      { text: "Training loss", y: 140 },
      { text: "Validation loss", y: 140, x: 160 },
      { text: "Figure 1:", y: 160 },
      { text: "Loss of the two models over time.", y: 160, x: 160 },
    ]);
    expect(parts.at(-1)).toMatchObject({ kind: "paragraph", text: "Figure 1: Loss of the two models over time." });
  });

  test("clauses with hanging numbers are no rows", async () => {
    const parts = await read([
      { text: "(ii)", y: 140 },
      { text: "a copy of the lease; and", y: 140, x: 110 },
      { text: "(iii)", y: 160 },
      { text: "the keys.", y: 160, x: 110 },
    ]);
    expect(rowsIn(parts)).toEqual([]);
  });
});

describe("headings", () => {
  const outline = (parts: Part[]): string[] =>
    parts.flatMap(({ level, text }) => (level ? `${"#".repeat(level)} ${text}` : []));
  const sections = (...titles: string[]): Text[] =>
    titles.flatMap((text, at) => [{ text, y: 150 + 60 * at, bold: true }, ...prose(168 + 60 * at)]);

  test("a numbered section closes the headings of the one before, though it ends in a full stop", async () => {
    const parts = await read(
      sections("Item 1. Business.", "EXECUTIVE OFFICERS", "Item 2. Properties.", "Item 3. Risks."),
      sections("Item 4. Accounts.", "Income"),
    );
    expect(outline(parts)).toEqual([
      "# Item 1. Business.",
      "## EXECUTIVE OFFICERS",
      "# Item 2. Properties.",
      "# Item 3. Risks.",
      "# Item 4. Accounts.",
      "## Income",
    ]);
  });

  test("a statement on a page of its own isn't under the last heading in capitals", async () => {
    const parts = await read(sections("EXECUTIVE OFFICERS", "Pay"), [
      { text: "Statement of Income", y: 150, bold: true },
      ...row(180, "", ["2025", "2024"]),
      ...row(194, "Sales", ["100", "2,688"]),
      ...row(208, "Costs", ["98", "261"]),
    ]);
    expect(outline(parts)).toEqual(["# EXECUTIVE OFFICERS", "## Pay", "# Statement of Income"]);
  });

  test("a heading that is repeated at the top of each page starts its section once", async () => {
    const page = [{ text: "Notes to the accounts", y: 60, size: 14 }, ...prose(200)];
    expect(outline(await read(page, page, page))).toEqual(["# Notes to the accounts"]);
  });

  test("an annex in larger type has a body of its own", async () => {
    const page = (size: number): Text[] => Array.from({ length: 10 }, (_, at) => prose(150 + 45 * at, size)).flat();
    const annex = [...page(11), { text: "In addition:", y: 620, size: 11 }];
    expect(outline(await read(page(9), page(9), page(9), page(9), annex, page(11)))).toEqual([]);
  });
});
