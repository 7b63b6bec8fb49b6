import { describe, expect, it } from "vitest";
import type { Document } from "../../src/sources/document.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeXlsx, placed, textsOf } from "../support/documents.ts";

const read = (name: string, text: string): Promise<Document> => readDocument(name, Buffer.from(text));
const workbook = (...content: Parameters<typeof makeXlsx>): Promise<Document> =>
  readDocument("a.xlsx", makeXlsx(...content));

describe("CSV", () => {
  it("takes a row of units for part of the header, where a dash means none", async () => {
    const document = await read("a.csv", "Site,Staff,Cost\n,-,$\nNorth,12,4300\nSouth,9,800\n");
    expect(textsOf(document)).toEqual(["Site: North; Staff: 12; Cost $: 4300", "Site: South; Staff: 9; Cost $: 800"]);
  });

  it("reads a table inside a code fence", async () => {
    const { parts } = await read("a.csv", "```csv\nSite,Staff\nNorth,12\n```\n");
    expect(parts).toMatchObject([{ text: "Site: North; Staff: 12", place: "row 3" }]);
  });

  it.each([",", ";", "\t", "|"])("splits at %j, and keeps values as typed", async (separator) => {
    const rows = [
      ["Site", "Code", "Note"],
      ["North", "007", '"Big, ""new"";\nopen"'],
      ["South", "", "1.50"],
    ];
    expect(placed(await read("a.csv", rows.map((row) => row.join(separator)).join("\r\n")))).toEqual([
      'row 2 | Site: North; Code: 007; Note: Big, "new"; open',
      "row 3 | Site: South; Note: 1.50",
    ]);
  });

  it.each([
    ["decimal commas", "Site;Output\nNorth;1,5", ["row 2 | Site: North; Output: 1,5"]],
    ["a sep line", "sep=:\nSite:Output\nNorth:12", ["row 2 | Site: North; Output: 12"]],
    ["a title", "Sites, all\n\nSite;Output\n;\nNorth;12", ["row 1 | Sites, all", "row 5 | Site: North; Output: 12"]],
    ["a field on top", "Unit:,MWh\nA,B,C\nx,1,2", ["row 1 | Unit: MWh", "row 3 | A: x; B: 1; C: 2"]],
    ["ragged rows", "A,B,C\nx,1\ny,2,3,4", ["row 2 | A: x; B: 1", "row 3 | A: y; B: 2; C: 3; 4"]],
    ["years for names", ",2023,2024\nNorth,9,12", ["row 2 | North; 2023: 9; 2024: 12"]],
    ["no header", "North,9,1\nSouth,12,2", ["row 1 | North; 9; 1", "row 2 | South; 12; 2"]],
    ["a row of units", "Site,Output\n,MWh\nNorth,12", ["row 3 | Site: North; Output MWh: 12"]],
    [
      "grouped names",
      ",Plan,,Actual,\nSite,A,B,A,B\nx,1,2,3,4",
      ["row 3 | Site: x; Plan A: 1; Plan B: 2; Actual A: 3; Actual B: 4"],
    ],
    ["one column", "Output\n9\n12", ["row 2 | Output: 9", "row 3 | Output: 12"]],
    ["a space before a quote", 'A, B\nx, "y, z"', ["row 2 | A: x; B: y, z"]],
    ["a second table", "A,B,C\nx,1,2\n\nD,E,F\ny,3,4", ["row 2 | A: x; B: 1; C: 2", "row 5 | D: y; E: 3; F: 4"]],
  ])("reads a table with %s", async (_, text, expected) => {
    expect(placed(await read("a.csv", text))).toEqual(expected);
  });

  it("names the row of a quotation that never ends", async () => {
    await expect(read("a.csv", 'A,B\nx,1\n"y,2\nz,3')).rejects.toThrow(/^row 3 /);
  });
});

