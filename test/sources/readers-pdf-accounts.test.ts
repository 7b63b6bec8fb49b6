import { describe, expect, test } from "vitest";
import { read, row, rowsIn, type Text } from "../support/pdf-pages.ts";

const rowsOn = async (page: Text[]): Promise<string[]> => rowsIn(await read(page));
const labelsOn = async (page: Text[]): Promise<string[]> => (await rowsOn(page)).map((text) => text.replace(/;.*/, ""));
const indented = (y: number, label: string, cells: string[]): Text[] => [
  { text: label, x: 84, y },
  ...row(y, "", cells),
];
const narrow = (y: number, label: string, cells: string[]): Text[] => [
  ...row(y, label),
  ...cells.flatMap((text, at) => (text ? { text, y, right: 200 + 55 * at } : [])),
];

describe("a row's unit", () => {
  const under = async (unit: string, label: string, cells: string[]): Promise<string | undefined> => {
    const page = [...row(140, unit, ["2024", "2023"]), ...row(154, "Cost", ["$41", "$34"]), ...row(168, label, cells)];
    return (await rowsOn(page))[1];
  };

  test.each([
    ["Period of recognition (years)", "1.8", "1.7"],
    ["Remaining term", "6 years", "7 years"],
    ["Dividends per share", "$1.38", "$1.30"],
    ["Weighted-average shares", "5,872", "5,970"],
    ["Number of depots", "967", "803"],
    ["Loans (billions)", "$10.8", "$9.5"],
  ])("%s doesn't get the table's", async (label, ...cells) => {
    expect(await under("(Millions of dollars)", label, cells)).toBe(`${label}; 2024: ${cells[0]}; 2023: ${cells[1]}`);
  });

  test.each([
    ["(Millions of dollars)", "Dividends ($2.00 per share)", "310.5", "290.1"],
    ["(Millions of dollars)", "Income for earnings per share", "7,314", "4,853"],
    ["(Millions of dollars)", "Repurchase of shares", "(875)", "(640)"],
    ["(In millions)", "Weighted-average shares", "5,872", "5,970"],
  ])("%s holds for %s", async (unit, label, ...cells) => {
    expect(await under(unit, label, cells)).toContain(unit);
  });

  test("a note under the page's last table gives its unit to the table before too", async () => {
    const rows = await rowsOn([
      { text: "Tabular dollars are in millions.", y: 60 },
      { text: "The assets of the company and of all its works rose in the year, as the next table shows.", y: 100 },
      ...row(140, "", ["Change (a)", "Level (a)"]),
      ...row(154, "Cash", ["$2.6", "$5.1"]),
      ...row(168, "Stock", ["$1.0", "$4.2"]),
      {
        text: "The liabilities of the company and of all its works fell in the year, as the next table shows.",
        y: 220,
      },
      ...row(260, "", ["Change (a)", "Level (a)"]),
      ...row(274, "Debt", ["$4.3", "$9.9"]),
      ...row(288, "Leases", ["$0.8", "$2.2"]),
      { text: "(a) In billions.", y: 320 },
    ]);
    expect(rows[0]).toBe("Cash; Change (a) (In billions): $2.6; Level (a) (In billions): $5.1");
  });
});

describe("a row's label", () => {
  const years = row(126, "", ["2024", "2023"]);

  test("a section's name may share its line with a column's name", async () => {
    const labels = await labelsOn([
      ...years,
      { text: "Stock", y: 140, bold: true },
      ...row(154, "Parts", ["100", "200"]),
      ...row(168, "Pumps", ["300", "400"]),
      ...row(182, "Total", ["400", "600"]),
      { text: "Plant", y: 200, bold: true },
      { text: "Life (Years)", right: 260, y: 200 },
      ...row(214, "Land", ["510", "520"]),
      ...row(228, "Sheds", ["110", "120"]),
      { text: "15", right: 260, y: 228 },
      ...row(242, "Total", ["620", "640"]),
    ]);
    expect(labels.filter((label) => label.endsWith("Total"))).toEqual(["Stock > Total", "Plant > Total"]);
  });

  const groups = [
    ...years,
    ...row(140, "Home"),
    ...indented(154, "Bonds", ["100", "200"]),
    ...indented(168, "Cash", ["300", "400"]),
    ...row(182, "Abroad"),
    ...indented(196, "Loans", ["510", "520"]),
    ...indented(210, "Land", ["110", "120"]),
  ];

  test("an unindented total has the name of the group that it sums, and of no other", async () => {
    expect((await labelsOn([...groups, ...row(224, "Total", ["620", "640"])])).at(-1)).toBe("Abroad > Total");
    expect((await labelsOn([...groups, ...row(224, "Total", ["1,020", "1,240"])])).at(-1)).toBe("Total");
  });

  test("an unlabelled sum of all groups doesn't get the last one's name", async () => {
    expect((await rowsOn([...groups, ...row(224, "", ["1,020", "1,240"])])).at(-1)).toBe("2024: 1,020; 2023: 1,240");
  });

  test("the first line of a wrapped label doesn't join the row above, however close", async () => {
    const labels = await labelsOn([
      ...years,
      ...row(142, "Sales", ["900", "800"]),
      ...row(158, "Payments on the company's short-term loans", ["100", "200"]),
      ...row(170, "Proceeds from loans with maturities"),
      ...row(180, "of three months or less", ["300", "400"]),
    ]);
    expect(labels.slice(1)).toEqual([
      "Payments on the company's short-term loans",
      "Proceeds from loans with maturities of three months or less",
    ]);
  });
});

describe("a column's name", () => {
  test("a date over a block's first column holds for the whole block", async () => {
    const [first] = await rowsOn([
      ...narrow(140, "", ["2024", "Listed", "Other", "2023", "Listed", "Other"]),
      ...narrow(154, "Bonds", ["300", "100", "200", "700", "300", "400"]),
      ...narrow(168, "Cash", ["90", "50", "40", "70", "60", "10"]),
    ]);
    expect(first).toBe(
      "Bonds; 2024: 300; 2024 Listed: 100; 2024 Other: 200; 2023: 700; 2023 Listed: 300; 2023 Other: 400",
    );
  });

  test("movements between two dated balances are of the time between them", async () => {
    const [first] = await rowsOn([
      ...narrow(130, "", ["Balance,", "", "Balance,", "", "Balance,"]),
      ...narrow(140, "", ["end 2022", "Bought", "end 2023", "Bought", "end 2024"]),
      ...narrow(154, "Brands", ["300", "100", "400", "(50)", "350"]),
      ...narrow(168, "Rights", ["90", "50", "140", "70", "210"]),
    ]);
    expect(first).toContain("end 2022 to end 2023 Bought: 100");
    expect(first).toContain("end 2023 to end 2024 Bought: (50)");
  });

  test("a name centred over three groups heads all three", async () => {
    const [first] = await rowsOn([
      { text: "As of December 31,", centre: 315, y: 95 },
      { text: "Pensions", centre: 315, y: 110 },
      ...["North", "South", "West"].map((text, at) => ({ text, centre: 205 + 110 * at, y: 125 })),
      ...narrow(140, "", ["2024", "2023", "2024", "2023", "2024", "2023"]),
      ...narrow(154, "Assets", ["300", "100", "200", "700", "300", "400"]),
      ...narrow(168, "Debts", ["90", "50", "40", "70", "60", "10"]),
    ]);
    expect(first).toContain("Pensions North 2024: 300");
    expect(first).toContain("Pensions West 2023: 400");
  });
});
