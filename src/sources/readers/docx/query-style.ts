/** The style of the hidden SQL in a footnote of our own. It is the only hidden text that is read, so that `check` can run it. */
export const QUERY_STYLE = "CopydeskQuery";