describe("XLSX", () => {
  it.each([
    [45366, 14, "2024-03-15"],
    [45366, "d mmmm yyyy", "15 March 2024"],
    [0.125, "0.0%", "12.5%"],
    [-1234.5, '"$"#,##0.00;("$"#,##0.00)', "($1,234.50)"],
    [1234.5, "#,##0.00 [$€-1]", "1,234.50 €"],
    [0.1 + 0.2, 0, "0.3"],
    [4006381333931, 0, "4006381333931"],
  ])("shows %d in the format %s as %s", async (value, code, shown) => {
    const document = await workbook(
      [
        {
          name: "S",
          rows: [
            ["Site", "Value"],
            ["North", [value, 1]],
          ],
        },
      ],
      [code],
    );
    expect(placed(document)).toEqual([`sheet S, row 2 | Site: North; Value: ${shown}`]);
  });

  it("moves dates, but not durations, in a workbook that counts from 1904", async () => {
    const document = await workbook(
      [
        {
          name: "S",
          rows: [
            ["Day", "Took"],
            [
              [43904, 1],
              [1.5, 2],
            ],
          ],
        },
      ],
      [14, 46],
      true,
    );
    expect(textsOf(document)).toEqual(["Day: 2024-03-15; Took: 36:00:00"]);
  });

  it("takes a formula's saved value, and warns where there is none", async () => {
    const rows = [
      ["Site", "Sum"],
      ["North", { xml: "<c><f>1+2</f><v>3</v></c>" }],
      ["South", { xml: "<c><f>1+3</f></c>" }],
    ];
    const document = await workbook([{ name: "S", rows }]);
    expect(textsOf(document)).toEqual(["Site: North; Sum: 3", "Site: South"]);
    expect(document.warnings).toEqual([expect.stringMatching(/^sheet S .* row 3/)]);
  });

  it("reads merged titles, column names and cells", async () => {
    const rows = [["Yearly report"], ["Site", "Output"], ["", "Plan", "Actual"], ["North", 9, 12], ["", 3, 4]];
    const document = await workbook([{ name: "S", rows, merged: ["A1:C1", "A2:A3", "B2:C2", "A4:A5"] }]);
    expect(textsOf(document)).toEqual([
      "Yearly report",
      "Site: North; Output Plan: 9; Output Actual: 12",
      "Site: North; Output Plan: 3; Output Actual: 4",
    ]);
  });

  it("reads every visible sheet, and no hidden one", async () => {
    const document = await workbook([
      { name: "A", rows: [["One"]] },
      { name: "B", rows: [["Two"]], state: "hidden" },
      { name: "C", rows: [["Three"]] },
    ]);
    expect(placed(document)).toEqual(["sheet A | A", "sheet A, row 1 | One", "sheet C | C", "sheet C, row 1 | Three"]);
  });
});

describe("JSON", () => {
  it("reads a record as a row, with numbers as written", async () => {
    const text = '{"items":[{"id":12345678901234567890,"price":1.50,"at":{"city":"Bern"},"tags":["a","b"]}]}';
    expect(placed(await read("a.json", text))).toEqual([
      "$.items[0] | id: 12345678901234567890; price: 1.50; at.city: Bern; tags: a, b",
    ]);
  });

  it("keeps the key of a record in a map, and reads a long string as prose", async () => {
    const prose = "It ran well. ".repeat(20).trim();
    expect((await read("a.json", JSON.stringify({ "north site": { output: 12, log: prose } }))).parts).toEqual([
      { kind: "row", text: "north site.output: 12", place: '$["north site"]' },
      { kind: "paragraph", text: prose, place: '$["north site"].log' },
    ]);
  });

  it("places JSON Lines by line", async () => {
    expect(placed(await read("a.jsonl", '{"a":1}\r\n\r\n{"a":2}'))).toEqual(["line 1 | a: 1", "line 3 | a: 2"]);
  });

  it.each([
    ["a.json", '{\n"a": 1,\n"b" 2}'],
    ["a.jsonl", '{"a":1}\n\n{"a":'],
  ])("names the line at which %s is invalid", async (name, text) => {
    await expect(read(name, text)).rejects.toThrow(/^invalid JSON at line 3/);
  });
});

it("reads the rows under a table's second header with that header's names", async () => {
  const table = [
    "Depot | May 2024 | May 2025",
    "-|-|-",
    "North | 12 | 15",
    "Depot | May 2023 | May 2024",
    "North | 9 | 12",
  ];
  expect(textsOf(await read("a.md", table.join("\n")))).toEqual([
    "Depot: North; May 2024: 12; May 2025: 15",
    "Depot: North; May 2023: 9; May 2024: 12",
  ]);
});

it.each([
  ["As at 30 June", "Stock; As at 30 June 2025: 12; As at 30 June 2024: 9"],
  ["Restated", "Stock; Restated 2025: 12; 2024: 9"],
])("gives %j, over one of two years, to both only if it ends a period", async (name, row) => {
  const table = [`| | ${name} | |`, "|-|-|-|", "| | 2025 | 2024 |", "| Stock | 12 | 9 |"];
  expect(textsOf(await read("a.md", table.join("\n")))).toEqual([row]);
});

it("keeps a row of words that only begins as the first row does", async () => {
  const table = ["Ann | Monday | desk", "-|-|-", "Bo | Monday | phone", "Ann | Friday | post", "Bo | Friday | desk"];
  expect(textsOf(await read("a.md", table.join("\n")))).toHaveLength(3);
});
