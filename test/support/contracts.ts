const agreement = (supplier, cap) => ({
  name: `${supplier.toLowerCase()}.md`,
  text: `# Supply Agreement

This Agreement is between Northway Foods and ${supplier} Ltd.

## 4. Liability

4.1 The Supplier's liability is capped at £${cap}.
`,
});

/** Three agreements under one title, and an amendment whose file name says nothing. */
export const CONTRACTS = [
  agreement("Alder", "250,000"),
  agreement("Birch", "400,000"),
  agreement("Cedar", "100,000"),
  {
    name: "scan_0042.md",
    text: "# Amendment No. 1\n\nThis amends the agreement with Cedar Ltd. The liability cap in clause 4.1 is now £750,000.\n",
  },
];

/** Too long to be read with every claim, under a reading budget of a few thousand tokens. */
export const LOG = {
  name: "log.md",
  text: Array.from({ length: 900 }, (_, at) => `## Log ${at}\n\nThe crew met in room ${at} and had tea.`).join("\n\n"),
};
