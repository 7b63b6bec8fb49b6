/** The fixes that have been found for a version's failed sentences. */
export interface Fixes {
  /** By the sentence's id. Null where none was found that passes. */
  wordings: Record<string, string | null>;
  /** A search is under way, perhaps one that began before a reload. */
  isSearching: boolean;
}
