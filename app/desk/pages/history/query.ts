import { useEffect, useState } from "react";

function queryInAddress(): string {
  const [, , encoded = ""] = location.hash.split("/");
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}

/** The words searched for. The address holds them, so Back and a reload bring them back, though typing adds no visit. */
export function useHistoryQuery(): [string, (query: string) => void] {
  const [query, setQuery] = useState(queryInAddress);
  useEffect(() => {
    function follow(): void {
      if (location.hash.startsWith("#/history")) setQuery(queryInAddress());
    }
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  function change(next: string): void {
    setQuery(next);
    history.replaceState(null, "", next ? `#/history/${encodeURIComponent(next)}` : "#/history");
  }
  return [query, change];
}
