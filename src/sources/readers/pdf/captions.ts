/** The opening of a figure's or a table's caption. */
export const CAPTION = /^(?:Fig(?:ure|\.)|Table) ?(?:[A-Z]\.?)?\d+(?:\.\d+)?[.:](?!\d)/i;
