import { useState } from "react";

/** A field's value that outlives a reload. */
export function useKept(
  name: string,
  storage: Storage = sessionStorage,
  initial = "",
): [string, (value: string) => void] {
  const [value, setValue] = useState(storage.getItem(name) ?? initial);
  return [
    value,
    (next) => {
      setValue(next);
      storage.setItem(name, next);
    },
  ];
}
